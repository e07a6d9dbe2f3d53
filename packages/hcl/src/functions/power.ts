import { add, fromDouble, multiply, toDouble, toPrecision, type Numeric } from "../values/number";

// The last digit of a power or a logarithm depends on the method, and `floor` or `ceil` can make that digit count.
// These are the methods that give the digits of OpenTofu on x86-64.

/** ln 2 as a sum whose first part has few enough bits to multiply exactly. */
const LN2_FOR_EXP = [0.693147180559663, 2.8235290563031577e-13] as const;
const LN2_FOR_LOG = [0.6931471803691238, 1.9082149292705877e-10] as const;
const TAYLOR_TERMS = [40320, 5040, 720, 120, 24, 6, 2, 1].map((factorial) => 1 / factorial);

/** The minimax coefficients of ln((1 + s) / (1 - s)) in s², odd and even ones apart, highest first. */
const LOG_ODD_TERMS = [0.14798198605116586, 0.1818357216161805, 0.2857142874366239, 0.6666666666666735];
const LOG_EVEN_TERMS = [0.15313837699209373, 0.22222198432149784, 0.3999999999940942];

/**
 * Raises to a power by repeated squaring, which rounds at each step as OpenTofu does. `**` rounds once, and so
 * often differs in the last digits.
 */
export function power(base: number, exponent: number): number {
  if (Math.abs(base) === 1 && !Number.isFinite(exponent)) return 1;
  const estimate = base ** exponent;
  if (!isModerate(estimate) || !isModerate(base)) return estimate;
  if (Math.abs(exponent) === 0.5) return exponent > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);

  const size = Math.abs(exponent);
  const whole = size % 1 > 0.5 ? Math.ceil(size) : Math.floor(size);
  let result = size === whole ? 1 : exponential((size - whole) * logarithm(base));
  for (let rest = whole, square = base; rest > 0; rest = Math.floor(rest / 2), square *= square) {
    if (rest % 2 === 1) result *= square;
  }
  const exact = exponent < 0 ? 1 / result : result;
  return isModerate(exact) ? exact : estimate;
}

/** Neither it nor its reciprocal overflows. */
function isModerate(value: number): boolean {
  return Number.isFinite(value) && Number.isFinite(1 / value);
}

export function logarithm(value: number): number {
  if (value <= 0 || !isModerate(value)) return Math.log(value);
  const twos = Math.round(Math.log2(value));
  const offset = value / 2 ** (twos >> 1) / 2 ** (twos - (twos >> 1)) - 1;
  const ratio = offset / (2 + offset);
  const square = ratio * ratio;
  const fourth = square * square;
  const series = (terms: readonly number[]): number => terms.reduce((total, term) => total * fourth + term);
  const tail = square * series(LOG_ODD_TERMS) + fourth * series(LOG_EVEN_TERMS);
  const halfSquare = 0.5 * offset * offset;
  return twos * LN2_FOR_LOG[0] - (halfSquare - (ratio * (halfSquare + tail) + twos * LN2_FOR_LOG[1]) - offset);
}

/** Sums the series for a sixteenth of the reduced argument, then squares four times. */
function exponential(value: number): number {
  const twos = roundHalfToEven(value * Math.LOG2E);
  const small = LN2_FOR_EXP.reduce((rest, part) => multiplyAdd(-twos, part, rest), value) / 16;
  let lessOne = small * TAYLOR_TERMS.reduce((total, term) => multiplyAdd(total, small, term));
  for (let squarings = 0; squarings < 3; squarings++) lessOne *= lessOne + 2;
  return multiplyAdd(lessOne, lessOne + 2, 1) * 2 ** twos;
}

function roundHalfToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

/** a × b + c with one rounding, as the processor's fused instruction gives it. */
function multiplyAdd(a: number, b: number, c: number): number {
  const exact = (double: number): Numeric => toPrecision(fromDouble(double), 512);
  return toDouble(add(multiply(exact(a), exact(b)), exact(c)));
}
