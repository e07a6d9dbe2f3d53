import type { CallContext } from "./define";

/** A parser takes a few hundred bytes for each part, so the limit on steps has to bound how many it makes. */
const STEPS_PER_PART = 10;

/** Pays before parsing, so that too large a text is refused at once. Each of `separators` counts as one part. */
export function payForParts(text: string, separators: string, context: CallContext): void {
  for (const separator of separators) {
    for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, at + 1)) context.spend(STEPS_PER_PART);
  }
}
