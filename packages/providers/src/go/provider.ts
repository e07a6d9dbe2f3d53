import type { ProviderProblem } from "@tfwalk/core/providers/problem";
import type { Provider, ProviderContext, ProviderFunction } from "@tfwalk/core/providers/provider";
import { NO_BLOCKS, type BlockSchema } from "@tfwalk/core/schemas/schema";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { stringType } from "@tfwalk/hcl/values/type";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import { ScriptLog } from "../sandbox/log";
import { refusalProblem, unknownConfiguration } from "../sandbox/outcome";
import { loadGoLibrary } from "./library";

const SCHEMA: BlockSchema = {
  attributes: new Map([
    [
      "go",
      {
        type: stringType,
        required: true,
        description: "Go source. Each exported function can be called, by its name in lower case.",
      },
    ],
  ]),
  blocks: NO_BLOCKS,
};

/** The provider `opentofu/go`, whose block holds the source of one library. */
export function goProvider(context: ProviderContext, allowBuild: boolean): Provider {
  let functions: ReadonlyMap<string, ProviderFunction> = new Map();
  let loading: Promise<unknown> | undefined;

  async function configure(config: MappingValue): Promise<readonly ProviderProblem[]> {
    const source = config.entries.get("go");
    if (source?.kind !== "string") return [unknownConfiguration("source")];
    try {
      const file = { name: "source.go", bytes: Buffer.from(source.value) };
      const library = await loadGoLibrary(file, context, { allowBuild, log: new ScriptLog() });
      ({ functions } = library);
      return library.problems;
    } catch (error) {
      if (error instanceof Refusal) return [{ ...refusalProblem(error), attribute: "go" }];
      if (!(error instanceof ValueError)) throw error;
      return [{ severity: "error", summary: "Failed to evaluate Go code", detail: error.message, attribute: "go" }];
    }
  }

  return {
    configuration: { schema: SCHEMA, configure: (config) => (loading = configure(config)) },
    functions: () => functions,
    // A cancelled build has yet to remove its temporary folder.
    async close() {
      await Promise.allSettled([loading]);
    },
  };
}
