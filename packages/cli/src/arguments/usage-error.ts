/** The command line itself is wrong, so nothing runs and the exit status is 2. */
export class UsageError extends Error {}

/** A sentence to append to a message, with its leading space; empty when no candidate is near. */
export function suggestion(typed: string, candidates: readonly string[], prefix = ""): string {
  const { closest, distance } = require("fastest-levenshtein") as typeof import("fastest-levenshtein");
  if (typed === "" || candidates.length === 0) return "";
  const nearest = candidates.find((candidate) => candidate.startsWith(typed)) ?? closest(typed, candidates);
  const isNear = nearest.startsWith(typed) || distance(typed, nearest) <= Math.min(2, typed.length / 2);
  return isNear ? ` Did you mean ${prefix}${nearest}?` : "";
}

export function checkChoice(what: string, typed: string, choices: readonly string[]): void {
  if (choices.includes(typed)) return;
  throw new UsageError(`${what} must be one of ${choices.join(", ")}, not "${typed}".${suggestion(typed, choices)}`);
}
