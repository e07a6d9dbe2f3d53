import { createHash } from "node:crypto";
import type { ResourceMode } from "@tfwalk/core/addresses/resource";
import { MODES, type ProviderSchema } from "@tfwalk/core/schemas/lookup";
import { perSchema, type AttributeSchema, type BlockSchema, type NestedSchema } from "@tfwalk/core/schemas/schema";
import { compareText } from "@tfwalk/hcl/values/text";
import { typeToJson } from "@tfwalk/hcl/values/type-json";
import { FLAGS, FORMAT_VERSION, SECTIONS } from "./format";

export interface ProviderToSave {
  readonly version: string | undefined;
  readonly schema: ProviderSchema;
  readonly isInUse: (mode: ResourceMode, type: string) => boolean;
}

/** A Map is written with one entry a line, in key order, and anything else on one line. That keeps diffs readable. */
type Lines = ReadonlyMap<string, unknown>;

/** The text of a schema file. The same schemas always give the same bytes. */
export function schemaFileText(providers: ReadonlyMap<string, ProviderToSave>): string {
  const entries = new Map(Array.from(providers, ([address, provider]) => [address, providerJson(provider)]));
  return `{\n "tfwalk_schema": ${FORMAT_VERSION},\n "provider_schemas": ${jsonText(entries, " ")}\n}\n`;
}

function providerJson({ version, schema, isInUse }: ProviderToSave): Lines {
  const sections = MODES.map((mode) => {
    const names = [...(schema.typeNames(mode) ?? [])].sort(compareText);
    const used = new Map(
      names.flatMap((type) => {
        const resource = isInUse(mode, type) ? schema.resource(mode, type) : undefined;
        return resource === undefined ? [] : [[type, resource] as const];
      }),
    );
    return { key: SECTIONS[mode], used, omitted: names.filter((type) => !used.has(type)) };
  });
  const writer = new BlockWriter([
    schema.configuration,
    ...sections.flatMap(({ used }) => [...used.values()].map(({ block }) => block)),
  ]);
  return lines({
    version,
    provider: lines({ block: writer.block(schema.configuration) }),
    ...Object.fromEntries(
      sections.map(({ key, used }) => [
        key,
        mapValues(used, (one) => lines({ version: one.version, block: writer.block(one.block) })),
      ]),
    ),
    omitted: new Map(sections.map(({ key, omitted }) => [key, omitted])),
    shared_blocks: writer.shared,
  });
}

/** Writes a nested block that occurs more than once only once. One firewall type repeats its blocks thousands of times. */
class BlockWriter {
  readonly shared = new Map<string, Lines>();
  readonly #occurrences = new Map<string, number>();

  constructor(roots: readonly BlockSchema[]) {
    for (const root of roots) this.#count(root);
  }

  block(block: BlockSchema): Lines {
    return blockJson(block, (inner) => {
      const key = digestOf(inner);
      if ((this.#occurrences.get(key) ?? 0) < 2) return this.block(inner);
      if (!this.shared.has(key)) this.shared.set(key, this.block(inner));
      return key;
    });
  }

  #count({ blocks }: BlockSchema): void {
    for (const { schema } of blocks.values()) {
      const earlier = this.#occurrences.get(digestOf(schema)) ?? 0;
      this.#occurrences.set(digestOf(schema), earlier + 1);
      if (earlier === 0) this.#count(schema);
    }
  }
}

const digestOf: (block: BlockSchema) => string = perSchema((block) =>
  createHash("sha256")
    .update(jsonText(blockJson(block, digestOf), ""))
    .digest("hex")
    .slice(0, 16),
);

function blockJson({ attributes, blocks }: BlockSchema, innerJson: (inner: BlockSchema) => unknown): Lines {
  const nestedJson = ({ nesting, schema, minItems, maxItems }: NestedSchema): Lines =>
    lines({
      nesting_mode: nesting,
      min_items: minItems === 0 ? undefined : minItems,
      max_items: maxItems === 0 ? undefined : maxItems,
      block: innerJson(schema),
    });
  return lines({ attributes: mapValues(attributes, attributeJson), block_types: mapValues(blocks, nestedJson) });
}

function attributeJson(attribute: AttributeSchema): unknown {
  const { type, nested } = attribute;
  const flags = Object.fromEntries(FLAGS.filter(([name]) => attribute[name] === true).map(([, key]) => [key, true]));
  if (nested === undefined) return { type: typeToJson(type), ...flags };
  return lines({
    ...flags,
    nested_type: lines({
      nesting_mode: nested.nesting,
      attributes: mapValues(nested.schema.attributes, attributeJson),
    }),
  });
}

/** Leaves out what is undefined or empty. */
function lines(members: Readonly<Record<string, unknown>>): Lines {
  return new Map(
    Object.entries(members).filter(([, value]) => value !== undefined && !(value instanceof Map && value.size === 0)),
  );
}

function mapValues<Item>(items: ReadonlyMap<string, Item>, change: (item: Item) => unknown): Lines {
  return new Map(Array.from(items, ([key, item]) => [key, change(item)]));
}

function jsonText(value: unknown, indent: string): string {
  if (!(value instanceof Map)) return JSON.stringify(value);
  const members = [...(value as Lines)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, part]) => `${indent} ${JSON.stringify(key)}: ${jsonText(part, `${indent} `)}`);
  return members.length === 0 ? "{}" : `{\n${members.join(",\n")}\n${indent}}`;
}
