import { lazy } from "../lazy";

const levenshtein = lazy(() => require("fastest-levenshtein") as typeof import("fastest-levenshtein"));

/** The candidate that `name` is most likely a misspelling of. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  let nearest: string | undefined;
  let bound = name.length <= 3 ? 2 : 3;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= bound) continue;
    const distance = levenshtein().distance(name, candidate);
    if (distance < bound) [nearest, bound] = [candidate, distance];
  }
  return nearest;
}

/** A sentence to append to a detail, with its leading space; empty when no candidate is near. */
export function didYouMean(name: string, candidates: Iterable<string>, prefix = ""): string {
  const nearest = nearestName(name, candidates);
  return nearest === undefined ? "" : ` Did you mean ${prefix}${nearest}?`;
}
