import { ValueError } from "../diagnostics/failure";
import { BigFloat, bitLength, FULL_PRECISION, rounded, roundedQuotient } from "./big-float";
import { formatNumber } from "./number-text";

export { formatNumber, parseNumber } from "./number-text";

/** A JS number is a safe integer (-0 too) or infinite. Every other number is a BigFloat. */
export type Numeric = number | BigFloat;

export const DOUBLE_PRECISION = 53;

function partsOf(number: Numeric): Pick<BigFloat, "mantissa" | "exponent"> {
  if (typeof number !== "number") return number;
  if (!Number.isFinite(number)) throw new ValueError("the number is infinite");
  return { mantissa: BigInt(number), exponent: 0 };
}

function isInfinite(number: Numeric): boolean {
  return number === Infinity || number === -Infinity;
}

/** Stands in for a number where only its sign counts: beside a zero or an infinity. */
function signOrSelf(number: Numeric): number {
  if (typeof number === "number") return number;
  return number.mantissa < 0n ? -1 : 1;
}

function defined(result: number, what: string): number {
  if (Number.isNaN(result)) throw new ValueError(`${what} has no answer`);
  return result;
}

/** Both mantissas at the smaller exponent. */
function aligned(left: Numeric, right: Numeric): [left: bigint, right: bigint, exponent: number] {
  const a = partsOf(left);
  const b = partsOf(right);
  const exponent = Math.min(a.exponent, b.exponent);
  return [a.mantissa << BigInt(a.exponent - exponent), b.mantissa << BigInt(b.exponent - exponent), exponent];
}

export function add(left: Numeric, right: Numeric): Numeric {
  if (typeof left === "number" && typeof right === "number" && Number.isSafeInteger(left + right)) return left + right;
  if (isInfinite(left) || isInfinite(right)) {
    return defined(signOrSelf(left) + signOrSelf(right), "infinity less infinity");
  }
  const [a, b, exponent] = aligned(left, right);
  return rounded(a + b, exponent);
}

export function subtract(left: Numeric, right: Numeric): Numeric {
  return add(left, negate(right));
}

export function multiply(left: Numeric, right: Numeric): Numeric {
  if (typeof left === "number" && typeof right === "number" && Number.isSafeInteger(left * right)) return left * right;
  if (left === 0 || right === 0 || isInfinite(left) || isInfinite(right)) {
    return defined(signOrSelf(left) * signOrSelf(right), "zero times infinity");
  }
  const a = partsOf(left);
  const b = partsOf(right);
  return rounded(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

export function divide(left: Numeric, right: Numeric): Numeric {
  if (left === 0 || right === 0 || isInfinite(left) || isInfinite(right)) {
    return defined(signOrSelf(left) / signOrSelf(right), "dividing zero by zero, or infinity by infinity,");
  }
  if (typeof left === "number" && typeof right === "number" && left % right === 0) return left / right;
  const a = partsOf(left);
  const b = partsOf(right);
  return roundedQuotient(a.mantissa, b.mantissa, a.exponent - b.exponent);
}

/** Takes the dividend's sign. Each step rounds, as in OpenTofu, so this is not always the exact remainder. */
export function modulo(left: Numeric, right: Numeric, precision = FULL_PRECISION): Numeric {
  if (right === 0) return left;
  if (isInfinite(left) || isInfinite(right)) throw new ValueError("a remainder needs finite numbers");
  // Adding 0 turns the -0 of `-4 % 2` into 0.
  if (typeof left === "number" && typeof right === "number") return (left % right) + 0;
  return subtract(left, toPrecision(multiply(right, truncate(divide(left, right))), precision));
}

export function negate(number: Numeric): Numeric {
  return typeof number === "number" ? -number : new BigFloat(-number.mantissa, number.exponent, number.precision);
}

export function floor(number: Numeric): Numeric {
  if (typeof number === "number") return number + 0;
  return number.exponent >= 0 ? number : rounded(number.mantissa >> BigInt(-number.exponent), 0, number.precision);
}

export function ceil(number: Numeric): Numeric {
  const result = negate(floor(negate(number)));
  return result === 0 ? 0 : result;
}

function truncate(number: Numeric): Numeric {
  return signOrSelf(number) < 0 ? ceil(number) : floor(number);
}

/** -1, 0 or 1. */
export function compareNumbers(left: Numeric, right: Numeric): number {
  if (typeof left === "number" && typeof right === "number") return order(left, right);
  if (isInfinite(left) || isInfinite(right)) return order(signOrSelf(left), signOrSelf(right));
  const [a, b] = aligned(left, right);
  return order(a, b);
}

function order<T extends number | bigint>(left: T, right: T): number {
  if (left === right) return 0;
  return left < right ? -1 : 1;
}

/** Fractions of different precisions are equal when they print the same, so `pow(0.1, 1) == 0.1`. */
export function numbersEqual(left: Numeric, right: Numeric): boolean {
  if (typeof left === "number" || typeof right === "number") return left === right;
  if (left.precision !== right.precision && !isInteger(left)) return formatNumber(left) === formatNumber(right);
  return left.exponent === right.exponent && left.mantissa === right.mantissa;
}

export function isInteger(number: Numeric): boolean {
  return typeof number === "number" ? Number.isFinite(number) : number.exponent >= 0;
}

export function toPrecision(number: Numeric, precision: number): Numeric {
  return typeof number === "number" ? number : rounded(number.mantissa, number.exponent, precision);
}

/** The bits that it takes to hold the number exactly; 0 for one that every precision holds. */
export function bitsNeeded(number: Numeric): number {
  return typeof number === "number" ? 0 : bitLength(number.mantissa);
}

export function toDouble(number: Numeric): number {
  const near = toPrecision(number, DOUBLE_PRECISION);
  if (typeof near === "number") return near;
  // In two steps, since the whole power of two may be out of range when the result is not.
  const half = Math.trunc(near.exponent / 2);
  return Number(near.mantissa) * 2 ** half * 2 ** (near.exponent - half);
}

/** The exact value of the double, which prints with a double's digits. */
export function fromDouble(double: number): Numeric {
  if (Number.isNaN(double)) throw new ValueError("the result is not a number");
  if (Number.isSafeInteger(double) || !Number.isFinite(double)) return double;
  let scaled = double;
  let exponent = 0;
  for (; !Number.isInteger(scaled); exponent -= 32) scaled *= 2 ** 32;
  return rounded(BigInt(scaled), exponent, DOUBLE_PRECISION);
}

/** Drops the fraction. */
export function toBigInt(number: Numeric): bigint {
  const { numerator, denominator } = toFraction(number);
  return numerator / denominator;
}

export function fromBigInt(integer: bigint): Numeric {
  return rounded(integer, 0);
}

/** In lowest terms; the denominator is a power of two. */
export function toFraction(number: Numeric): { numerator: bigint; denominator: bigint } {
  const { mantissa, exponent } = partsOf(number);
  return { numerator: mantissa << BigInt(Math.max(exponent, 0)), denominator: 1n << BigInt(Math.max(-exponent, 0)) };
}
