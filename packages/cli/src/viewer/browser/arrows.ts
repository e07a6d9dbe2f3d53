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
  /** Other arrows lead the same way. That is never said of a call or a cycle, which must stay in sight. */
  readonly implied: boolean;
}

export function arrowsOf({ boxes, margin }: Scope): Arrow[] {
  const all = [...boxes, ...margin];
  const holders = new Map(all.flatMap((box) => box.vertices.map((vertex) => [vertex, box] as const)));
  const outside = new Set(margin);
  const arrows = all.flatMap((from) => {
    const edges = from.vertices.flatMap(({ needs }) => needs);
    return [...Map.groupBy(edges, (edge) => holders.get(edge.to))].flatMap(([to, joined]) => {
      if (to === undefined || (to === from && from.shape !== "vertex") || (outside.has(from) && outside.has(to)))
        return [];
      const functions = [...new Set(joined.flatMap((edge) => edge.functions))];
      return { from, to, edges: joined, functions, cycle: joined.some(({ cycle }) => cycle), implied: false };
    });
  });

  // Folding can join boxes in a ring. Dropping one arrow at a time keeps every box within reach even then.
  const leaving = Map.groupBy(arrows, ({ from }) => from);
  for (const arrow of arrows.toSorted((a, b) => a.edges.length - b.edges.length)) {
    arrow.implied = !arrow.cycle && arrow.functions.length === 0 && hasDetour(arrow, leaving);
  }
  return arrows;
}

function hasDetour(arrow: Arrow, leaving: ReadonlyMap<Box, readonly Arrow[]>): boolean {
  const found = new Set([arrow.from]);
  for (const box of found) {
    for (const next of leaving.get(box) ?? []) if (next !== arrow && !next.implied) found.add(next.to);
    if (found.has(arrow.to)) return true;
  }
  return false;
}
