import { dynamicType, isCollectionType, objectType, partTypes, tupleType, type ObjectType, type Type } from "./type";
import { typesEqual } from "./type-compare";

/** The one type that all of `types` convert to, if there is one. */
export function unify(types: readonly Type[]): Type | undefined {
  const [first] = types;
  if (first === undefined || types.every((type) => typesEqual(type, first))) return first;
  const kinds = new Set(types.map(({ kind }) => kind));
  const hasDynamic = kinds.delete("dynamic");
  if (kinds.size === 1 && !kinds.has("string") && !kinds.has("number") && !kinds.has("bool")) {
    return hasDynamic ? dynamicType : unifyAlike(first, types);
  }
  if (kinds.has("object") && kinds.has("tuple")) return undefined;
  if (kinds.size === 2 && !hasDynamic) {
    const merged = unifyMixed(types, kinds, "list", "tuple") ?? unifyMixed(types, kinds, "map", "object");
    if (merged !== undefined) return merged;
  }
  return [...new Set(types)].sort(byPreference).find((candidate) => allConvert(types, candidate));
}

function unifyAlike(first: Type, types: readonly Type[]): Type | undefined {
  if (isCollectionType(first)) return asCollection(first.kind, types);
  if (first.kind === "object") {
    const objects = types.filter((type) => type.kind === "object");
    return objects.every((type) => haveSameNames(type, first))
      ? unifyObjects(first, objects)
      : asCollection("map", types);
  }
  const rows = types.map(partTypes);
  const { length } = partTypes(first);
  if (rows.some((row) => row.length !== length)) return asCollection("list", types);
  const elements = partTypes(first).map((_, index) => unify(rows.flatMap((row) => row[index] ?? [])));
  return elements.every((element) => element !== undefined) ? tupleType(elements) : undefined;
}

function haveSameNames(left: ObjectType, right: ObjectType): boolean {
  return (
    left.attributes.size === right.attributes.size &&
    [...left.attributes.keys()].every((name) => right.attributes.has(name))
  );
}

function unifyObjects(first: ObjectType, objects: readonly ObjectType[]): Type | undefined {
  const attributes = new Map<string, Type>();
  for (const name of first.attributes.keys()) {
    const attribute = unify(objects.flatMap((object) => object.attributes.get(name) ?? []));
    if (attribute === undefined) return undefined;
    attributes.set(name, attribute);
  }
  return objectType(attributes);
}

function asCollection(kind: "list" | "set" | "map", types: readonly Type[]): Type | undefined {
  const element = unify(types.flatMap(partTypes));
  return element !== undefined && allConvert(types, { kind, element }) ? { kind, element } : undefined;
}

/** Tuples among lists are first made one list type, and so are objects among maps. */
function unifyMixed(
  types: readonly Type[],
  kinds: ReadonlySet<Type["kind"]>,
  kind: "list" | "map",
  structure: "tuple" | "object",
): Type | undefined {
  if (!kinds.has(kind) || !kinds.has(structure)) return undefined;
  const merged = asCollection(
    kind,
    types.filter((type) => type.kind === structure),
  );
  return merged && unify(types.map((type) => (type.kind === structure ? merged : type)));
}

const PREFERENCE: readonly Type["kind"][] = [
  "string",
  "number",
  "bool",
  "list",
  "tuple",
  "set",
  "map",
  "object",
  "dynamic",
];

function byPreference(left: Type, right: Type): number {
  if (left.kind === right.kind && isCollectionType(left) && isCollectionType(right)) {
    return byPreference(left.element, right.element);
  }
  return PREFERENCE.indexOf(left.kind) - PREFERENCE.indexOf(right.kind);
}

function allConvert(types: readonly Type[], target: Type): boolean {
  return types.every((type) => canConvert(type, target));
}

/** Whether some value of one type converts to the other: a string may be a number, but a list never is. */
export function canConvert(from: Type, to: Type): boolean {
  if (from === to || from.kind === "dynamic") return true;
  switch (to.kind) {
    case "dynamic":
      return true;
    case "string":
      return from.kind === "string" || from.kind === "number" || from.kind === "bool";
    case "number":
    case "bool":
      return from.kind === to.kind || from.kind === "string";
    case "list":
    case "set":
      if (from.kind === "list" || from.kind === "set") return canConvert(from.element, to.element);
      return from.kind === "tuple" && partsConvert(from.elements, to.kind, to.element);
    case "map":
      if (from.kind === "map") return canConvert(from.element, to.element);
      return from.kind === "object" && partsConvert(partTypes(from), to.kind, to.element);
    case "tuple":
      if (from.kind !== "tuple" || from.elements.length !== to.elements.length) return false;
      return from.elements.every((element, index) => canConvert(element, to.elements[index] ?? element));
    case "object":
      return (
        [...to.attributes].every(([name, attribute]) => {
          const isOptional = to.optional?.has(name) === true;
          if (from.kind === "map") return isOptional || canConvert(from.element, attribute);
          const given = from.kind === "object" ? from.attributes.get(name) : undefined;
          return given === undefined ? isOptional : canConvert(given, attribute);
        }) &&
        (from.kind === "map" || from.kind === "object")
      );
  }
}

function partsConvert(parts: readonly Type[], kind: "list" | "set" | "map", element: Type): boolean {
  const target = element.kind === "dynamic" ? commonElement(parts, kind) : element;
  return target !== undefined && allConvert(parts, target);
}

/** The element type that the parts of a tuple or object get in a collection of `any`. */
export function commonElement(parts: readonly Type[], kind: "list" | "set" | "map"): Type | undefined {
  const common = parts.length === 0 ? dynamicType : unify(parts);
  if (common?.kind !== "dynamic" || kind === "map") return common;
  return parts.every((part) => part.kind === "dynamic") ? common : undefined;
}
