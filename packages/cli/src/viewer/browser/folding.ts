import type { Edge, Graph, Vertex } from "./graph";

/** A picture of resources folds this vertex into its arrows. It never folds away a cycle or a provider function. */
export function isFolded(vertex: Vertex): boolean {
  const { isMain, bookkeeping, needs, neededBy } = vertex;
  if (isMain || needs.some(({ cycle }) => cycle)) return false;
  return bookkeeping || !(needs.some(isCall) || neededBy.some(isCall));
}

export function isCall({ functions, from }: Edge): boolean {
  return functions.length > 0 && !from.bookkeeping;
}

/** The shortest path that starts with one of `firsts`, leads only through vertices that pass, and comes to an end. */
export function shortestPath(
  firsts: readonly Edge[],
  isEnd: (vertex: Vertex) => boolean,
  passes: (vertex: Vertex) => boolean,
): Edge[] {
  const arrivals = new Map(firsts.map((edge) => [edge.to, [edge]]));
  for (const [vertex, path] of arrivals) {
    if (isEnd(vertex)) return path;
    if (!passes(vertex)) continue;
    for (const edge of vertex.needs) if (!arrivals.has(edge.to)) arrivals.set(edge.to, [...path, edge]);
  }
  return [];
}

/** A set of boxes, with a bit for each. */
export type Bits = bigint;

/**
 * Gives each vertex its own bits and, if it passes, those of all that it needs. This answers "what does it lead to?"
 * for the whole graph in one pass, which only a cycle repeats.
 */
export function gather(
  { vertices }: Graph,
  own: (vertex: Vertex) => Bits,
  passes: (vertex: Vertex) => boolean,
): (vertex: Vertex) => Bits {
  const gathered = vertices.map(own);
  const bitsOf = ({ index }: Vertex): Bits => gathered[index] ?? 0n;
  const pending = new Set(vertices.filter(passes));
  const passing = new Set(pending);
  for (const vertex of pending) {
    pending.delete(vertex);
    const bits = vertex.needs.reduce((sum, { to }) => sum | bitsOf(to), bitsOf(vertex));
    if (bits === bitsOf(vertex)) continue;
    gathered[vertex.index] = bits;
    for (const { from } of vertex.neededBy) if (passing.has(from)) pending.add(from);
  }
  return bitsOf;
}
