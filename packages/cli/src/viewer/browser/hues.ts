import type { Arrow } from "./arrows";
import type { Box } from "./box";

/** As many as the style sheet has. */
const HUES = 8;
/** Fewer arrows than this can be followed without colour. */
const MANY_ARROWS = 24;

/** In a busy picture, each of the most needed boxes has a hue, which the arrows to it share. */
export function huesOf(arrows: readonly Arrow[]): Map<Box, number> {
  const drawn = arrows.filter(({ hidden }) => !hidden);
  // In a change, colours stand for actions.
  if (drawn.length < MANY_ARROWS || drawn.some(({ to }) => to.vertices.some(({ action }) => action !== "")))
    return new Map();
  const shared = [...Map.groupBy(drawn, ({ to }) => to)].filter(([, entering]) => entering.length > 1);
  shared.sort(([, a], [, b]) => b.length - a.length);
  return new Map(shared.slice(0, HUES).map(([box], hue) => [box, hue]));
}
