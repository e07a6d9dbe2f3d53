import { identical } from "./identical";
import { contentKey, CONVERSION, hasUncertainOrder, isInexact, leafText } from "./inexact";
import { withMarks } from "./marking";
import { MAY_BE_RESHAPED, MAY_BE_RETYPED } from "./marks";
import { compareNumbers } from "./number";
import { joinOrigins } from "./origin";
import { boolType, isCollectionType } from "./type";
import { typesEqual, typesMayMatch } from "./type-compare";
import { measureType } from "./type-measure";
import { isNotNull, lengthBounds, numberBounds } from "./unknown";
import { boolValue, isMapping, isSequence, NOT_NULL, unknownValue, type UnknownValue, type Value } from "./value";

export { identical, valueKey } from "./identical";
export { typesEqual } from "./type-compare";

/** The `==` operator. It never converts, and its answer is unknown if the unknown parts could change it. */
export function equals(left: Value, right: Value): Value {
  const isExact = (!isInexact(left) && !isInexact(right)) || left.kind === "null" || right.kind === "null";
  const answer = isExact ? decide(left, right) : mayBeEqual(left, right) ? undefined : false;
  const origin = joinOrigins(left.origin, right.origin) ?? (isExact ? undefined : CONVERSION);
  const result = answer === undefined ? unknownValue(boolType, origin, NOT_NULL) : boolValue(answer);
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

/** Whether some form of the one equals some form of the other. An unknown part may equal anything. */
export function mayBeEqual(left: Value, right: Value): boolean {
  if (left.kind === "unknown" || right.kind === "unknown") return true;
  if (left.kind === "null" || right.kind === "null") return left.kind === right.kind;
  const form = left.marks | right.marks;
  if ("value" in left && "value" in right) {
    return (form & MAY_BE_RETYPED) === 0 ? identical(left, right) : leafText(left) === leafText(right);
  }
  if (left.kind !== right.kind && (form & MAY_BE_RESHAPED) === 0) return false;
  if (isMapping(left) && isMapping(right)) {
    const matches = ([key, part]: [string, Value]): boolean => {
      const other = right.entries.get(key);
      return other !== undefined && mayBeEqual(part, other);
    };
    return left.entries.size === right.entries.size && [...left.entries].every(matches);
  }
  if (!isSequence(left) || !isSequence(right)) return false;
  if (hasUncertainOrder(left) || hasUncertainOrder(right) || left.kind === "set" || right.kind === "set") {
    return !left.whollyKnown || !right.whollyKnown || contentKey(left) === contentKey(right);
  }
  const { items } = right;
  return left.items.length === items.length && left.items.every((item, at) => mayBeEqual(item, items[at] ?? item));
}
