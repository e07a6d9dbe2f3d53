import { ValueError } from "../diagnostics/failure";
import { needsNewerRelease } from "../releases";
import { convert } from "../values/convert";
import { typesEqual } from "../values/equality";
import { withMarks } from "../values/marking";
import { PART_SIZE } from "../values/summary";
import { compareText } from "../values/text";
import { dynamicType, listType, mapType, objectType, stringType, tupleType, type Type } from "../values/type";
import { describeType } from "../values/type-text";
import { attributeOfUnknown } from "../values/unknown";
import {
  isMapping,
  isSequence,
  listValue,
  mapValue,
  objectValue,
  stringValue,
  tupleValue,
  type MappingValue,
  type Value,
} from "../values/value";
import {
  elementType,
  isUntyped,
  marksOf,
  marksWhileUnknown,
  onceTyped,
  PARTS_AS_THEY_ARE,
  textsOf,
  typeKind,
  unknownResult,
  wrongKind,
} from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";

const stringList = listType(stringType);

function notMapping(value: Value, argument?: number): ValueError {
  return wrongKind("a map or object", value, argument);
}

function mapping(value: Value): MappingValue {
  if (!isMapping(value)) throw notMapping(value);
  return value;
}

function inKeyOrder(attributes: ReadonlyMap<string, Type>): [string, Type][] {
  return [...attributes].sort((a, b) => compareText(a[0], b[0]));
}

function keysOf(value: Value): Value {
  if (isMapping(value)) {
    const names = Array.from(value.entries.keys(), stringValue);
    return value.kind === "map" ? listValue(stringType, names) : tupleValue(names);
  }
  const { type } = value;
  if (type.kind === "object") return tupleValue(inKeyOrder(type.attributes).map(([name]) => stringValue(name)));
  if (type.kind !== "map" && type.kind !== "dynamic") throw notMapping(value, 0);
  return unknownResult(type.kind === "map" ? stringList : dynamicType, [value]);
}

const keys = defineFunction({
  description: "Lists the keys of a map or object, in order.",
  parameters: [parameter("map", dynamicType, { unknown: "anywhere", marks: true })],
  returns: dynamicType,
  run: (map) => withMarks(keysOf(map), isUntyped(map) ? marksWhileUnknown([map]) : map.marks),
});

const values = defineFunction({
  description: "Lists the values of a map or object, in the order of their keys.",
  parameters: [parameter("map", dynamicType, PARTS_AS_THEY_ARE)],
  returns: onceTyped(([map]) => {
    if (map === undefined) return dynamicType;
    if (map.type.kind === "map") return listType(map.type.element);
    if (map.type.kind !== "object") throw notMapping(map);
    return tupleType(inKeyOrder(map.type.attributes).map(([, type]) => type));
  }),
  run: (map) => {
    const items = [...mapping(map).entries.values()];
    return withMarks(map.kind === "map" ? listValue(elementType(map.type), items) : tupleValue(items), map.marks);
  },
});

function missingKey(map: Value): ValueError {
  return new ValueError(
    "there is no element with this key; give a default as the third argument",
    typeKind(map) === "object" ? 0 : undefined,
  );
}

function defaultFor(map: Value, fallback: Value | undefined): Value | undefined {
  if (fallback === undefined || typeKind(map) !== "map") return fallback;
  const type = elementType(map.type);
  try {
    return convert(fallback, type);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new ValueError(`the default must convert to the type of the map's elements, ${describeType(type)}`, 2);
  }
}

function lookUp(map: Value, key: Value, givenDefault: Value | undefined): Value {
  const fallback = defaultFor(map, givenDefault);
  if (isMapping(map) && key.kind === "string") {
    const found = map.entries.get(key.value) ?? fallback;
    if (found === undefined) throw missingKey(map);
    return withMarks(found, map.marks | key.marks);
  }
  if (map.kind === "unknown" && map.refinements.attributes !== undefined && key.kind === "string") {
    return withMarks(attributeOfUnknown(map, key.value), key.marks);
  }
  return withMarks(unknownResult(lookedUpType(map, key, fallback), [map, key], {}), marksWhileUnknown([map, key]));
}

function lookedUpType(map: Value, key: Value, fallback: Value | undefined): Type {
  const { type } = map;
  if (type.kind === "map" || type.kind === "dynamic") return elementType(type);
  if (type.kind !== "object") throw notMapping(map, 0);
  const found = key.kind === "string" ? (type.attributes.get(key.value) ?? fallback?.type) : dynamicType;
  if (found === undefined) throw missingKey(map);
  return found;
}

const lookup = defineFunction({
  description: "Gives the element with a key, or a default if there is none.",
  parameters: [
    parameter("map", dynamicType, { unknown: "anywhere", marks: true }),
    parameter("key", stringType, { unknown: "anywhere", marks: true }),
  ],
  variadic: parameter("default", dynamicType, { null: true, unknown: "anywhere", marks: true }),
  returns: dynamicType,
  mayReturnNull: true,
  run: (map, key, defaults) => {
    if (defaults.length > 1) throw new ValueError("only one default can be given");
    return lookUp(map, key, defaults[0]);
  },
});

