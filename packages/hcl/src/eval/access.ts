import { ValueError } from "../diagnostics/failure";
import { convert } from "../values/convert";
import { CONVERSION } from "../values/inexact";
import { withMarks } from "../values/marking";
import { NO_MARKS, SECRET, UNORDERED, type Marks } from "../values/marks";
import { formatNumber, isInteger } from "../values/number";
import { joinOrigins } from "../values/origin";
import { quote } from "../values/quote";
import { dynamicType, isCollectionType, numberType, stringType, type Type } from "../values/type";
import { describeType } from "../values/type-text";
import { attributeOfUnknown, lengthBounds, marksWhileWaiting, outerMarks, unknownFrom } from "../values/unknown";
import { isMapping, isSequence, unknownValue, type Value } from "../values/value";

/** A failed attribute or index, which knows OpenTofu's summary for it. */
export class AccessError extends ValueError {
  readonly summary: string;

  constructor(summary: string, detail: string) {
    super(detail);
    this.summary = summary;
  }
}

const KEYS_LISTED = 8;

/** `value.name` */
export function getAttribute(value: Value, name: string): Value {
  const found = findByName(value, name);
  if (found !== undefined) return found;
  if (value.kind === "null") {
    throw new AccessError(
      "Attempt to get attribute from null value",
      `This value is null, so it has no ${quote(name)}. Test for null first, or use try.`,
    );
  }
  const { type } = value;
  if (type.kind === "map") throw new AccessError("Missing map element", missingKey(value, name, NO_MARKS));
  if (type.kind === "object") throw new AccessError("Unsupported attribute", missingKey(value, name, NO_MARKS));
  const isSequenceType = type.kind === "list" || type.kind === "set" || type.kind === "tuple";
  const advice = isSequenceType ? ` To read it from every element, write [*].${name}.` : "";
  throw new AccessError(
    "Unsupported attribute",
    `This value is of type ${describeType(type)}, which has no attributes.${advice}`,
  );
}

/** `value[key]` */
export function getIndex(value: Value, key: Value): Value {
  if (value.kind === "null") {
    throw new AccessError(
      "Attempt to index null value",
      "This value is null, so it has no elements. Test for null first, or use try.",
    );
  }
  if (key.kind === "null") throw invalidIndex("The key is null. Give a string or a number.");
  const kind = value.kind === "unknown" ? value.type.kind : value.kind;
  if (kind === "dynamic") return indexUndecided(value, key);
  if (key.type.kind === "dynamic") return unknownElement(value, key, dynamicType);
  if (kind === "list" || kind === "tuple") return indexByNumber(value, convertKey(key, numberType));
  if (kind === "map" || kind === "object") return indexByName(value, convertKey(key, stringType));
  if (kind === "set") throw invalidIndex("The elements of a set have no index. Use a for expression, or tolist first.");
  throw invalidIndex(`This value is of type ${kind}, which has no elements.`);
}

function invalidIndex(detail: string): AccessError {
  return new AccessError("Invalid index", detail);
}

function convertKey(key: Value, type: Type): Value {
  try {
    return convert(key, type);
  } catch (failure) {
    throw failure instanceof ValueError
      ? invalidIndex(`The key does not fit this collection: ${failure.message}.`)
      : failure;
  }
}

function findByName(value: Value, name: string): Value | undefined {
  if (isMapping(value)) {
    const entry = value.entries.get(name);
    return entry && withMarks(entry, value.marks);
  }
  if (value.kind !== "unknown") return undefined;
  const { type } = value;
  if (type.kind === "dynamic") return attributeOfUnknown(value, name);
  const part = type.kind === "object" ? type.attributes.get(name) : undefined;
  return type.kind === "map" ? unknownFrom(type.element, [value]) : part && unknownFrom(part, [value]);
}

function indexUndecided(value: Value, key: Value): Value {
  if (value.kind !== "unknown" || key.kind !== "string" || value.refinements.attributes === undefined) {
    return unknownElement(value, key, dynamicType);
  }
  const found = attributeOfUnknown(value, key.value);
  // The name of a missing attribute goes into its origin, where a secret must not.
  const isNamedBySecret = (key.marks & SECRET) !== 0 && !value.refinements.attributes.has(key.value);
  return withMarks(isNamedBySecret ? unknownValue(dynamicType, value.origin) : found, key.marks | value.marks);
}

function indexByName(value: Value, key: Value): Value {
  if (key.kind !== "string" || value.kind === "unknown") return unknownElement(value, key);
  const found = findByName(value, key.value);
  if (found === undefined) throw invalidIndex(missingKey(value, key.value, key.marks));
  // OpenTofu keeps the marks of a map's key, but drops those of an object's.
  return withMarks(found, value.kind === "object" ? key.marks & ~SECRET : key.marks);
}

function indexByNumber(value: Value, key: Value): Value {
  if (key.kind !== "number" || (value.kind === "unknown" && value.type.kind === "list")) {
    return unknownElement(value, key);
  }
  const index = typeof key.value === "number" ? key.value : -1;
  if (isSequence(value)) {
    const item = value.items[index];
    // A set has no indexes, so a sequence that may be one is taken for a list here.
    if (item !== undefined && (value.marks & UNORDERED) === 0) return withMarks(item, value.marks | key.marks);
    if (item !== undefined) return withMarks(unknownValue(dynamicType, CONVERSION), value.deepMarks | key.marks);
  } else if (value.type.kind === "tuple") {
    const element = value.type.elements[index];
    if (element !== undefined) return unknownFrom(element, [value, key]);
  }
  if (((value.marks | key.marks) & SECRET) !== 0) throw invalidIndex("This collection has no element at that index.");
  if (!isInteger(key.value)) throw invalidIndex("An index must be a whole number.");
  const { maxLength } = lengthBounds(value);
  const range = maxLength === 0 ? "it is empty" : `its indexes run from 0 to ${maxLength - 1}`;
  throw invalidIndex(`This collection has no element ${formatNumber(key.value)}: ${range}.`);
}

function unknownElement(value: Value, key: Value, type = elementType(value)): Value {
  const origin = joinOrigins(value.origin, key.origin);
  return withMarks(unknownValue(type, origin), outerMarks(value) | marksWhileWaiting(key, origin));
}

function elementType(value: Value): Type {
  if (value.kind === "tuple" || value.kind === "object") return dynamicType;
  return isCollectionType(value.type) ? value.type.element : dynamicType;
}

function missingKey(value: Value, key: string, keyMarks: Marks): string {
  const noun = value.kind === "map" ? "This map has no key" : "This object has no attribute";
  if (((value.marks | keyMarks) & SECRET) !== 0) return `${noun} of that name.`;
  if (!isMapping(value)) return `${noun} ${quote(key)}.`;
  const listed: string[] = [];
  for (const name of value.entries.keys()) if (listed.push(quote(name)) === KEYS_LISTED) break;
  const more = value.entries.size - listed.length;
  return `${noun} ${quote(key)}. It ${listed.length === 0 ? "is empty" : `has ${listed.join(", ")}`}${more > 0 ? ` and ${more} more` : ""}.`;
}
