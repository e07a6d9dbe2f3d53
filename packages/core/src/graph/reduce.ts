import FlatQueue from "flatqueue";
import { componentsOf } from "./components";
import { Digraph, type Link, type Vertex } from "./digraph";
import { impliedAmong } from "./sweep";
import { numberAcyclicWaves } from "./waves";

/** The links that all searches together may follow: an allowance for the graph, and one for each search. */
const STEPS = { base: 500_000, perVertex: 64, perSearch: 64 };

/** The links of a whole graph, less those that a longer path implies. Those inside a cycle all stay. */
export function essentialLinks<T>(vertices: readonly Vertex<T>[]): Link<T>[] {
  if (numberAcyclicWaves(vertices)) return essentialAcyclicLinks(vertices);

  const condensed = new Digraph<undefined>();
  const units = new Map<Vertex<T>, Vertex<undefined>>();
  const unitOf = (vertex: Vertex<T>): Vertex<undefined> => units.get(vertex) as Vertex<undefined>;
  for (const members of componentsOf(vertices)) {
    const unit = condensed.add(String(condensed.vertices.length), undefined);
    for (const member of members) units.set(member, unit);
  }
  const links = vertices.flatMap(({ out }) => out);
  const between = ({ from, to }: Link<T>): Link<undefined> | undefined =>
    unitOf(from) === unitOf(to) ? undefined : condensed.connect(unitOf(from), unitOf(to), { kind: "" });
  const counterparts = links.map(between);
  const kept = new Set<Link<undefined> | undefined>(essentialLinks(condensed.vertices)).add(undefined);
  return links.filter((_, at) => kept.has(counterparts[at]));
}

/**
 * `essentialLinks` for a graph with no cycle, whose waves are numbered.
 *
 * Exact, in O(V + E) memory. No algorithm takes linear time on every graph. This one searches from both ends of each
 * link, wave by wave, spends equally on the two, and stops where they pass each other, so each goes only half-way.
 * The searches have a linear budget. The links that it leaves unsettled go to a sweep, which is O(V * E / 32) at worst.
 */
export function essentialAcyclicLinks<T>(vertices: readonly Vertex<T>[]): Link<T>[] {
  const kept: Link<T>[] = [];
  const search = new PathSearch<T>(vertices.length);
  for (const source of vertices) {
    const { out } = source;
    if (out.length > 1) search.startFrom(source);
    for (const link of out) if (out.length === 1 || !search.implies(link)) kept.push(link);
  }
  if (search.unsettled.length === 0) return kept;
  const implied = impliedAmong(search.unsettled, vertices);
  return kept.filter((link) => !implied.has(link));
}

class PathSearch<T> {
  readonly unsettled: Link<T>[] = [];
  // By the index of a vertex. Each mark is the number of the search that set it, so none is ever cleared.
  readonly #reached: Uint32Array;
  /** It lies at the end of a path of two links or more. */
  readonly #implied: Uint32Array;
  readonly #climbed: Uint32Array;
  #budget: number;
  #search = 0;
  #climb = 0;
  #sourceWave = 0;
  #lowestWave = 0;
  /** Highest wave first. The search down from one source serves all its targets. */
  readonly #descent = new FlatQueue<Vertex<T>>();
  /** Lowest wave first. */
  readonly #ascent = new FlatQueue<Vertex<T>>();

  constructor(size: number) {
    this.#reached = new Uint32Array(size);
    this.#implied = new Uint32Array(size);
    this.#climbed = new Uint32Array(size);
    this.#budget = STEPS.base + STEPS.perVertex * size;
  }

  startFrom({ out, wave }: Vertex<T>): void {
    this.#search++;
    this.#descent.clear();
    this.#sourceWave = wave;
    this.#lowestWave = out.reduce((lowest, { to }) => Math.min(lowest, to.wave), wave);
    for (const { to } of out) this.#reach(to);
  }

  /** Whether a longer path stands in for one of the source's links. False too for a link that joins `unsettled`. */
  implies(link: Link<T>): boolean {
    const target = link.to;
    if (target.wave === this.#sourceWave - 1 || target.in.length === 1) return false;
    if (this.#implied[target.index] === this.#search) return true;
    this.#climbed[target.index] = ++this.#climb;
    this.#ascent.clear();
    this.#ascent.push(target, target.wave);
    this.#budget += STEPS.perSearch;
    let balance = 0;
    for (;;) {
      const upper = this.#descent.peek();
      const lower = this.#ascent.peek();
      if (upper === undefined || lower === undefined || upper.wave <= lower.wave) return false;
      const descends = balance + upper.out.length <= lower.in.length;
      const steps = descends ? upper.out.length : lower.in.length;
      if (steps > this.#budget) {
        this.unsettled.push(link);
        return false;
      }
      this.#budget -= steps;
      if (descends) {
        balance += steps;
        this.#descent.pop();
        if (this.#descend(upper)) return true;
      } else {
        balance -= steps;
        this.#ascent.pop();
        if (this.#ascend(lower)) return true;
      }
    }
  }

  #descend(upper: Vertex<T>): boolean {
    let met = false;
    for (const { to } of upper.out) {
      this.#implied[to.index] = this.#search;
      if (this.#climbed[to.index] === this.#climb) met = true;
      if (this.#reached[to.index] !== this.#search) this.#reach(to);
    }
    return met;
  }

  #ascend(lower: Vertex<T>): boolean {
    for (const { from } of lower.in) {
      if (from.wave >= this.#sourceWave || this.#climbed[from.index] === this.#climb) continue;
      if (this.#reached[from.index] === this.#search) return true;
      this.#climbed[from.index] = this.#climb;
      this.#ascent.push(from, from.wave);
    }
    return false;
  }

  #reach(vertex: Vertex<T>): void {
    this.#reached[vertex.index] = this.#search;
    if (vertex.wave > this.#lowestWave) this.#descent.push(vertex, -vertex.wave);
  }
}
