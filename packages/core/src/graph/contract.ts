import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { componentsOf } from "./components";
import { Digraph, reasonsOf, type Link, type Vertex } from "./digraph";
import type { EdgeReason } from "./graph";

/** The most links that are remembered in place of a hidden vertex. It keeps memory linear. */
const SHORTCUT_SIZE = 16;

/**
 * The graph of the kept vertices, with a link wherever a path through hidden ones joined two of them.
 * One hidden vertex can join all with all, so it refuses to make more than `limit` such links.
 */
export function contract<T>(graph: Digraph<T>, kept: ReadonlySet<Vertex<T>>, limit = Infinity): Digraph<T> {
  const shortcuts = findShortcuts(graph, kept);
  const result = new Digraph<T>();
  const copies = new Map([...kept].map((vertex) => [vertex, result.add(vertex.id, vertex.value)]));
  let made = 0;
  for (const [vertex, from] of copies) {
    const seen = new Set(vertex.out.map(({ to }) => to));
    const pending = vertex.out.map((link) => ({ first: link, last: link }));
    for (const { first, last } of pending) {
      const to = copies.get(last.to);
      if (to !== undefined) {
        if (first !== last && ++made > limit) throw tooManyLinks(limit);
        result.link(from, to, first === last ? last.because : [indirectReason(first), ...reasonsOf(last)]);
        continue;
      }
      for (const link of shortcuts.get(last.to) ?? last.to.out) {
        if (seen.has(link.to)) continue;
        seen.add(link.to);
        pending.push({ first, last: link });
      }
    }
  }
  return result;
}

/**
 * For each hidden vertex, links that lead wherever its own do but skip hidden vertices where that is cheap.
 * Without them, every kept vertex above a long hidden chain would walk all of it.
 */
function findShortcuts<T>(graph: Digraph<T>, kept: ReadonlySet<Vertex<T>>): Map<Vertex<T>, readonly Link<T>[]> {
  const shortcuts = new Map<Vertex<T>, readonly Link<T>[]>();
  for (const vertex of componentsOf(graph.vertices).flat()) {
    if (kept.has(vertex)) continue;
    const byTarget = new Map<Vertex<T>, Link<T>>();
    for (const link of vertex.out) {
      const further = shortcuts.get(link.to);
      for (const last of further !== undefined && further.length <= SHORTCUT_SIZE ? further : [link]) {
        if (!byTarget.has(last.to)) byTarget.set(last.to, last);
      }
    }
    shortcuts.set(vertex, [...byTarget.values()]);
  }
  return shortcuts;
}

function tooManyLinks(limit: number): Refusal {
  return new Refusal(
    "View too large",
    `The paths through what this view leaves out make more than ${limit} edges. Focus on one address, or draw the whole graph.`,
  );
}

function indirectReason<T>(link: Link<T>): EdgeReason {
  return {
    kind: "indirect",
    range: reasonsOf(link)[0]?.range,
    note: `Through ${link.to.id}, which this view leaves out.`,
  };
}
