import { withMarks } from "./marking";
import { compareNumbers, formatNumber, isInteger, numbersEqual, toBigInt } from "./number";
import { joinOrigins } from "./origin";
import { boolType, isCollectionType } from "./type";
import { typesEqual, typesMayMatch } from "./type-compare";
import { measureType } from "./type-measure";
import { formatType } from "./type-text";
import { isNotNull, lengthBounds, numberBounds } from "./unknown";
import { boolValue, isMapping, isSequence, NOT_NULL, unknownValue, type UnknownValue, type Value } from "./value";

export { typesEqual } from "./type-compare";

/** The `==` operator. It never converts, and its answer is unknown if the unknown parts could change it. */
export function equals(left: Value, right: Value): Value {
  const answer = decide(left, right);
  const result =
    answer === undefined ? unknownValue(boolType, joinOrigins(left.origin, right.origin), NOT_NULL) : boolValue(answer);
  return withMarks(result, left.deepMarks | right.deepMarks);
}

function decide(left: Value, right: Value): boolean | undefined {
  if (left.kind === "unknown") return right.kind === "unknown" || mayBecome(left, right) ? undefined : false;
  if (right.kind === "unknown") return mayBecome(right, left) ? undefined : false;
  if (left.kind === "null" || right.kind === "null") return left.kind === right.kind;
  if (left.whollyKnown && right.whollyKnown) return identical(left, right);
  if (!typesMayMatch(left.type, right.type)) return false;
  if (hasUndecidedType(left) || hasUndecidedType(right) || left.kind === "set") return undefined;
  return typesEqual(left.type, right.type) && decideParts(left, right);
}

function decideParts(left: Value, right: Value): boolean | undefined {
  if (isSequence(left) && isSequence(right) && left.items.length === right.items.length) {
    for (const [index, item] of left.items.entries()) {
      const answer = decide(item, right.items[index] ?? item);
      if (answer !== true) return answer;
    }
    return true;
  }
  if (!isMapping(left) || !isMapping(right) || left.entries.size !== right.entries.size) return false;
  const answers = [...left.entries].map(([key, entry]) => {
    const other = right.entries.get(key);
    return other !== undefined && decide(entry, other);
  });
  return answers.includes(false) ? false : undefined;
}

function hasUndecidedType(value: Value): boolean {
  if (value.whollyKnown) return false;
  if (isSequence(value)) return value.items.some(hasUndecidedType);
  if (isMapping(value)) return [...value.entries.values()].some(hasUndecidedType);
  return measureType(value.type).hasDynamic;
}

function mayBecome(unknown: UnknownValue, known: Value): boolean {
  if (known.kind === "null") return !isNotNull(unknown);
  if (!typesMayMatch(unknown.type, known.type)) return false;
  if (known.kind === "string") return known.value.startsWith(unknown.refinements.prefix ?? "");
  if (known.kind === "number") {
    const { least, greatest } = numberBounds(unknown);
    return compareNumbers(least, known.value) <= 0 && compareNumbers(known.value, greatest) <= 0;
  }
  if (!isCollectionType(unknown.type)) return true;
  const possible = lengthBounds(unknown);
  const actual = lengthBounds(known);
  return actual.maxLength >= possible.minLength && actual.minLength <= possible.maxLength;
}

/** Whether they have the same type and the same parts. Marks make no difference; unknowns of one type are alike. */
export function identical(left: Value, right: Value): boolean {
  if (left === right) return true;
  switch (left.kind) {
    case "string":
    case "bool":
      return right.kind === left.kind && left.value === right.value;
    case "number":
      return right.kind === "number" && numbersEqual(left.value, right.value);
    case "null":
    case "unknown":
      return right.kind === left.kind && typesEqual(left.type, right.type);
    case "list":
    case "set":
    case "tuple":
      if (right.kind !== left.kind || left.items.length !== right.items.length) return false;
      if (left.items.length === 0) return typesEqual(left.type, right.type);
      return left.items.every((item, index) => identical(item, right.items[index] ?? item));
    case "map":
    case "object":
      if (right.kind !== left.kind || left.entries.size !== right.entries.size) return false;
      for (const [key, entry] of left.entries) {
        const other = right.entries.get(key);
        if (other === undefined || !identical(entry, other)) return false;
      }
      return left.entries.size > 0 || typesEqual(left.type, right.type);
  }
}

/** Text that two values share exactly when they are `identical`. It holds secrets, so it must never be shown. */
export function valueKey(value: Value): string {
  switch (value.kind) {
    case "string":
      return `"${value.value.length}:${value.value}`;
    case "number":
      if (typeof value.value === "number") return String(value.value);
      return isInteger(value.value) ? String(toBigInt(value.value)) : formatNumber(value.value);
    case "bool":
      return String(value.value);
    case "null":
    case "unknown":
      return `${value.kind} ${formatType(value.type)}`;
    case "list":
    case "set":
    case "tuple":
      return value.items.length === 0 ? formatType(value.type) : `${value.kind}[${value.items.map(valueKey).join()}]`;
    case "map":
    case "object": {
      const entries = [...value.entries].map(([key, entry]) => `${key.length}:${key}${valueKey(entry)}`);
      return entries.length === 0 ? formatType(value.type) : `${value.kind}{${entries.join()}}`;
    }
  }
}
