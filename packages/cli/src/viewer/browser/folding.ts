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
  type Arrival = { readonly edge: Edge; readonly before?: Arrival };
  const arrivals = new Map(firsts.map((edge): [Vertex, Arrival] => [edge.to, { edge }]));
  for (const [vertex, arrival] of arrivals) {
    if (isEnd(vertex)) {
      const path: Edge[] = [];
      for (let step: Arrival | undefined = arrival; step !== undefined; step = step.before) path.push(step.edge);
      return path.reverse();
    }
    if (!passes(vertex)) continue;
    for (const edge of vertex.needs) if (!arrivals.has(edge.to)) arrivals.set(edge.to, { edge, before: arrival });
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
  const stale = new Set<Vertex>();
  const update = (vertex: Vertex, done: number): void => {
    if (!passes(vertex)) return;
    let bits = bitsOf(vertex);
    for (const { to } of vertex.needs) bits |= bitsOf(to);
    if (bits === bitsOf(vertex)) return;
    gathered[vertex.index] = bits;
    for (const { from } of vertex.neededBy) if (from.index < done) stale.add(from);
  };
  for (const vertex of vertices) update(vertex, vertex.index);
  for (const vertex of stale) {
    stale.delete(vertex);
    update(vertex, Infinity);
  }
  return bitsOf;
}
