import { isCollectionType, stringType } from "./type";
import { typesEqual } from "./type-compare";
import {
  isMapping,
  isSequence,
  listValue,
  MappingValue,
  mapValue,
  objectValue,
  SequenceValue,
  tupleValue,
  UnknownValue,
  type Value,
} from "./value";

export function mapEntries<From, To>(
  entries: ReadonlyMap<string, From>,
  change: (entry: From, key: string) => To,
): Map<string, To> {
  const changed = new Map<string, To>();
  entries.forEach((entry, key) => changed.set(key, change(entry, key)));
  return changed;
}

/** Replaces the direct parts, an open object's too. In a list, set or map, `change` must keep their type and order. */
export function mapParts(value: Value, change: (part: Value) => Value): Value {
  if (isSequence(value)) {
    const type = value.kind === "tuple" ? undefined : value.type;
    return new SequenceValue(value.kind, value.items.map(change), type, value.marks);
  }
  if (isMapping(value)) {
    const type = value.kind === "object" ? undefined : value.type;
    return new MappingValue(value.kind, mapEntries(value.entries, change), type, value.marks);
  }
  if (value.kind !== "unknown" || value.refinements.attributes === undefined) return value;
  const attributes = mapEntries(value.refinements.attributes, change);
  return new UnknownValue(value.type, value.origin, { ...value.refinements, attributes }, value.marks);
}

/**
 * An unmarked collection of the kind of `model`, or with `asCollection` a list or a map. Parts that differ in type
 * make it a tuple or an object.
 */
export function collectionLike(
  model: SequenceValue | MappingValue,
  parts: readonly Value[] | ReadonlyMap<string, Value>,
  asCollection: boolean,
): SequenceValue | MappingValue {
  const values = [...parts.values()];
  const given = isCollectionType(model.type) ? model.type.element : undefined;
  const element = values[0]?.type ?? given ?? stringType;
  const isUniform = (asCollection || given !== undefined) && values.every(({ type }) => typesEqual(type, element));
  if ("size" in parts) return isUniform ? mapValue(element, parts) : objectValue(parts);
  return isUniform ? listValue(element, parts) : tupleValue(parts);
}
