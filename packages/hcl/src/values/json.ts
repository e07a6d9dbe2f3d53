import { ValueError } from "../diagnostics/failure";
import type { JsonNode, JsonObject } from "../syntax/json";
import { convert } from "./convert";
import { valueToData } from "./data";
import { formatNumber, parseNumber } from "./number";
import { mapEntries } from "./parts";
import { PLAIN, quote, unicodeEscape } from "./quote";
import { normalise } from "./text";
import { isCollectionType, type Type } from "./type";
import { typesEqual } from "./type-compare";
import { typeFromJson } from "./type-json";
import { withoutOptional } from "./type-measure";
import { describeType } from "./type-text";
import { boolValue, nullValue, numberValue, objectValue, stringValue, tupleValue, type Value } from "./value";

/** With no type, arrays are tuples and objects are objects. With one, a `dynamic` part is written `{value, type}`. */
export function valueFromJson(node: JsonNode, type?: Type): Value {
  return type === undefined ? readUntyped(node) : readTyped(node, withoutOptional(type));
}

function readUntyped(node: JsonNode): Value {
  switch (node.kind) {
    case "null":
      return nullValue();
    case "bool":
      return boolValue(node.value);
    case "string":
      return stringValue(node.value);
    case "number": {
      const number = parseNumber(node.digits);
      if (number === undefined) throw new ValueError("a JSON number is malformed");
      return numberValue(number);
    }
    case "array":
      return tupleValue(node.items.map(readUntyped));
    case "object":
      return readUntypedObject(node);
  }
}

function readUntypedObject(node: JsonObject): Value {
  const entries = new Map<string, Value>();
  for (const member of node.members) {
    const key = normalise(member.key.value);
    const value = readUntyped(member.value);
    const earlier = entries.get(key);
    if (earlier !== undefined && !typesEqual(earlier.type, value.type)) {
      throw new ValueError(`the JSON key ${quote(key)} is repeated with a value of another type`);
    }
    entries.set(key, value);
  }
  return objectValue(entries);
}

function readTyped(node: JsonNode, type: Type): Value {
  if (node.kind === "null") return nullValue(type);
  if (type.kind === "dynamic") return readTagged(node);
  if (node.kind === "array") {
    const items = node.items.map((item, index) => readTyped(item, partType(type, index)));
    return convert(tupleValue(items), type);
  }
  if (node.kind !== "object") return convert(readUntyped(node), type);
  const entries = mapEntries(membersOf(node), (member, key) => readTyped(member, partType(type, key)));
  if (type.kind === "object") {
    for (const [name, attribute] of type.attributes) if (!entries.has(name)) entries.set(name, nullValue(attribute));
  }
  return convert(objectValue(entries), type);
}

function partType(type: Type, key: string | number): Type {
  if (isCollectionType(type)) return type.element;
  let part: Type | undefined;
  if (type.kind === "tuple" && typeof key === "number") part = type.elements[key];
  if (type.kind === "object" && typeof key === "string") part = type.attributes.get(key);
  if (part === undefined) throw new ValueError(`the JSON has a part that its type, ${describeType(type)}, does not`);
  return part;
}

function readTagged(node: JsonNode): Value {
  const members = node.kind === "object" ? membersOf(node) : undefined;
  const value = members?.get("value");
  const type = members?.get("type");
  if (value === undefined || type === undefined) throw new ValueError('a dynamic value needs a "value" and a "type"');
  return valueFromJson(value, typeFromJson(valueToData(readUntyped(type))));
}

function membersOf(node: JsonObject): Map<string, JsonNode> {
  return new Map(node.members.map(({ key, value }) => [normalise(key.value), value]));
}

/** As `jsonencode` writes it. Ignores marks, and throws a ValueError for an unknown or an infinity. */
export function valueToJson(value: Value): string {
  switch (value.kind) {
    case "unknown":
      throw new ValueError("an unknown value has no JSON form");
    case "null":
      return "null";
    case "bool":
      return String(value.value);
    case "string":
      return jsonString(value.value);
    case "number":
      if (value.value === Infinity || value.value === -Infinity) throw new ValueError("infinity has no JSON form");
      return formatNumber(value.value);
    case "list":
    case "set":
    case "tuple":
      return `[${value.items.map(valueToJson).join()}]`;
    case "map":
    case "object": {
      const members: string[] = [];
      value.entries.forEach((entry, key) => members.push(`${jsonString(key)}:${valueToJson(entry)}`));
      return `{${members.join()}}`;
    }
  }
}

function jsonString(text: string): string {
  return PLAIN.test(text) ? `"${text}"` : JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}
