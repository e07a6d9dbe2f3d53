import type { Vertex } from "./digraph";

/** The targets that one pass over a flat graph can follow, one bit for each. */
export const WORD_BITS = 32;

/** A graph with no cycle, whose waves are numbered, in flat arrays. By rank, each vertex comes after all that it waits for. */
export class FlatGraph<T> {
  readonly order: readonly Vertex<T>[];
  /** Where the targets of each rank begin in `targets`. */
  readonly starts: Uint32Array;
  readonly targets: Uint32Array;
  readonly #ranks: Uint32Array;

  constructor(vertices: readonly Vertex<T>[]) {
    this.order = vertices.toSorted((a, b) => a.wave - b.wave);
    this.#ranks = new Uint32Array(vertices.length);
    this.starts = new Uint32Array(vertices.length + 1);
    const targets: number[] = [];
    this.order.forEach(({ index, out }, rank) => {
      this.#ranks[index] = rank;
      for (const { to } of out) targets.push(this.rankOf(to));
      this.starts[rank + 1] = targets.length;
    });
    this.targets = Uint32Array.from(targets);
  }

  rankOf({ index }: Vertex<T>): number {
    return this.#ranks[index] ?? 0;
  }
}
