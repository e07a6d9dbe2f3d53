import { Refusal } from "../diagnostics/failure";

/** The bits in the mantissa of a number that was parsed from text. */
export const FULL_PRECISION = 512;
/** The largest power of ten, up or down. Past it, writing a number out would take too long. */
export const MAX_DECIMAL_EXPONENT = 10_000;
const MAX_BINARY_EXPONENT = Math.ceil((MAX_DECIMAL_EXPONENT + 1) * Math.log2(10));

/** `mantissa * 2 ** exponent`, which is never a safe integer. The mantissa is odd, so each number has one form. */
export class BigFloat {
  readonly mantissa: bigint;
  readonly exponent: number;
  /** The bits that it was rounded to, which decide how many digits it prints with. */
  readonly precision: number;

  constructor(mantissa: bigint, exponent: number, precision: number) {
    this.mantissa = mantissa;
    this.exponent = exponent;
    this.precision = precision;
  }
}

export function numberOutOfRange(): Refusal {
  return new Refusal(
    "Number out of range",
    `tfwalk works with numbers from 1e-${MAX_DECIMAL_EXPONENT} to 1e${MAX_DECIMAL_EXPONENT} in size, and this one is outside that range.`,
  );
}

export function magnitude(integer: bigint): bigint {
  return integer < 0n ? -integer : integer;
}

export function bitLength(integer: bigint): number {
  const hex = magnitude(integer).toString(16);
  return hex.length * 4 + 28 - Math.clz32(Number.parseInt(hex.charAt(0), 16));
}

/** `mantissa * 2 ** exponent`, rounded half to even. */
export function rounded(mantissa: bigint, exponent: number, precision = FULL_PRECISION): number | BigFloat {
  if (mantissa === 0n) return 0;
  const excess = Math.max(bitLength(mantissa) - precision, 0);
  const kept = dropBits(magnitude(mantissa), excess);
  const zeros = bitLength(kept & -kept) - 1;
  const odd = (mantissa < 0n ? -kept : kept) >> BigInt(zeros);
  const scale = exponent + excess + zeros;
  const width = bitLength(odd) + scale;
  if (Math.abs(width) > MAX_BINARY_EXPONENT) throw numberOutOfRange();
  return scale >= 0 && width <= 53 ? Number(odd << BigInt(scale)) : new BigFloat(odd, scale, precision);
}

/** `dividend / divisor * 2 ** exponent`, rounded half to even. */
export function roundedQuotient(dividend: bigint, divisor: bigint, exponent: number): number | BigFloat {
  const shift = Math.max(FULL_PRECISION + 2 + bitLength(divisor) - bitLength(dividend), 0);
  const scaled = magnitude(dividend) << BigInt(shift);
  const whole = scaled / magnitude(divisor);
  // One more bit stands for the remainder, so that a near tie is not taken for a tie.
  const quotient = (whole << 1n) | (whole * magnitude(divisor) === scaled ? 0n : 1n);
  return rounded(dividend < 0n === divisor < 0n ? quotient : -quotient, exponent - shift - 1);
}

function dropBits(integer: bigint, count: number): bigint {
  if (count === 0) return integer;
  const kept = integer >> BigInt(count);
  const dropped = BigInt.asUintN(count, integer);
  const half = 1n << BigInt(count - 1);
  return dropped > half || (dropped === half && (kept & 1n) === 1n) ? kept + 1n : kept;
}
