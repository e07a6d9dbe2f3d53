import { compareNumbers, formatNumber, negate, toBigInt, toFraction, type Numeric } from "../values/number";
import type { Verb } from "./format-string";

/** The number 0.`digits` × 10^`point`. `digits` has no zero at either end, so it is empty for zero. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

const RADIXES: Readonly<Record<string, readonly [radix: number, prefix: string]>> = {
  b: [2, "0b"],
  o: [8, "0"],
  x: [16, "0x"],
  X: [16, "0x"],
};
const DEFAULT_PRECISION = 6;

/** For `%d`, `%b`, `%o`, `%x` and `%X`. */
export function formatInteger(value: Numeric, { letter, flags, width, precision }: Verb): string {
  const [radix, prefix] = RADIXES[letter] ?? [10, ""];
  if (value === 0 && precision === 0) return "";
  const size = magnitude(value);
  const digits = (typeof size === "number" ? size : toBigInt(size)).toString(radix).padStart(precision ?? 0, "0");
  // A whole number has no negative zero.
  const lead = signOf(value === 0 ? 0 : value, flags) + (flags.includes("#") ? prefix : "");
  const fillsWithZeros = flags.includes("0") && !flags.includes("-") && precision === undefined;
  const text = fillsWithZeros ? lead + digits.padStart(width - lead.length, "0") : align(lead + digits, flags, width);
  return letter === "X" ? text.toUpperCase() : text;
}

/** For `%e`, `%E`, `%f`, `%g` and `%G`. */
export function formatFloat(value: Numeric, { letter, flags, width, precision }: Verb): string {
  if (value === -Infinity) return align("-Inf", flags, width);
  if (value === Infinity) return align(flags.includes(" ") ? " Inf" : "+Inf", flags, width);
  const sign = signOf(value, flags);
  const digits = floatDigits(magnitude(value), letter.toLowerCase(), precision);
  const text = flags.includes("0")
    ? sign + digits.padStart(width - sign.length, "0")
    : align(sign + digits, flags, width);
  return letter === "E" || letter === "G" ? text.toUpperCase() : text;
}

/** As a plain `%g` prints it. */
export function formatGeneral(value: Numeric): string {
  return formatFloat(value, { letter: "g", flags: "", width: 0, precision: undefined, position: 1 });
}

function floatDigits(value: Numeric, letter: string, precision: number | undefined): string {
  if (letter === "g") {
    if (precision === undefined) return general(parseDecimal(formatNumber(value)), DEFAULT_PRECISION);
    const significant = Math.max(precision, 1);
    return general(round(exactDecimal(value), significant), significant);
  }
  const places = precision ?? DEFAULT_PRECISION;
  const exact = exactDecimal(value);
  return letter === "e"
    ? scientific(round(exact, places + 1), places)
    : fixed(round(exact, exact.point + places), places);
}

function general(decimal: Decimal, widest: number): string {
  const { digits, point } = decimal;
  return point < -3 || point > widest
    ? scientific(decimal, digits.length - 1)
    : fixed(decimal, Math.max(digits.length - point, 0));
}

function scientific({ digits, point }: Decimal, places: number): string {
  const exponent = digits === "" ? 0 : point - 1;
  const power = String(Math.abs(exponent)).padStart(2, "0");
  return `${fixed({ digits, point: 1 }, places)}e${exponent < 0 ? "-" : "+"}${power}`;
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  if (places === 0) return whole;
  const fraction = point < 0 ? "0".repeat(-point) + digits : digits.slice(point);
  return `${whole}.${fraction.slice(0, places).padEnd(places, "0")}`;
}

/** Keeps `count` significant digits; a tie goes to the even one. */
function round(decimal: Decimal, count: number): Decimal {
  const { digits, point } = decimal;
  if (count < 0 || count >= digits.length) return decimal;
  const kept = BigInt(digits.slice(0, count));
  const dropped = digits.slice(count);
  const rounded = dropped > "5" || (dropped === "5" && kept % 2n === 1n) ? kept + 1n : kept;
  return scaled(String(rounded), point - count);
}

/** Every digit of the binary value, whose denominator is a power of two. */
function exactDecimal(value: Numeric): Decimal {
  const { numerator, denominator } = toFraction(value);
  const places = denominator.toString(2).length - 1;
  return scaled(String(numerator * 5n ** BigInt(places)), -places);
}

function parseDecimal(text: string): Decimal {
  const [whole = "", fraction = ""] = text.split(".");
  return scaled(whole + fraction, -fraction.length);
}

/** The number `integer` × 10^`exponent`. */
function scaled(integer: string, exponent: number): Decimal {
  const start = integer.search(/[1-9]/);
  if (start < 0) return { digits: "", point: 0 };
  let end = integer.length;
  while (integer[end - 1] === "0") end--;
  return { digits: integer.slice(start, end), point: integer.length - start + exponent };
}

function isNegative(value: Numeric): boolean {
  return Object.is(value, -0) || compareNumbers(value, 0) < 0;
}

export function magnitude(value: Numeric): Numeric {
  return isNegative(value) ? negate(value) : value;
}

function signOf(value: Numeric, flags: string): string {
  if (isNegative(value)) return "-";
  if (flags.includes("+")) return "+";
  return flags.includes(" ") ? " " : "";
}

function align(text: string, flags: string, width: number): string {
  return flags.includes("-") ? text.padEnd(width) : text.padStart(width);
}
