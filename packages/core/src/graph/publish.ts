import { lazy } from "@tfwalk/hcl/lazy";
import type { DependencyGraph, Edge } from "./graph";
import type { GraphListing } from "./listing";

const graphology = lazy(() => require("graphology") as typeof import("graphology"));

/** The graph that callers get. */
export function publish({ nodes, edges }: GraphListing, assumedEdges: readonly Edge[]): DependencyGraph {
  const graph = emptyGraph(assumedEdges);
  for (const { id, ...attributes } of nodes) graph.addNode(id, attributes);
  for (const { from, to, ...attributes } of edges) graph.addDirectedEdgeWithKey(`e${graph.size}`, from, to, attributes);
  return graph;
}

export function emptyGraph(assumedEdges: readonly Edge[]): DependencyGraph {
  const graph: DependencyGraph = new (graphology().DirectedGraph)();
  graph.replaceAttributes({ assumedEdges });
  return graph;
}
