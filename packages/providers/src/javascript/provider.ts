import type { BlockSchema, ProviderContext, ProviderProblem, ProviderStart } from "@tfwalk/core/providers/provider";
import { stringType } from "@tfwalk/hcl/values/type";
import { isMapping, isSequence, type MappingValue, type Value } from "@tfwalk/hcl/values/value";
import { unknownConfiguration } from "../sandbox/outcome";
import { funcDataSource } from "./data-source";
import { Libraries } from "./libraries";

const LIBRARY_SCHEMA: BlockSchema = {
  attributes: new Map([
    ["source", { type: stringType, required: true, description: "A path, or a file://, https:// or git:: address." }],
  ]),
  blocks: new Map(),
};

const SCHEMA: BlockSchema = {
  attributes: new Map([["cache_path", { type: stringType, description: "The folder that keeps fetched libraries." }]]),
  blocks: new Map([["library", { nesting: "list", schema: LIBRARY_SCHEMA }]]),
};

/** The environment's libraries load now, because Terraform lists functions before it reads the provider block. */
export async function startFuncProvider(
  context: ProviderContext,
  allowFetch: boolean,
  allowBuild: boolean,
): Promise<ProviderStart> {
  const libraries = new Libraries(context, allowBuild);
  const problems = await libraries.load(environmentSources(context.env), { allowFetch, cachePath: undefined });
  if (problems.some(({ severity }) => severity === "error")) return { kind: "failed", problems };
  for (const problem of problems) context.warn(problem);
  let loading: Promise<ProviderProblem[]> | undefined;

  async function configure(config: MappingValue): Promise<ProviderProblem[]> {
    if (!config.whollyKnown) return [unknownConfiguration("configuration")];
    const blocks = config.entries.get("library");
    const sources = blocks !== undefined && isSequence(blocks) ? blocks.items : [];
    loading = libraries.load(
      sources.map((block) => textOf(block, "source") ?? ""),
      { allowFetch, cachePath: textOf(config, "cache_path") },
    );
    return loading;
  }

  return {
    kind: "started",
    provider: {
      configuration: { schema: SCHEMA, configure },
      functions: () => libraries.functions,
      missingFunction: (name) => libraries.explainMissing(name),
      dataSources: new Map([["func", funcDataSource(libraries)]]),
      // A cancelled download or build has yet to remove its temporary folder.
      async close() {
        await Promise.allSettled([loading]);
      },
    },
  };
}

/** In the order of the variables' names, since that of the environment is arbitrary. */
function environmentSources(env: ProviderContext["env"]): string[] {
  const names = Object.keys(env).filter((name) => /^FUNC_LIBRARY_.+_SOURCE$/.test(name));
  return names.sort().flatMap((name) => (env[name] === undefined || env[name] === "" ? [] : [env[name]]));
}

function textOf(block: Value, name: string): string | undefined {
  const value = isMapping(block) ? block.entries.get(name) : undefined;
  return value?.kind === "string" ? value.value : undefined;
}
