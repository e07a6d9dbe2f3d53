import { ValueError } from "../diagnostics/failure";
import { quote } from "../values/quote";

const NANOSECONDS = new Map([
  ["ns", 1],
  ["us", 1e3],
  ["\u00b5s", 1e3],
  ["\u03bcs", 1e3],
  ["ms", 1e6],
  ["s", 1e9],
  ["m", 60e9],
  ["h", 3600e9],
]);
const TERM = /(?=[^])(\d*)(?:\.(\d*))?([^\d.]*)/g;
const FRACTION_DIGITS = 18;

/** The nanoseconds in a text such as `-1h30.5m`. */
export function parseDuration(text: string): bigint {
  const terms = text.replace(/^[+-]/, "");
  if (terms === "0") return 0n;
  const malformed = (): ValueError =>
    new ValueError(`${quote(text)} is not a duration such as "1h30m"; the units are h, m, s, ms, us and ns`);
  if (terms === "") throw malformed();
  let total = 0n;
  for (const [, whole = "", fraction = "", name = ""] of terms.matchAll(TERM)) {
    const unit = NANOSECONDS.get(name);
    if (unit === undefined || whole + fraction === "") throw malformed();
    const digits = fraction.slice(0, FRACTION_DIGITS);
    // OpenTofu works out the fraction in doubles.
    total += BigInt(whole) * BigInt(unit) + BigInt(Math.trunc(Number(digits) * (unit / 10 ** digits.length)));
  }
  const signed = text.startsWith("-") ? -total : total;
  if (BigInt.asIntN(64, signed) !== signed) throw new ValueError("a duration can be no longer than about 292 years");
  return signed;
}
