import { styled, type Line } from "../../io/line";

/** The entries that only one side has, sorted so that the two forms of an edge are neighbours. */
export function differenceLines(saved: readonly string[], current: readonly string[]): Line[] {
  const [before, now] = [new Set(saved), new Set(current)];
  return [...new Set([...saved, ...current])]
    .filter((entry) => before.has(entry) !== now.has(entry))
    .sort()
    .map((entry) => [now.has(entry) ? styled("green", `+ ${entry}`) : styled("red", `- ${entry}`)]);
}
