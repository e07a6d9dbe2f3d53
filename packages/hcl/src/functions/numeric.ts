import { ValueError } from "../diagnostics/failure";
import { calculate } from "../values/arithmetic";
import { bitLength, FULL_PRECISION } from "../values/big-float";
import { convert } from "../values/convert";
import { NO_MARKS } from "../values/marks";
import {
  ceil,
  compareNumbers,
  DOUBLE_PRECISION,
  floor,
  fromBigInt,
  fromDouble,
  toDouble,
  type Numeric,
} from "../values/number";
import { dynamicType, listType, numberType } from "../values/type";
import { COUNT_PRECISION, countValue, isSequence, listValue, NumberValue, type Value } from "../values/value";
import { blaming, onceTyped, unknownResult, wholeNumber, wrongKind } from "./arguments";
import { defineFunction, parameter, type HclFunction, type Parameter } from "./define";
import { magnitude } from "./format-number";
import { logarithm, power } from "./power";

const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** So many digits of any base fit in a double. */
const DIGITS_IN_DOUBLE = 8;
const LONGEST_RANGE = 1024;
const ZERO = new NumberValue(0, NO_MARKS, DOUBLE_PRECISION);

/** A number that arrives as a value, for a function whose result takes its precision. */
function withPrecision(name: string): Parameter<typeof numberType, object> {
  return parameter(name, numberType, {});
}

function numberFunction(description: string, run: (value: Numeric) => Numeric): HclFunction {
  return defineFunction({
    description,
    parameters: [withPrecision("number")],
    returns: numberType,
    run: ({ value, precision }) => new NumberValue(run(value), NO_MARKS, precision),
  });
}

function extreme(description: string, direction: 1 | -1): HclFunction {
  return defineFunction({
    description,
    parameters: [],
    variadic: withPrecision("numbers"),
    returns: numberType,
    run: (numbers) => {
      if (numbers.length === 0) throw new ValueError("at least one number is required");
      return numbers.reduce((best, number) =>
        compareNumbers(number.value, best.value) * direction > 0 ? number : best,
      );
    },
  });
}

function inDoubles(
  description: string,
  names: [string, string],
  compute: (a: number, b: number) => number,
): HclFunction {
  return defineFunction({
    description,
    parameters: [parameter(names[0], numberType), parameter(names[1], numberType)],
    returns: numberType,
    run: (first, second) => {
      const result = compute(doubleArgument(first), doubleArgument(second));
      if (Number.isNaN(result)) throw new ValueError("the result is not a real number");
      return new NumberValue(fromDouble(result), NO_MARKS, DOUBLE_PRECISION);
    },
  });
}

function doubleArgument(value: Numeric): number {
  const double = toDouble(value);
  if (!Number.isFinite(double) && double !== value) throw new ValueError("the number is too large");
  return double;
}

function parseShortDigits(digits: string, base: number): number {
  let result = 0;
  for (const digit of digits) {
    // Capitals are digits of their own only once the small letters have run out.
    const value = DIGITS.indexOf(base <= 36 && digit <= "Z" ? digit.toLowerCase() : digit);
    if (value < 0 || value >= base) throw new ValueError("the string has a character that is no digit of this base", 0);
    result = result * base + value;
  }
  return result;
}

// By halves, since taking one digit at a time is quadratic.
function parseDigits(digits: string, base: number): bigint {
  if (digits.length <= DIGITS_IN_DOUBLE) return BigInt(parseShortDigits(digits, base));
  const half = digits.length >> 1;
  return (
    parseDigits(digits.slice(0, -half), base) * BigInt(base) ** BigInt(half) + parseDigits(digits.slice(-half), base)
  );
}

const parseint = defineFunction({
  description: "Reads a string as a whole number in a base from 2 to 62.",
  parameters: [parameter("text", dynamicType), parameter("base", numberType)],
  returns: onceTyped(([text]) => {
    if (text !== undefined && text.type.kind !== "string") throw wrongKind("a string", text, 0);
    return numberType;
  }),
  run: (text, baseArgument, context) => {
    if (text.kind !== "string") throw wrongKind("a string", text, 0);
    const base = wholeNumber(baseArgument, 1);
    if (base < 2 || base > DIGITS.length) throw new ValueError(`the base must be from 2 to ${DIGITS.length}`, 1);
    const digits = text.value.replace(/^[+-]/, "");
    if (digits === "") throw new ValueError("the string has no digits", 0);
    context.spend(digits.length * DIGITS_IN_DOUBLE);
    const size = parseDigits(digits, base);
    const value = fromBigInt(text.value.startsWith("-") ? -size : size);
    return new NumberValue(value, NO_MARKS, Math.min(Math.max(bitLength(size), COUNT_PRECISION), FULL_PRECISION));
  },
});

function addend(item: Value): NumberValue {
  const number = convert(item, numberType);
  if (number.kind !== "number") throw new ValueError("the collection must not hold a null", 0);
  return number;
}

const sum = defineFunction({
  description: "Adds up the numbers of a list or set.",
  parameters: [parameter("numbers", dynamicType, { unknown: "inside" })],
  returns: onceTyped(() => numberType),
  run: (numbers) => {
    if (!isSequence(numbers)) throw wrongKind("a list, set or tuple", numbers, 0);
    if (numbers.items.length === 0) throw new ValueError("the collection is empty; put a 0 in it with concat()", 0);
    if (!numbers.whollyKnown) return unknownResult(numberType, [numbers]);
    return numbers.items
      .map((item) => blaming(0, () => addend(item)))
      .reduce((total, number) => calculate("+", total, number));
  },
});

const range = defineFunction({
  description: "Lists the numbers from a start (0) up to but not including a limit, a step (1 or -1) apart.",
  parameters: [],
  variadic: withPrecision("bounds"),
  returns: listType(numberType),
  run: (bounds, context) => {
    const [start, limit, givenStep] = bounds.length === 1 ? [ZERO, ...bounds] : bounds;
    if (start === undefined || limit === undefined || bounds.length > 3) {
      throw new ValueError("one, two or three arguments are required");
    }
    const step = givenStep ?? countValue(compareNumbers(limit.value, start.value) < 0 ? -1 : 1);
    const direction = compareNumbers(step.value, 0) < 0 ? -1 : 1;
    if (compareNumbers(limit.value, start.value) * direction < 0)
      throw new ValueError("the step leads away from the limit", 1);
    const items: Value[] = [];
    for (let next = start; compareNumbers(limit.value, next.value) * direction > 0; next = calculate("+", next, step)) {
      if (items.length === LONGEST_RANGE) throw new ValueError(`a range can hold at most ${LONGEST_RANGE} numbers`);
      items.push(next);
    }
    context.spend(items.length);
    return listValue(numberType, items);
  },
});

const signum = defineFunction({
  description: "Gives -1, 0 or 1: the sign of a whole number.",
  parameters: [parameter("number", numberType)],
  returns: numberType,
  run: (value) => countValue(compareNumbers(wholeNumber(value), 0)),
});

export const numericFunctions: Readonly<Record<string, HclFunction>> = {
  abs: numberFunction("Drops the sign of a number.", magnitude),
  ceil: numberFunction("Rounds up to a whole number.", ceil),
  floor: numberFunction("Rounds down to a whole number.", floor),
  log: inDoubles("Gives the logarithm of a number.", ["number", "base"], (x, base) => logarithm(x) / logarithm(base)),
  max: extreme("Gives the largest of some numbers.", 1),
  min: extreme("Gives the smallest of some numbers.", -1),
  parseint,
  pow: inDoubles("Raises a number to a power.", ["number", "power"], power),
  range,
  signum,
  sum,
};
