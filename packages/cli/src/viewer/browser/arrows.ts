import type { Box } from "./box";
import type { Edge } from "./graph";
import type { Scope } from "./scope";

/** All the edges from one box to another. */
export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly edges: readonly Edge[];
  readonly functions: readonly string[];
  readonly cycle: boolean;
  /** It is drawn only on request, since other arrows imply it or it would crowd them. A call or a cycle never is. */
  readonly hidden: boolean;
}

export function arrowsOf({ boxes, margin, head, foot }: Scope): Arrow[] {
  const all = [...boxes, ...margin];
  const holders = new Map(all.flatMap((box) => box.vertices.map((vertex) => [vertex, box] as const)));
  const outside = new Set(margin);
  const arrows = all.flatMap((from) => {
    const edges = from.vertices.flatMap(({ needs }) => needs);
    return [...Map.groupBy(edges, (edge) => holders.get(edge.to))].flatMap(([to, joined]) => {
      if (to === undefined || (to === from && from.shape !== "vertex") || (outside.has(from) && outside.has(to)))
        return [];
      const functions = [...new Set(joined.flatMap((edge) => edge.functions))];
      const cycle = joined.some((edge) => edge.cycle);
      const hidden = !cycle && functions.length === 0 && [from, to].some((box) => head.has(box) || foot.has(box));
      return { from, to, edges: joined, functions, cycle, hidden };
    });
  });

  // Folding can join boxes in a ring. Dropping one arrow at a time keeps every box within reach even then.
  const leaving = Map.groupBy(arrows, ({ from }) => from);
  for (const arrow of arrows.toSorted((a, b) => a.edges.length - b.edges.length)) {
    arrow.hidden ||= !arrow.cycle && arrow.functions.length === 0 && hasDetour(arrow, leaving);
  }
  return arrows;
}

function hasDetour(arrow: Arrow, leaving: ReadonlyMap<Box, readonly Arrow[]>): boolean {
  const found = new Set([arrow.from]);
  for (const box of found) {
    for (const next of leaving.get(box) ?? []) if (next !== arrow && !next.hidden) found.add(next.to);
    if (found.has(arrow.to)) return true;
  }
  return false;
}
