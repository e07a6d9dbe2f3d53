import {
  bitLength,
  magnitude,
  MAX_DECIMAL_EXPONENT,
  numberOutOfRange,
  rounded,
  roundedQuotient,
  type BigFloat,
} from "./big-float";

const SMALL_INTEGER = /^[+-]?\d{1,15}$/;
const DECIMAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:([eEpP])([+-]?\d+))?$/;
const INFINITY = /^[+-]?[Ii]nf$/;
/** Far more than 512 bits can tell apart. Later digits matter only in whether any is not zero. */
const SIGNIFICANT_DIGITS = 1000;

/** Undefined if the text is not a number. Throws a Refusal if the number is out of range. */
export function parseNumber(text: string): number | BigFloat | undefined {
  if (SMALL_INTEGER.test(text)) return Number(text);
  if (INFINITY.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const [, sign = "", whole = "", fraction = "", marker = "e", power = "0"] = DECIMAL.exec(text) ?? [];
  if (whole === "" && fraction === "") return undefined;
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return sign === "-" ? -0 : 0;
  const [tens, twos] = marker.toLowerCase() === "e" ? [Number(power), 0] : [0, Number(power)];
  return fromDigits(sign, digits, tens - fraction.length, twos);
}

function fromDigits(sign: string, digits: string, tens: number, twos: number): number | BigFloat {
  if (Math.abs(digits.length - 1 + tens) > MAX_DECIMAL_EXPONENT) throw numberOutOfRange();
  const kept = digits.slice(0, SIGNIFICANT_DIGITS) + (/[1-9]/.test(digits.slice(SIGNIFICANT_DIGITS)) ? "1" : "");
  const scale = tens + digits.length - kept.length;
  const integer = BigInt(sign + kept);
  const fives = 5n ** BigInt(Math.abs(scale));
  return scale >= 0 ? rounded(integer * fives, scale + twos) : roundedQuotient(integer, fives, scale + twos);
}

const printed = new WeakMap<BigFloat, string>();

/** The shortest decimal that reads back as the same number, never with an exponent. */
export function formatNumber(number: number | BigFloat): string {
  if (typeof number === "number") {
    if (!Number.isFinite(number)) return number > 0 ? "+Inf" : "-Inf";
    return Object.is(number, -0) ? "-0" : String(number);
  }
  let text = printed.get(number);
  if (text === undefined) printed.set(number, (text = (number.mantissa < 0n ? "-" : "") + formatMagnitude(number)));
  return text;
}

function formatMagnitude({ mantissa, exponent, precision }: BigFloat): string {
  // With one bit more than the precision, adding or taking 1 gives the two ends of what rounds to this number.
  const shift = precision + 1 - bitLength(mantissa);
  const middle = magnitude(mantissa) << BigInt(shift);
  const places = Math.max(shift - exponent, 0);
  const unit = places > 0 ? 5n ** BigInt(places) : 1n << BigInt(exponent - shift);
  const digits = shortestNear(middle * unit, unit, shift > 1).padStart(places + 1, "0");
  const point = digits.length - places;
  let end = digits.length;
  while (end > point && digits[end - 1] === "0") end--;
  return end === point ? digits.slice(0, point) : `${digits.slice(0, point)}.${digits.slice(point, end)}`;
}

/** The integer within `margin` of `exact` that ends in the most zeros; the nearer one, if there are two. */
function shortestNear(exact: bigint, margin: bigint, inclusive: boolean): string {
  const reach = inclusive ? margin : margin - 1n;
  const high = String(exact + reach);
  const low = String(exact - reach - 1n).padStart(high.length, "0");
  let shared = 0;
  while (low[shared] === high[shared]) shared++;
  const step = 10n ** BigInt(high.length - shared - 1);
  const below = exact % step;
  const above = step - below;
  const upIsNearer = above < below || (above === below && (exact / step) % 2n === 1n);
  return String(below > reach || (above <= reach && upIsNearer) ? exact + above : exact - below);
}
