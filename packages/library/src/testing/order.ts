import type { DependencyGraph } from "@tfwalk/core/graph/graph";

const RESOURCE_KINDS = new Set(["resource", "data", "ephemeral"]);

/** The addresses of a part of `second` and a part of `first` that it does not wait for, if there are any. */
export function findUnordered(
  graph: DependencyGraph,
  first: readonly string[],
  second: readonly string[],
): { earlier: string; later: string } | undefined {
  const waveOf = (id: string): number => graph.getNodeAttribute(id, "wave");
  const earlier = new Set(workOf(graph, first));
  const later = workOf(graph, second).filter((id) => !earlier.has(id));
  const ordered = new Set<string>();
  for (const id of later.sort((left, right) => waveOf(left) - waveOf(right))) {
    // Waiting for a part that is in order already saves a search.
    if (!graph.someOutNeighbor(id, (next) => ordered.has(next))) {
      const awaited = new Set([id]);
      for (const from of awaited) graph.forEachOutNeighbor(from, (to) => void awaited.add(to));
      const missed = [...earlier].find((other) => !awaited.has(other));
      if (missed !== undefined) {
        return { earlier: graph.getNodeAttribute(missed, "address"), later: graph.getNodeAttribute(id, "address") };
      }
    }
    ordered.add(id);
  }
  return undefined;
}

/** A module's resources are what runs. One that shows none is taken whole. */
function workOf(graph: DependencyGraph, ids: readonly string[]): readonly string[] {
  const resources = ids.filter((id) => RESOURCE_KINDS.has(graph.getNodeAttribute(id, "kind")));
  return resources.length > 0 ? resources : ids;
}
