import { appendTo } from "../lists";
import type { Link, Vertex } from "./digraph";
import { FlatGraph, WORD_BITS } from "./flat-graph";

/**
 * Those of `links` that a longer path implies, in a graph with no cycle whose waves are numbered.
 * One pass over the graph settles all the links to 32 targets, one bit for each. O(V + E) memory.
 */
export function impliedAmong<T>(links: readonly Link<T>[], vertices: readonly Vertex<T>[]): Set<Link<T>> {
  const sweeper = new Sweeper(vertices);
  return new Set(batchesOf(links).flatMap((batch) => sweeper.implied(batch)));
}

/** The links to each target. */
type Batch<T> = readonly (readonly Link<T>[])[];

/** Targets of nearby waves go together, which keeps a pass short. */
function batchesOf<T>(links: readonly Link<T>[]): Batch<T>[] {
  const byTarget = new Map<Vertex<T>, Link<T>[]>();
  for (const link of links.toSorted((a, b) => a.to.wave - b.to.wave)) appendTo(byTarget, link.to, link);
  const groups = [...byTarget.values()];
  const length = Math.ceil(groups.length / WORD_BITS);
  return Array.from({ length }, (_, at) => groups.slice(at * WORD_BITS, (at + 1) * WORD_BITS));
}

class Sweeper<T> {
  readonly #flat: FlatGraph<T>;
  /** A bit for each target of the batch that is the vertex itself, is below it, or is two links or more below it. */
  readonly #own: Int32Array;
  readonly #below: Int32Array;
  readonly #farBelow: Int32Array;

  constructor(vertices: readonly Vertex<T>[]) {
    this.#flat = new FlatGraph(vertices);
    this.#own = new Int32Array(vertices.length);
    this.#below = new Int32Array(vertices.length);
    this.#farBelow = new Int32Array(vertices.length);
  }

  implied(batch: Batch<T>): Link<T>[] {
    this.#own.fill(0);
    this.#below.fill(0);
    let [first, last] = [this.#own.length, 0];
    batch.forEach((links, bit) => {
      for (const { from, to } of links) {
        this.#own[this.#flat.rankOf(to)] = 1 << bit;
        first = Math.min(first, this.#flat.rankOf(to));
        last = Math.max(last, this.#flat.rankOf(from));
      }
    });
    this.#sweep(first, last);
    return batch.flatMap((links, bit) =>
      links.filter(({ from }) => ((this.#farBelow[this.#flat.rankOf(from)] ?? 0) & (1 << bit)) !== 0),
    );
  }

  #sweep(first: number, last: number): void {
    const [starts, targets, own, below] = [this.#flat.below.starts, this.#flat.below.ranks, this.#own, this.#below];
    for (let rank = first, at = starts[first] ?? 0; rank <= last; rank++) {
      let near = 0;
      let far = 0;
      for (const end = starts[rank + 1] ?? 0; at < end; at++) {
        const target = targets[at] ?? 0;
        near |= own[target] ?? 0;
        far |= below[target] ?? 0;
      }
      below[rank] = near | far;
      this.#farBelow[rank] = far;
    }
  }
}
