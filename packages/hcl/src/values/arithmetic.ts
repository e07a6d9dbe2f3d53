import { FULL_PRECISION } from "./big-float";
import { equals } from "./equality";
import { withMarks } from "./marking";
import { INEXACT } from "./marks";
import {
  add,
  bitsNeeded,
  compareNumbers,
  divide,
  modulo,
  multiply,
  numbersEqual,
  subtract,
  toPrecision,
} from "./number";
import { boolType } from "./type";
import { numberBounds, unknownFrom } from "./unknown";
import { boolValue, NOT_NULL, NumberValue, type Value } from "./value";

const ARITHMETIC = { "+": add, "-": subtract, "*": multiply, "/": divide, "%": modulo };

type ArithmeticOperator = keyof typeof ARITHMETIC;
type ComparisonOperator = "<" | "<=" | ">" | ">=";

export function isArithmetic(operator: ArithmeticOperator | ComparisonOperator): operator is ArithmeticOperator {
  return operator !== "<" && operator !== "<=" && operator !== ">" && operator !== ">=";
}

export function calculate(operator: ArithmeticOperator, left: NumberValue, right: NumberValue): NumberValue {
  const exact = ARITHMETIC[operator](left.value, right.value, left.precision);
  const marks = (left.marks | right.marks) & ~INEXACT;
  // A remainder has its dividend's precision, and a product grows to hold all its bits.
  const inherited = operator === "%" ? left.precision : Math.max(left.precision, right.precision);
  if (inherited === FULL_PRECISION) return new NumberValue(exact, marks);
  const precision = operator === "*" ? Math.max(inherited, bitsNeeded(exact)) : inherited;
  return new NumberValue(toPrecision(exact, precision), marks, precision);
}

/** The operands are numbers, or unknown numbers whose bounds may settle the answer. */
export function compare(operator: ComparisonOperator, left: Value, right: Value): Value {
  const orEqual = operator === "<=" || operator === ">=";
  const answer = operator === "<" || operator === "<=" ? isBelow(left, right, orEqual) : isBelow(right, left, orEqual);
  if (answer === undefined) return unknownFrom(boolType, [left, right], NOT_NULL);
  return withMarks(boolValue(answer), left.marks | right.marks);
}

function isBelow(low: Value, high: Value, orEqual: boolean): boolean | undefined {
  if (low.kind === "number" && high.kind === "number") {
    return compareNumbers(low.value, high.value) < 0 || (orEqual && numbersEqual(low.value, high.value));
  }
  const [a, b] = [numberBounds(low), numberBounds(high)];
  if (compareNumbers(a.greatest, b.least) < 0) return true;
  if (compareNumbers(a.least, b.greatest) <= 0) return undefined;
  return orEqual && equals(low, high).kind === "unknown" ? undefined : false;
}
