import type { DependencyGraph } from "@tfwalk/core/graph/graph";

/** Not by `instanceof`: a project may hold two copies of graphology. */
export function checkGraph(value: unknown): asserts value is DependencyGraph {
  if (typeof value !== "object" || value === null || !("everyNode" in value)) {
    throw new TypeError("Expected a graph, as in: const { graph } = buildGraph(await load(folder)).");
  }
}
