import { reversed, type Adjacency } from "./flat-graph";

const ESSENTIAL = 0;
export const IMPLIED = 1;
export const UNSETTLED = 2;

/** The links that all searches together may follow: an allowance for the graph, and one for each search. */
const STEPS = { base: 500_000, perVertex: 64, perSearch: 64 };

/** Says for each link whether a longer path implies it. The result runs parallel to `below.ranks`. */
export function judgeLinks(below: Adjacency, waves: Int32Array): Uint8Array {
  const search = new PathSearch(below, waves);
  for (let source = 0; source < waves.length; source++) search.judgeLinksOf(source);
  return search.verdicts;
}

/**
 * Searches from both ends of a link, wave by wave, spends equally on the two, and stops where they pass each other. So
 * each goes only half-way. The search down from one source serves all its targets.
 */
class PathSearch {
  readonly verdicts: Uint8Array;
  readonly #below: Adjacency;
  readonly #above: Adjacency;
  readonly #waves: Int32Array;
  // By rank. Each mark is the source or the climb that set it, so none is ever cleared. Rank 0 is never a source.
  readonly #reached: Int32Array;
  /** It lies at the end of a path of two links or more. */
  readonly #implied: Int32Array;
  readonly #climbed: Int32Array;
  /** Holds negated ranks, so that the highest comes first. */
  readonly #descent: IntegerHeap;
  readonly #ascent: IntegerHeap;
  #budget: number;
  #climb = 0;
  #lowestWave = 0;

  constructor(below: Adjacency, waves: Int32Array) {
    const size = waves.length;
    this.verdicts = new Uint8Array(below.ranks.length);
    this.#below = below;
    this.#above = reversed(below);
    this.#waves = waves;
    this.#reached = new Int32Array(size);
    this.#implied = new Int32Array(size);
    this.#climbed = new Int32Array(size);
    this.#descent = new IntegerHeap(size);
    this.#ascent = new IntegerHeap(size);
    this.#budget = STEPS.base + STEPS.perVertex * size;
  }

  judgeLinksOf(source: number): void {
    const { starts, ranks } = this.#below;
    const waves = this.#waves;
    const first = starts[source] ?? 0;
    const end = starts[source + 1] ?? 0;
    const nextWave = (waves[source] ?? 0) - 1;
    let lowest = nextWave;
    for (let at = first; at < end; at++) lowest = Math.min(lowest, waves[ranks[at] ?? 0] ?? 0);
    // No path fits between two waves that follow each other.
    if (lowest === nextWave) return;

    this.#lowestWave = lowest;
    this.#descent.size = 0;
    for (let at = first; at < end; at++) {
      const target = ranks[at] ?? 0;
      this.#reached[target] = source;
      if ((waves[target] ?? 0) > lowest) this.#descent.push(-target);
    }
    for (let at = first; at < end; at++) {
      const target = ranks[at] ?? 0;
      if (this.#implied[target] === source) this.verdicts[at] = IMPLIED;
      else if (waves[target] !== nextWave) this.verdicts[at] = this.#judge(source, target);
    }
  }

  #judge(source: number, target: number): number {
    const descent = this.#descent;
    const ascent = this.#ascent;
    const downs = this.#below.starts;
    const ups = this.#above.starts;
    this.#climbed[target] = ++this.#climb;
    ascent.size = 0;
    ascent.push(target);
    this.#budget += STEPS.perSearch;
    let balance = 0;
    while (descent.size > 0 && ascent.size > 0) {
      const upper = -(descent.items[0] ?? 0);
      const lower = ascent.items[0] ?? 0;
      if ((this.#waves[upper] ?? 0) <= (this.#waves[lower] ?? 0)) break;
      const down = (downs[upper + 1] ?? 0) - (downs[upper] ?? 0);
      const up = (ups[lower + 1] ?? 0) - (ups[lower] ?? 0);
      const descends = balance + down <= up;
      if ((descends ? down : up) > this.#budget) return UNSETTLED;
      this.#budget -= descends ? down : up;
      balance += descends ? down : -up;
      if (descends ? this.#descend(source, upper) : this.#ascend(source, lower)) return IMPLIED;
    }
    return ESSENTIAL;
  }

  #descend(source: number, upper: number): boolean {
    const { starts, ranks } = this.#below;
    let met = false;
    this.#descent.pop();
    for (let at = starts[upper] ?? 0, end = starts[upper + 1] ?? 0; at < end; at++) {
      const next = ranks[at] ?? 0;
      this.#implied[next] = source;
      if (this.#climbed[next] === this.#climb) met = true;
      if (this.#reached[next] === source) continue;
      this.#reached[next] = source;
      if ((this.#waves[next] ?? 0) > this.#lowestWave) this.#descent.push(-next);
    }
    return met;
  }

  #ascend(source: number, lower: number): boolean {
    const { starts, ranks } = this.#above;
    this.#ascent.pop();
    for (let at = starts[lower] ?? 0, end = starts[lower + 1] ?? 0; at < end; at++) {
      const next = ranks[at] ?? 0;
      if (next >= source) break;
      if (this.#climbed[next] === this.#climb) continue;
      if (this.#reached[next] === source) return true;
      this.#climbed[next] = this.#climb;
      this.#ascent.push(next);
    }
    return false;
  }
}

/** The lowest is `items[0]`. */
class IntegerHeap {
  readonly items: Int32Array;
  size = 0;

  constructor(capacity: number) {
    this.items = new Int32Array(capacity);
  }

  push(item: number): void {
    const { items } = this;
    let at = this.size++;
    for (; at > 0 && (items[(at - 1) >> 1] ?? 0) > item; at = (at - 1) >> 1) items[at] = items[(at - 1) >> 1] ?? 0;
    items[at] = item;
  }

  pop(): void {
    const { items } = this;
    const size = --this.size;
    const last = items[size] ?? 0;
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && (items[child + 1] ?? 0) < (items[child] ?? 0)) child++;
      if ((items[child] ?? 0) >= last) break;
      items[at] = items[child] ?? 0;
    }
    items[at] = last;
  }
}
