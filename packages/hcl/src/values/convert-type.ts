import { mapEntries } from "./parts";
import { dynamicType, isCollectionType, objectType, partTypes, tupleType, type Type } from "./type";
import { measureType, withoutOptional } from "./type-measure";
import { unify } from "./unify";

/** The type of a converted null or unknown: `to`, with each `dynamic` in it filled in from `from`. */
export function convertedType(from: Type, to: Type): Type {
  if (to.kind === "dynamic") return from;
  if (from.kind === "dynamic" || !measureType(to).hasDynamic) return withoutOptional(to);
  const parts = partTypes(from);
  if (isCollectionType(to)) return { kind: to.kind, element: convertedType(unify(parts) ?? dynamicType, to.element) };
  if (to.kind === "tuple")
    return tupleType(to.elements.map((part, index) => convertedType(parts[index] ?? dynamicType, part)));
  if (to.kind !== "object") return to;
  const given = (name: string): Type | undefined => (from.kind === "object" ? from.attributes.get(name) : parts[0]);
  return objectType(
    mapEntries(to.attributes, (attribute, name) => convertedType(given(name) ?? dynamicType, attribute)),
  );
}
