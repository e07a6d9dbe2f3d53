import { withMarks } from "@tfwalk/hcl/values/marking";
import { mapEntries } from "@tfwalk/hcl/values/parts";
import { setValue } from "@tfwalk/hcl/values/set";
import { isMapping, isSequence, MappingValue, SequenceValue, type Value } from "@tfwalk/hcl/values/value";
import { blockValue } from "./implied-type";
import { nestedIn, type AttributeSchema, type BlockSchema, type NestedSchema } from "./schema";

/** Attribute names and keys are strings, and indexes are numbers. */
export type ValuePath = readonly (string | number)[];

/** Undefined where there is no such part. The items of a set have no index. */
export function partAt(value: Value | undefined, key: string | number): Value | undefined {
  if (value === undefined || value.kind === "set") return undefined;
  if (isMapping(value)) return value.entries.get(typeof key === "string" ? key : String(key));
  return isSequence(value) ? value.items[Number(key)] : undefined;
}

/** The attribute that a path ends at. Undefined where it ends at a block, or goes on inside a plain attribute. */
export function attributeAt(schema: BlockSchema, path: ValuePath): AttributeSchema | undefined {
  const [name, ...rest] = path;
  if (typeof name !== "string") return undefined;
  if (rest.length === 0) return schema.attributes.get(name);
  const nested = nestedIn(schema, name);
  return nested && attributeAt(nested.schema, isLone(nested) ? rest : rest.slice(1));
}

/** Its value is one object, and no collection of them. */
export function isLone({ nesting }: NestedSchema): boolean {
  return nesting === "single" || nesting === "group";
}

/** Replaces the direct parts of a known collection or object. `change` must keep the type of each. */
export function changeParts(value: Value, change: (part: Value, key: string | number) => Value): Value {
  if (isSequence(value)) {
    const items = value.items.map(change);
    if (value.type.kind === "set") return withMarks(setValue(value.type.element, items), value.marks);
    return new SequenceValue(value.kind, items, value.kind === "tuple" ? undefined : value.type, value.marks);
  }
  if (!isMapping(value)) return value;
  const entries = mapEntries(value.entries, change);
  return new MappingValue(value.kind, entries, value.kind === "object" ? undefined : value.type, value.marks);
}

/** Replaces the attributes and blocks of an object that fits `schema`. */
export function changeMembers(
  schema: BlockSchema,
  object: MappingValue,
  change: (part: Value, name: string) => Value,
): MappingValue {
  return blockValue(schema, mapEntries(object.entries, change), object.marks);
}

/** Replaces each known object in the value of nested blocks or of a nested attribute. */
export function changeObjects(
  nested: NestedSchema,
  value: Value,
  change: (object: MappingValue, key: string | number | undefined) => Value,
): Value {
  if (isLone(nested)) return isMapping(value) ? change(value, undefined) : value;
  return changeParts(value, (part, key) => (isMapping(part) ? change(part, key) : part));
}
