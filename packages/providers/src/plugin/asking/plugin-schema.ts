import type { ResourceMode } from "@tfwalk/core/addresses/resource";
import type { ProviderSchema } from "@tfwalk/core/schemas/lookup";
import type { BlockSchema, ResourceSchema } from "@tfwalk/core/schemas/schema";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { schema, type methods } from "../wire/messages";
import type { Decoded } from "../wire/protobuf";
import { schemaFromWire } from "../wire/schema";

export type SchemaResponse = Decoded<typeof methods.getProviderSchema.response>;

/** A plugin's schemas. A cloud provider has thousands of types, so each is decoded only when it is asked for. */
export class PluginSchema implements ProviderSchema {
  readonly configuration: BlockSchema;
  readonly response: SchemaResponse;
  readonly #encoded: Readonly<Record<ResourceMode, ReadonlyMap<string, Uint8Array>>>;
  readonly #names = new Map<ResourceMode, ReadonlySet<string>>();
  readonly #decoded = new Map<Uint8Array, ResourceSchema | undefined>();

  /** Throws a ValueError if the schema of its configuration is malformed. */
  constructor(response: SchemaResponse) {
    const byName = (mode: ResourceMode): Map<string, Uint8Array> =>
      new Map(response[mode].map(({ key, value }) => [key, value]));
    this.configuration = schemaFromWire(response.provider.block);
    this.response = response;
    this.#encoded = { managed: byName("managed"), data: byName("data"), ephemeral: byName("ephemeral") };
  }

  resource(mode: ResourceMode, type: string): ResourceSchema | undefined {
    const encoded = this.#encoded[mode].get(type);
    if (encoded === undefined) return undefined;
    if (!this.#decoded.has(encoded)) this.#decoded.set(encoded, decodeSchema(encoded));
    return this.#decoded.get(encoded);
  }

  typeNames(mode: ResourceMode): ReadonlySet<string> {
    const names = this.#names.get(mode) ?? new Set(this.#encoded[mode].keys());
    this.#names.set(mode, names);
    return names;
  }
}

/** A malformed schema costs only its own type, which is then evaluated without one. */
function decodeSchema(encoded: Uint8Array): ResourceSchema | undefined {
  try {
    const { version, block } = schema.decode(encoded);
    return { version, block: schemaFromWire(block) };
  } catch (thrown) {
    if (thrown instanceof ValueError) return undefined;
    throw thrown;
  }
}
