import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { lazy } from "@tfwalk/hcl/lazy";
import type { GraphNode } from "../nodes/capabilities";
import type { BuiltGraph } from "./built";
import type { Vertex } from "./digraph";
import type { DependencyGraph, Edge } from "./graph";
import { listVertex } from "./listing";
import { essentialLinks } from "./reduce";
import { numberWaves } from "./waves";

const graphology = lazy(() => require("graphology") as typeof import("graphology"));
const sorting = lazy(
  () => require("graphology-dag/topological-sort") as typeof import("graphology-dag/topological-sort"),
);

/** Turns a finished draft into the graph that callers get, with its waves, and with an error for each cycle. */
export function publish(
  { graph: { vertices }, assumedEdges }: BuiltGraph,
  reduce: boolean,
): { graph: DependencyGraph; diagnostics: Diagnostic[] } {
  const graph = emptyGraph(assumedEdges);
  for (const { id, ...attributes } of vertices.map(listVertex)) graph.addNode(id, { ...attributes, wave: 1 });
  for (const { from, to, reasons } of reduce ? essentialLinks(vertices) : vertices.flatMap(({ out }) => out)) {
    graph.addDirectedEdgeWithKey(`e${graph.size}`, from.id, to.id, { reasons });
  }
  return { graph, diagnostics: numberAcyclicWaves(graph) ? [] : reportCycles(graph, vertices) };
}

export function emptyGraph(assumedEdges: readonly Edge[]): DependencyGraph {
  const graph: DependencyGraph = new (graphology().DirectedGraph)();
  graph.replaceAttributes({ assumedEdges });
  return graph;
}

/** The wave is the one attribute that is written after its vertex is added. */
interface Unnumbered {
  wave: number;
}

/** False where a cycle leaves the graph with no order. */
function numberAcyclicWaves(graph: DependencyGraph): boolean {
  const dependentsFirst: string[] = [];
  const { forEachNodeInTopologicalOrder } = sorting();
  try {
    forEachNodeInTopologicalOrder(graph, (id) => void dependentsFirst.push(id));
  } catch {
    // Throwing is how the sort reports a cycle.
    return false;
  }
  const follow = (
    _key: string,
    _edge: unknown,
    _from: string,
    _to: string,
    own: Unnumbered,
    other: Unnumbered,
  ): void => {
    if (own.wave <= other.wave) own.wave = other.wave + 1;
  };
  for (const id of dependentsFirst.reverse()) graph.forEachOutEdge(id, follow);
  return true;
}

/** Marks a shortest loop of each cycle, and gives the members of each one wave. */
function reportCycles(graph: DependencyGraph, vertices: readonly Vertex<GraphNode>[]): Diagnostic[] {
  const cycles = numberWaves(vertices);
  for (const { id, wave } of vertices) graph.setNodeAttribute(id, "wave", wave);
  for (const { loop } of cycles) for (const { from, to } of loop) graph.setEdgeAttribute(from.id, to.id, "cycle", true);
  return cycles.map(({ diagnostic }) => diagnostic);
}
