import { essentialByClosure } from "./closure";
import { componentsOf } from "./components";
import { Digraph, type Link, type Vertex } from "./digraph";
import { FlatGraph } from "./flat-graph";
import { IMPLIED, judgeLinks, UNSETTLED } from "./path-search";
import { impliedAmong } from "./sweep";
import { numberAcyclicWaves } from "./waves";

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

/** `essentialLinks` for a graph with no cycle, whose waves are numbered. */
export function essentialAcyclicLinks<T>(vertices: readonly Vertex<T>[]): Link<T>[] {
  return essentialByClosure(vertices) ?? essentialBySearch(vertices);
}

/**
 * Exact, in O(V + E) memory. No algorithm takes linear time on every graph. The searches have a linear budget, and the
 * links that it leaves unsettled go to a sweep, which is O(V * E / 32) at worst.
 */
export function essentialBySearch<T>(vertices: readonly Vertex<T>[]): Link<T>[] {
  const flat = new FlatGraph(vertices);
  const verdicts = judgeLinks(flat.below, flat.waves);
  const [kept, unsettled]: [Link<T>[], Link<T>[]] = [[], []];
  for (const vertex of vertices) {
    const first = flat.below.starts[flat.rankOf(vertex)] ?? 0;
    vertex.out.forEach((link, at) => {
      const verdict = verdicts[first + at];
      if (verdict !== IMPLIED) kept.push(link);
      if (verdict === UNSETTLED) unsettled.push(link);
    });
  }
  if (unsettled.length === 0) return kept;
  const implied = impliedAmong(unsettled, vertices);
  return kept.filter((link) => !implied.has(link));
}
