import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { JsonNode, JsonObject } from "@tfwalk/hcl/syntax/json";
import { valueFromJson } from "@tfwalk/hcl/values/json";
import type { Type } from "@tfwalk/hcl/values/type";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import { emptyValue, impliedType } from "./implied-type";
import { changeMembers, changeObjects } from "./parts";
import type { BlockSchema } from "./schema";

/**
 * Reads the attributes of a state that has the schema's version. What the schema has since lost is dropped, and what it
 * has gained is null. Undefined where they do not fit. Throws a Refusal at a limit.
 */
export function readStored(schema: BlockSchema, attributes: JsonObject): MappingValue | undefined {
  const type = impliedType(schema);
  try {
    return withEmptyBlocks(schema, valueFromJson(withoutRemoved(attributes, type), type) as MappingValue);
  } catch (thrown) {
    if (thrown instanceof ValueError) return undefined;
    throw thrown;
  }
}

/** A provider may drop an attribute without raising its schema's version. */
export function withoutRemoved(node: JsonNode, type: Type): JsonNode {
  if (node.kind === "array" && "element" in type) {
    return { ...node, items: node.items.map((item) => withoutRemoved(item, type.element)) };
  }
  if (node.kind !== "object" || (type.kind !== "object" && type.kind !== "map")) return node;
  const members = node.members.flatMap(({ key, value }) => {
    const part = type.kind === "object" ? type.attributes.get(key.value) : type.element;
    return part === undefined ? [] : [{ key, value: withoutRemoved(value, part) }];
  });
  return { ...node, members };
}

/** No blocks are an empty collection, where a state or the older provider SDK may have null. */
export function withEmptyBlocks(schema: BlockSchema, object: MappingValue): MappingValue {
  if (schema.blocks.size === 0) return object;
  return changeMembers(schema, object, (part, name) => {
    const nested = schema.blocks.get(name);
    if (nested === undefined) return part;
    if (part.kind === "null") return emptyValue(schema).entries.get(name) ?? part;
    return changeObjects(nested, part, (inner) => withEmptyBlocks(nested.schema, inner));
  });
}
