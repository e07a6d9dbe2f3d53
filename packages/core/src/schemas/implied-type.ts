import { NO_MARKS } from "@tfwalk/hcl/values/marks";
import { setValue } from "@tfwalk/hcl/values/set";
import { compareText } from "@tfwalk/hcl/values/text";
import { dynamicType, objectType, type ObjectType, type Type } from "@tfwalk/hcl/values/type";
import { measureType, withoutOptional } from "@tfwalk/hcl/values/type-measure";
import {
  listValue,
  MappingValue,
  mapValue,
  nullValue,
  objectValue,
  tupleValue,
  type Value,
} from "@tfwalk/hcl/values/value";
import { perSchema, type BlockNesting, type BlockSchema, type NestedSchema } from "./schema";

/** The type of a block's value. */
export const impliedType: (schema: BlockSchema) => ObjectType = perSchema(({ attributes, blocks }) => {
  const types = [
    ...Array.from(attributes, ([name, { type }]) => [name, withoutOptional(type)] as const),
    ...Array.from(blocks, ([name, nested]) => [name, typeOfBlocks(nested)] as const),
  ];
  return objectType(new Map(types.sort(([a], [b]) => compareText(a, b))));
});

/** The type of all the blocks of one name together. */
export function typeOfBlocks(nested: NestedSchema): Type {
  return mayDifferInType(nested) ? dynamicType : nest(impliedType(nested.schema), nested.nesting);
}

/** The `type` of an attribute that has `nested` objects. */
export function nestedAttributeType({ nesting, schema: { attributes } }: NestedSchema): Type {
  const types = new Map(Array.from(attributes, ([name, { type }]) => [name, type]));
  const optional = [...attributes].filter(([, { required }]) => required !== true).map(([name]) => name);
  return nest(objectType(types, new Set(optional)), nesting);
}

/** The value of a block with nothing in it. */
export const emptyValue: (schema: BlockSchema) => MappingValue = perSchema((schema) => {
  const entries = Array.from(impliedType(schema).attributes, ([name, type]) => {
    const nested = schema.blocks.get(name);
    return [name, nested === undefined ? nullValue(type) : valueOfBlocks(nested, new Map())] as const;
  });
  return blockValue(schema, new Map(entries));
});

/** `entries` has every name of the schema, in key order. Sharing the schema's type saves building one for each object. */
export function blockValue(schema: BlockSchema, entries: ReadonlyMap<string, Value>, marks = NO_MARKS): MappingValue {
  return new MappingValue("object", entries, sharedType(schema) ?? undefined, marks);
}

/** Null where objects of the schema can differ in type. */
const sharedType = perSchema((schema) => (measureType(impliedType(schema)).hasDynamic ? null : impliedType(schema)));

/** Gathers the blocks of one name. Their keys are labels in a map, and only keep them apart otherwise. */
export function valueOfBlocks(nested: NestedSchema, blocks: ReadonlyMap<string, Value>): Value {
  const element = impliedType(nested.schema);
  const items = [...blocks.values()];
  switch (nested.nesting) {
    case "single":
      return items[0] ?? nullValue(element);
    case "group":
      return items[0] ?? emptyValue(nested.schema);
    case "list":
      return mayDifferInType(nested) ? tupleValue(items) : listValue(element, items);
    case "set":
      return setValue(element, items);
    case "map":
      return mayDifferInType(nested) ? objectValue(blocks) : mapValue(element, blocks);
  }
}

/** The items of a list or a map cannot differ in type, so such blocks make a tuple or an object. */
function mayDifferInType({ nesting, schema }: NestedSchema): boolean {
  return (nesting === "list" || nesting === "map") && measureType(impliedType(schema)).hasDynamic;
}

function nest(element: Type, nesting: BlockNesting): Type {
  return nesting === "single" || nesting === "group" ? element : { kind: nesting, element };
}