function sharedType([first, ...others]: readonly Value[]): Type | undefined {
  return first !== undefined && others.every((other) => typesEqual(other.type, first.type)) ? first.type : undefined;
}

function mergedType(maps: readonly Value[]): Type {
  const attributes = new Map<string, Type>();
  let hasUnknownKeys = false;
  for (const map of maps) {
    if (map.type.kind === "dynamic") return dynamicType;
    if (map.type.kind !== "map" && map.type.kind !== "object") throw notMapping(map);
    if (isMapping(map)) for (const [key, value] of map.entries) attributes.set(key, value.type);
    if (map.kind !== "unknown") continue;
    if (map.type.kind === "object") for (const [key, type] of map.type.attributes) attributes.set(key, type);
    else hasUnknownKeys = true;
  }
  return sharedType(maps) ?? (hasUnknownKeys ? dynamicType : objectType(new Map(inKeyOrder(attributes))));
}

function isObjectWithAttributes(type: Type | undefined): boolean {
  return type?.kind === "object" && type.attributes.size > 0;
}

const merge = defineFunction({
  description: "Combines maps and objects. Where keys repeat, the later argument wins.",
  parameters: [],
  variadic: parameter("maps", dynamicType, { null: true, unknown: "inside", marks: true }),
  returns: mergedType,
  run: (maps, context) => {
    const entries = new Map<string, Value>();
    // OpenTofu stops checking types at a bare null, and then finds nothing wrong with an empty list or another null.
    let isChecking = true;
    for (const map of maps) {
      const kind = typeKind(map);
      if (kind === "dynamic") isChecking = false;
      if (isMapping(map)) map.entries.forEach((value, key) => entries.set(key, value));
      const isEmpty = map.kind === "null" || (isSequence(map) && map.items.length === 0);
      if (kind !== "map" && kind !== "object" && (isChecking || !isEmpty)) throw notMapping(map);
    }
    if (maps.every((map) => map.kind === "null") && isObjectWithAttributes(sharedType(maps))) {
      needsNewerRelease("mergeNull", context);
    }
    const type = maps.every((map) => typeKind(map) === "map") ? sharedType(maps) : undefined;
    const merged = type === undefined ? objectValue(entries) : mapValue(elementType(type), entries);
    return withMarks(merged, marksOf(maps.filter((map) => map.kind !== "null")));
  },
});

function zip<T>(names: readonly Value[], parts: readonly T[]): Map<string, T> {
  if (names.length !== parts.length) throw new ValueError(`there are ${names.length} keys, but ${parts.length} values`);
  const texts = textsOf(names);
  return new Map(parts.map((part, index) => [texts[index] ?? "", part]));
}

function zippedType(names: Value, list: Value): Type {
  if (list.type.kind === "list") return mapType(list.type.element);
  if (list.type.kind !== "tuple") throw wrongKind("a list or tuple", list);
  if (!isSequence(names) || !names.whollyKnown) return dynamicType;
  return objectType(new Map(inKeyOrder(zip(names.items, list.type.elements))));
}

const zipmap = defineFunction({
  description: "Makes a map from a list of keys and a list of values.",
  parameters: [parameter("keys", stringList, PARTS_AS_THEY_ARE), parameter("values", dynamicType, PARTS_AS_THEY_ARE)],
  returns: onceTyped(([names, list]) =>
    names === undefined || list === undefined ? dynamicType : zippedType(names, list),
  ),
  run: (names, list) => {
    if (list.kind !== "list" && list.kind !== "tuple") throw wrongKind("a list or tuple", list);
    const marks = list.marks | (names.whollyKnown || names.origin?.offline === true ? names.deepMarks : names.marks);
    if (!names.whollyKnown) return withMarks(unknownResult(zippedType(names, list), [names]), marks);
    const entries = zip(names.items, list.items);
    return withMarks(list.kind === "list" ? mapValue(elementType(list.type), entries) : objectValue(entries), marks);
  },
});

const transpose = defineFunction({
  description: "Swaps the keys and the values of a map of lists of strings.",
  parameters: [parameter("map", mapType(stringList))],
  returns: mapType(stringList),
  run: (map, context) => {
    const owners = new Map<string, Value[]>();
    let size = 0;
    for (const [key, list] of map.entries) {
      if (!isSequence(list)) throw new ValueError("the map must not hold a null list", 0);
      size += list.items.length * (PART_SIZE + key.length);
      context.reserve(size);
      const owner = stringValue(key);
      for (const text of textsOf(list.items, 0)) {
        const known = owners.get(text);
        if (known === undefined) owners.set(text, [owner]);
        else known.push(owner);
      }
    }
    return mapValue(stringList, new Map([...owners].map(([text, items]) => [text, listValue(stringType, items)])));
  },
});

export const mappingFunctions: Readonly<Record<string, HclFunction>> = {
  keys,
  lookup,
  merge,
  transpose,
  values,
  zipmap,
};
