import { Range } from "./range";

/** These hold the user's data, which can be large and has no range in it. */
const DATA_KEYS = new Set(["value", "before", "after", "unknown", "sensitive"]);

let isPlain = false;

/** The command line only prints its results. Making them cloneable and frozen would take a sixth of a large run. */
export function keepResultsPlain(): void {
  isPlain = true;
}

export function resultsArePlain(): boolean {
  return isPlain;
}

/** Makes each range in a result survive `structuredClone`. `result` is a tree of plain data, and comes back as it is. */
export function cloneable<Result>(result: Result): Result {
  if (isPlain) return result;
  const pending: unknown[] = [result];
  const seen = new Set<object>();
  while (pending.length > 0) {
    const part = pending.pop();
    if (typeof part !== "object" || part === null || seen.has(part)) continue;
    if (part instanceof Range) part.makeCloneable();
    else {
      seen.add(part);
      for (const [key, inner] of Object.entries(part))
        if (typeof inner === "object" && !DATA_KEYS.has(key)) pending.push(inner);
    }
  }
  return result;
}
