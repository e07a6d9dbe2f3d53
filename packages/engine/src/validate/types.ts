import { formatProviderSource, isBuiltinProvider, type ProviderSource } from "@tfwalk/core/addresses/provider";
import { hasStore } from "@tfwalk/core/config/blocks/resource";
import type { Config, Module, Resource } from "@tfwalk/core/config/model";
import { sourceOf } from "@tfwalk/core/config/provider-source";
import type { Provider } from "@tfwalk/core/providers/provider";
import type { ResourceProvider } from "@tfwalk/core/providers/resources";
import type { ProviderSchema } from "@tfwalk/core/schemas/lookup";
import { NO_BLOCKS, type AttributeSchema, type BlockSchema } from "@tfwalk/core/schemas/schema";
import { problemAt } from "@tfwalk/core/walk/providers/problems";
import { warning, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { compareText } from "@tfwalk/hcl/values/text";
import { dynamicType, stringType } from "@tfwalk/hcl/values/type";
import { providersInUse } from "@tfwalk/providers/schema/in-use";
import type { ProviderSession } from "@tfwalk/providers/session";

/** What validation knows of one provider. */
interface Known {
  readonly schema: ProviderSchema | undefined;
  /** Present where the provider's own code can check a block. */
  readonly resources?: ResourceProvider | undefined;
}

const LISTED_TYPES = 5;

/** The built-in provider's one data source. A plan needs no schema for it, since it never reads it. */
const REMOTE_STATE: BlockSchema = {
  attributes: new Map<string, AttributeSchema>([
    ["backend", { type: stringType, required: true }],
    ["config", { type: dynamicType }],
    ["defaults", { type: dynamicType }],
    ["outputs", { type: dynamicType, computed: true }],
    ["workspace", { type: stringType }],
  ]),
  blocks: NO_BLOCKS,
};

/** The schemas of the providers in use, and a record of the types that have none. Whoever makes it must close it. */
export class KnownTypes {
  readonly diagnostics: Diagnostic[] = [];
  readonly #known = new Map<string, Known>();
  readonly #started: Provider[] = [];
  readonly #missingPlugins: Gap[] = [];
  readonly #unchecked = new Map<string, { readonly range: Range; readonly types: Set<string> }>();

  /** Starts the providers that tfwalk brings, and the plugins that are to be asked. None is configured. */
  async load(config: Config, session: ProviderSession, asksPlugins: boolean, signal: AbortSignal): Promise<void> {
    const context = { ...config, signal, warn: () => undefined };
    for (const [address, { source, resources }] of providersInUse(config)) {
      const [supplier, saved] = [session.findSupplier(source), session.schemas.provider(source)];
      const isAsked = supplier.embedded || (asksPlugins && resources.size > 0);
      const start = isAsked ? await supplier.start(context) : undefined;
      if (start?.kind === "failed")
        this.diagnostics.push(...start.problems.map((one) => problemAt(one, undefined, false)));
      if (start?.kind === "unavailable") {
        const detail = `${address} ${start.reason}, so its own rules are not checked. ${start.advice}`;
        this.diagnostics.push(warning("Provider plugin not available", detail));
        this.#missingPlugins.push({ kind: "missing-plugin", subject: address, detail });
      }
      if (start?.kind !== "started") {
        this.#known.set(address, { schema: saved });
        continue;
      }
      const { provider } = start;
      this.#started.push(provider);
      this.#known.set(address, {
        schema: provider.resources?.schema ?? schemaOfEmbedded(provider),
        resources: provider.resources,
      });
    }
  }

  of(source: ProviderSource): Known {
    return this.#known.get(formatProviderSource(source)) ?? { schema: undefined };
  }

  blockOf(module: Module, resource: Resource): BlockSchema | undefined {
    if (hasStore(resource)) return undefined;
    const { provider, address } = resource;
    const source = sourceOf(module, provider.name);
    if (isBuiltinProvider(source) && address.mode === "data") return REMOTE_STATE;
    return this.of(source).schema?.resource(address.mode, address.type)?.block;
  }

  /** `what` is a type, or the provider's own block. */
  noteUnchecked(source: ProviderSource, what: string, range: Range): void {
    const address = formatProviderSource(source);
    const entry = this.#unchecked.get(address) ?? { range, types: new Set() };
    this.#unchecked.set(address, entry);
    entry.types.add(what);
  }

  gaps(): Gap[] {
    const unchecked = Array.from(this.#unchecked, ([subject, { range, types }]) => {
      const listed = [...types].sort(compareText).slice(0, LISTED_TYPES).join(", ");
      const more = types.size > LISTED_TYPES ? ` and ${types.size - LISTED_TYPES} more` : "";
      const detail = `With no schema, the names and types of arguments and attributes are not checked in ${listed}${more}.`;
      return { kind: "missing-schema", subject, detail, range };
    });
    return [...this.#missingPlugins, ...unchecked];
  }

  async close(): Promise<void> {
    await Promise.all(this.#started.map((provider) => provider.close()));
  }
}

function schemaOfEmbedded({ configuration, dataSources }: Provider): ProviderSchema {
  return {
    configuration: configuration?.schema ?? { attributes: new Map(), blocks: NO_BLOCKS },
    resource(mode, type) {
      const block = mode === "data" ? dataSources?.get(type)?.schema : undefined;
      return block && { version: 0, block };
    },
    typeNames: (mode) => new Set(mode === "data" ? dataSources?.keys() : []),
  };
}
