import type { Vertex } from "../graph/digraph";

/** Hands out each vertex of an acyclic graph once all that it waits for has finished. */
export class ReadyQueue<T> {
  private readonly vertices: readonly Vertex<T>[];
  private readonly unfinished: Int32Array;
  private readonly blocked: Uint8Array;
  /** The indexes of the vertices, in the order that they became ready. */
  private readonly order: Int32Array;
  private taken = 0;
  private sorted = 0;
  private ready = 0;

  constructor(vertices: readonly Vertex<T>[]) {
    this.vertices = vertices;
    this.unfinished = new Int32Array(vertices.length);
    this.blocked = new Uint8Array(vertices.length);
    this.order = new Int32Array(vertices.length);
    vertices.forEach(({ out }, index) => {
      if ((this.unfinished[index] = out.length) === 0) this.order[this.ready++] = index;
    });
  }

  get isEmpty(): boolean {
    return this.taken === this.ready;
  }

  /** Those that are ready together come in the order of the graph, which is also their order in memory. */
  take(): Vertex<T> | undefined {
    const { taken, ready, order } = this;
    if (taken === ready) return undefined;
    if (taken === this.sorted) {
      if (ready - taken > 1) order.subarray(taken, ready).sort();
      this.sorted = ready;
    }
    this.taken++;
    return this.vertices[order[taken] as number];
  }

  /** Something that it waits for did not succeed. */
  isBlocked({ index }: Vertex<T>): boolean {
    return this.blocked[index] === 1;
  }

  finish({ lastIn }: Vertex<T>, hasSucceeded: boolean): void {
    const { unfinished } = this;
    for (let link = lastIn; link !== undefined; link = link.previousIn) {
      const { index } = link.from;
      if (!hasSucceeded) this.blocked[index] = 1;
      if ((unfinished[index] = (unfinished[index] as number) - 1) === 0) this.order[this.ready++] = index;
    }
  }
}
