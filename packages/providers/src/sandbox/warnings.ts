import type { ProviderContext, ProviderProblem } from "@tfwalk/core/providers/provider";
import { compareNumbers, isInteger, parseNumber, toDouble, type Numeric } from "@tfwalk/hcl/values/number";

/** `detail` is a fixed text. */
export function warnOnce(context: ProviderContext, summary: string, detail: string): () => void {
  const problem: ProviderProblem = { severity: "warning", summary, detail, quotesNothing: true };
  let warned = false;
  return () => {
    if (!warned) context.warn(problem);
    warned = true;
  };
}

/** Gives a function that makes a script's float of a number, and warns once if a whole number loses digits. */
export function floatConverter(context: ProviderContext): (number: Numeric) => number {
  const warn = warnOnce(
    context,
    "Number rounded for a script",
    "A whole number has more digits than a script's numbers hold, so the script got the nearest one. Pass it through tostring() to keep every digit.",
  );
  return (number) => {
    if (typeof number === "number") return number;
    const float = toDouble(number);
    if (isInteger(number) && compareNumbers(parseNumber(String(float)) ?? float, number) !== 0) warn();
    return float;
  };
}
