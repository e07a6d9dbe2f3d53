import { withForm } from "./marking";
import { INEXACT, MAY_BE_RESHAPED, MAY_BE_RETYPED, MAY_BE_SET, MAY_BE_SORTED, NO_MARKS, UNORDERED } from "./marks";
import { compareNumbers } from "./number";
import { formatNumber, parseNumber } from "./number-text";
import type { Origin } from "./origin";
import { mapParts } from "./parts";
import { compareText } from "./text";
import { boolValue, isMapping, isSequence, numberValue, type Value } from "./value";

// With no schema, tfwalk knows the content of an argument or a stored attribute, but not the type that its provider
// gives it. Such a value is inexact: it is kept as it is, with marks that say which other forms it may have.

export const CONVERSION: Origin = {
  subject: "a value that is read back from a resource",
  reason: "may have another type or order once its provider has converted it",
  offline: true,
};

export function isInexact(value: Value): boolean {
  return (value.deepMarks & INEXACT) !== 0;
}

/** For a value that will be converted to a type that is not known. */
export function beforeConversion(value: Value): Value {
  if (value.size < WORTH_REMEMBERING) return withEveryForm(value);
  const known = remembered.get(value) ?? withEveryForm(value);
  remembered.set(value, known);
  return known;
}

// Many instances are often given one large collection.
const remembered = new WeakMap<Value, Value>();
const WORTH_REMEMBERING = 128;

function withEveryForm(value: Value): Value {
  if (value.kind === "unknown" || value.kind === "null") return value;
  if (value.kind === "set") return withForm(value, MAY_BE_RESHAPED);
  if (isMapping(value)) return withForm(mapParts(value, beforeConversion), MAY_BE_RESHAPED);
  if (!isSequence(value))
    return retyped(value) === value && value.kind === "string" ? value : withForm(value, MAY_BE_RETYPED);
  const sorting = isInSetOrder(value.items) && isInSetOrder(value.items, true) ? NO_MARKS : MAY_BE_SORTED;
  return withForm(mapParts(value, beforeConversion), MAY_BE_RESHAPED | MAY_BE_SET | sorting);
}

/** For a value from JSON, which keeps the type of each leaf and the order of each sequence, and nothing more. */
export function withoutCollectionTypes(value: Value): Value {
  if (!isSequence(value) && !isMapping(value)) return value;
  const mayBeSet = isSequence(value) && (value.items.some(({ depth }) => depth > 0) || isInSetOrder(value.items));
  return withForm(mapParts(value, withoutCollectionTypes), MAY_BE_RESHAPED | (mayBeSet ? MAY_BE_SET : NO_MARKS));
}

/** Whether a loop over it may meet its elements in another order. */
export function hasUncertainOrder(value: Value): boolean {
  return (value.marks & (MAY_BE_SORTED | UNORDERED)) !== 0;
}

/** Whether it has equal elements, of which a set would keep one. */
export function hasUncertainLength(value: Value): boolean {
  if ((value.marks & MAY_BE_SORTED) === 0 || !isSequence(value)) return false;
  return !value.whollyKnown || new Set(value.items.map(contentKey)).size < value.items.length;
}

/** The number or bool that a string spells. Any other value comes back as it is. */
export function retyped(value: Value): Value {
  if (value.kind !== "string") return value;
  if (value.value === "true" || value.value === "false") return boolValue(value.value === "true");
  const number = /^-?\d{1,30}(\.\d{1,30})?$/.test(value.value) ? parseNumber(value.value) : undefined;
  // Text such as "007" or "8.0" is written that way because it is not a number.
  return number === undefined || formatNumber(number) !== value.value ? value : numberValue(number);
}

/** Text that two values share where conversions alone could turn one into the other. It must never be shown. */
export function contentKey(value: Value): string {
  if (isSequence(value)) return `[${[...new Set(value.items.map(contentKey))].sort().join()}]`;
  if (isMapping(value)) return `{${Array.from(value.entries, ([key, part]) => key + contentKey(part)).join()}}`;
  if (value.kind === "unknown") return `?${value.origin?.subject ?? ""}`;
  return value.kind === "null" ? "null" : JSON.stringify(leafText(value));
}

export function leafText(value: Extract<Value, { kind: "string" | "number" | "bool" }>): string {
  return value.kind === "number" ? formatNumber(value.value) : String(value.value);
}

/** With `retype`, in the order that the elements would have as the other type that they spell. */
function isInSetOrder(items: readonly Value[], retype = false): boolean {
  return items.every((item, at) => {
    const previous = items[at - 1];
    return previous === undefined || isBefore(previous, item, retype);
  });
}

function isBefore(left: Value, right: Value, retype: boolean): boolean {
  if (!("value" in left && "value" in right)) return false;
  const [a, b] = retype ? [retyped(left), retyped(right)] : [left, right];
  const asNumbers = a.kind === "number" && b.kind === "number" && !(retype && left.kind === "number");
  return (asNumbers ? compareNumbers(a.value, b.value) : compareText(leafText(left), leafText(right))) < 0;
}
