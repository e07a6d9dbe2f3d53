import { withMarks } from "../values/marking";
import { fromBigInt } from "../values/number";
import { dynamicType, numberType } from "../values/type";
import { lengthBounds } from "../values/unknown";
import { countValue, type SequenceValue, type Value } from "../values/value";
import { LARGEST_INT64, typeKind, unknownResult, wrongKind } from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";
import { countGraphemes } from "./graphemes";

/** Unknown members of a set may turn out to equal other members. */
export function hasKnownLength(sequence: SequenceValue): boolean {
  return sequence.kind !== "set" || sequence.whollyKnown || sequence.items.length === 1;
}

function lengthOf(value: Value): Value {
  if (value.kind === "string") return countValue(countGraphemes(value.value));
  const kind = typeKind(value);
  if (kind === "number" || kind === "bool") throw wrongKind("a string or a collection", value);
  if (kind === "dynamic") return unknownResult(numberType, [value]);
  if (value.kind === "unknown" && kind === "string") {
    const lower = { value: countGraphemes(value.refinements.prefix ?? ""), inclusive: true };
    return unknownResult(numberType, [value], { notNull: true, lower });
  }
  const { minLength, maxLength } = lengthBounds(value);
  if (minLength === maxLength) return countValue(minLength);
  const lower = { value: minLength, inclusive: true };
  const upper = { value: maxLength === Infinity ? fromBigInt(LARGEST_INT64) : maxLength, inclusive: true };
  return unknownResult(numberType, [value], { notNull: true, lower, upper });
}

const length = defineFunction({
  description: "Counts the characters of a string, or the elements of a collection.",
  parameters: [parameter("value", dynamicType, { unknown: "anywhere", marks: true })],
  returns: numberType,
  run: (value) => withMarks(lengthOf(value), value.marks),
});

export const lengthFunctions: Readonly<Record<string, HclFunction>> = { length };
