import type { ResourceMode } from "@tfwalk/core/addresses/resource";
import { impliedType, nestedAttributeType } from "@tfwalk/core/schemas/implied-type";
import type { ProviderSchema } from "@tfwalk/core/schemas/lookup";
import type {
  AttributeSchema,
  BlockNesting,
  BlockSchema,
  NestedSchema,
  ResourceSchema,
} from "@tfwalk/core/schemas/schema";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded, type LanguageLimits } from "@tfwalk/hcl/limits";
import { typeFromJson } from "@tfwalk/hcl/values/type-json";
import { measureType } from "@tfwalk/hcl/values/type-measure";
import { FLAGS, SECTIONS } from "./format";

export type JsonRecord = Readonly<Record<string, unknown>>;

const NESTINGS: readonly BlockNesting[] = ["single", "group", "list", "set", "map"];

/** One provider of a schema file. Its methods throw a ValueError where the file is damaged, and a Refusal at a limit. */
export class SavedProvider {
  /** Undefined in OpenTofu's format. */
  readonly version: string | undefined;
  readonly #json: JsonRecord;
  readonly #limits: LanguageLimits;
  readonly #shared = new Map<string, BlockSchema>();
  readonly #resources = new Map<unknown, ResourceSchema>();

  constructor(json: unknown, limits: LanguageLimits) {
    this.#json = recordOf(json, "a provider");
    this.#limits = limits;
    this.version = typeof this.#json.version === "string" ? this.#json.version : undefined;
  }

  configuration(): ProviderSchema["configuration"] {
    return this.#schema(this.#json.provider).block;
  }

  resource(mode: ResourceMode, type: string): ResourceSchema | undefined {
    const json = ownMember(recordOf(this.#json[SECTIONS[mode]], SECTIONS[mode]), type);
    if (json === undefined) return undefined;
    const schema = this.#resources.get(json) ?? this.#schema(json);
    this.#resources.set(json, schema);
    return schema;
  }

  typeNames(mode: ResourceMode): Set<string> {
    const omitted = recordOf(this.#json.omitted, "omitted")[SECTIONS[mode]] ?? [];
    if (!Array.isArray(omitted)) throw new ValueError("the omitted types are not a list");
    return new Set([...Object.keys(recordOf(this.#json[SECTIONS[mode]], SECTIONS[mode])), ...omitted.map(String)]);
  }

  #schema(json: unknown): ResourceSchema {
    const { version, block: blockJson } = recordOf(json, "a schema");
    const block = this.#block(blockJson, 0);
    // Shared blocks let a small file describe a huge type.
    const { valueSize } = this.#limits;
    if (measureType(impliedType(block)).parts > valueSize)
      throw limitExceeded("valueSize", valueSize, "One of its types");
    return { version: countOf(version), block };
  }

  #block(json: unknown, depth: number): BlockSchema {
    if (depth > this.#limits.nesting) throw limitExceeded("nesting", this.#limits.nesting, "One of its types");
    if (typeof json === "string") return this.#sharedBlock(json, depth);
    const { attributes, block_types: blocks } = recordOf(json, "a block");
    return {
      attributes: mapRecord(attributes, "attributes", (attribute) => this.#attribute(attribute, depth)),
      blocks: mapRecord(blocks, "block_types", (nested) => this.#nested(nested, nested.block, depth)),
    };
  }

  #sharedBlock(key: string, depth: number): BlockSchema {
    const json = ownMember(recordOf(this.#json.shared_blocks, "shared_blocks"), key);
    if (json === undefined) throw new ValueError("a shared block is missing");
    const block = this.#shared.get(key) ?? this.#block(json, depth + 1);
    this.#shared.set(key, block);
    return block;
  }

  #nested(
    { nesting_mode: mode, min_items: min, max_items: max }: JsonRecord,
    block: unknown,
    depth: number,
  ): NestedSchema {
    const nesting = NESTINGS.find((known) => known === mode);
    if (nesting === undefined) throw new ValueError("a nesting_mode is not one that OpenTofu has");
    return { nesting, schema: this.#block(block, depth + 1), minItems: countOf(min), maxItems: countOf(max) };
  }

  #attribute(json: JsonRecord, depth: number): AttributeSchema {
    const inner = json.nested_type === undefined ? undefined : recordOf(json.nested_type, "a nested_type");
    const nested = inner && this.#nested(inner, { attributes: inner.attributes }, depth);
    const flags = Object.fromEntries(FLAGS.map(([name, key]) => [name, json[key] === true]));
    return { ...flags, type: nested === undefined ? typeFromJson(json.type) : nestedAttributeType(nested), nested };
  }
}

/** What is left out counts as empty. */
export function recordOf(json: unknown, what: string): JsonRecord {
  if (json === undefined || json === null) return {};
  if (typeof json !== "object" || Array.isArray(json)) throw new ValueError(`${what} is not an object`);
  return json as JsonRecord;
}

export function ownMember(record: JsonRecord, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

function mapRecord<Item>(json: unknown, what: string, read: (item: JsonRecord) => Item): Map<string, Item> {
  return new Map(
    Object.entries(recordOf(json, what)).map(([name, item]) => [name, read(recordOf(item, `an entry of ${what}`))]),
  );
}

function countOf(json: unknown = 0): number {
  if (typeof json !== "number" || !Number.isSafeInteger(json) || json < 0)
    throw new ValueError("a version or a count is not a whole number");
  return json;
}
