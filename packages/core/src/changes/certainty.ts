import type { Action, Verdict } from "./change";

/**
 * Whether something changes. `maybe` where the answer is a provider's or rests on an offline unknown, and `unlikely`
 * where tfwalk sees no difference but a provider might.
 */
export type Certainty = "yes" | "maybe" | "unlikely" | "no";

const STRONGEST_FIRST = ["yes", "maybe", "unlikely"] as const;

export function strongest(certainties: readonly Certainty[]): Certainty {
  if (certainties.length === 0) return "no";
  return STRONGEST_FIRST.find((certainty) => certainties.includes(certainty)) ?? "no";
}

/** Whether the action is one that `counts`. */
export function certaintyOf(
  { action, alternatives, presumed }: Verdict,
  counts: (action: Action) => boolean,
): Certainty {
  if (counts(action)) return alternatives.every(counts) ? "yes" : "maybe";
  if (!alternatives.some(counts)) return "no";
  return presumed === true ? "unlikely" : "maybe";
}
