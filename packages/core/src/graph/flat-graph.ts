import type { Vertex } from "./digraph";
import { byWave } from "./waves";

/** The targets that one pass over a flat graph can follow, one bit for each. */
export const WORD_BITS = 32;

/** The neighbours of rank `r` are `ranks[starts[r]]` up to `ranks[starts[r + 1]]`. */
export interface Adjacency {
  readonly starts: Int32Array;
  readonly ranks: Int32Array;
}

/** A graph with no cycle, whose waves are numbered, in flat arrays. Ranks go by wave, so each vertex comes after all that it waits for. */
export class FlatGraph<T> {
  readonly order: readonly Vertex<T>[];
  readonly waves: Int32Array;
  /** What each rank waits for, in the order of its links. */
  readonly below: Adjacency;
  readonly #ranks: Int32Array;

  constructor(vertices: readonly Vertex<T>[]) {
    const size = vertices.length;
    const ranks = (this.#ranks = new Int32Array(size));
    const waves = (this.waves = new Int32Array(size));
    const starts = new Int32Array(size + 1);
    this.order = byWave(vertices);
    this.order.forEach(({ index, wave, out }, rank) => {
      ranks[index] = rank;
      waves[rank] = wave;
      starts[rank + 1] = out.length;
    });
    const targets = new Int32Array(accumulate(starts));
    for (const { index, out } of vertices) {
      const first = starts[ranks[index] ?? 0] ?? 0;
      out.forEach(({ to }, at) => (targets[first + at] = ranks[to.index] ?? 0));
    }
    this.below = { starts, ranks: targets };
  }

  rankOf({ index }: Vertex<T>): number {
    return this.#ranks[index] ?? 0;
  }
}

/** What waits for each rank, lowest first. */
export function reversed({ starts: firsts, ranks: targets }: Adjacency): Adjacency {
  const starts = new Int32Array(firsts.length);
  for (let at = 0; at < targets.length; at++) increase(starts, (targets[at] ?? 0) + 1);
  const ranks = new Int32Array(accumulate(starts));
  const next = starts.slice();
  for (let rank = 0, at = 0; rank + 1 < firsts.length; rank++) {
    for (const end = firsts[rank + 1] ?? 0; at < end; at++) ranks[increase(next, targets[at] ?? 0)] = rank;
  }
  return { starts, ranks };
}

/** Gives the count as it was. */
function increase(counts: Int32Array, at: number): number {
  const count = counts[at] ?? 0;
  counts[at] = count + 1;
  return count;
}

/** Turns counts into running totals, and gives the last. */
function accumulate(counts: Int32Array): number {
  let total = 0;
  for (let at = 0; at < counts.length; at++) counts[at] = total += counts[at] ?? 0;
  return total;
}
