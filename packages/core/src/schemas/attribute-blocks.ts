import type { Type } from "@tfwalk/hcl/values/type";
import { NO_BLOCKS, perSchema, type BlockSchema, type NestedSchema } from "./schema";

/**
 * The lists and sets of objects that may be written as blocks instead, such as the `ingress` of a security group. Only
 * a schema that the older provider SDK could have made allows that.
 */
export const attributesAsBlocks: (schema: BlockSchema) => ReadonlyMap<string, NestedSchema> = perSchema((schema) => {
  const found = new Map<string, NestedSchema>();
  if (!couldBeLegacy(schema)) return found;
  for (const [name, { type }] of schema.attributes) {
    if ((type.kind !== "list" && type.kind !== "set") || type.element.kind !== "object") continue;
    const attributes = new Map(Array.from(type.element.attributes, ([key, part]) => [key, { type: part }]));
    found.set(name, { nesting: type.kind, schema: { attributes, blocks: NO_BLOCKS } });
  }
  return found;
});

const couldBeLegacy: (schema: BlockSchema) => boolean = perSchema(
  ({ attributes, blocks }) =>
    [...attributes.values()].every(({ type, nested }) => nested === undefined && isLegacyType(type)) &&
    [...blocks.values()].every(({ schema }) => couldBeLegacy(schema)),
);

function isLegacyType(type: Type): boolean {
  if (!("element" in type)) return type.kind !== "object" && type.kind !== "tuple";
  const { element } = type;
  if ("element" in element) return ["string", "number", "bool"].includes(element.element.kind);
  return type.kind !== "map" || element.kind !== "object";
}
