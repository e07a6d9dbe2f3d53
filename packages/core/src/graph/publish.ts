import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { DirectedGraph } from "graphology";
import { forEachNodeInTopologicalOrder } from "graphology-dag/topological-sort";
import type { GraphNode } from "../nodes/capabilities";
import { ProviderNode } from "../nodes/provider";
import { componentsOf } from "./components";
import { cycleError, shortestLoop } from "./cycles";
import type { Digraph, Vertex } from "./digraph";
import type { DependencyGraph, Edge, VertexAttributes } from "./graph";
import { impliedLinks } from "./reduce";

/** Turns a finished draft into the graph that callers get, with its waves, and with an error for each cycle. */
export function publish(
  draft: Digraph<GraphNode>,
  assumedEdges: readonly Edge[],
  reduce: boolean,
): { graph: DependencyGraph; diagnostics: Diagnostic[] } {
  const { vertices } = draft;
  const omitted = reduce ? impliedLinks(vertices) : undefined;
  const graph = emptyGraph(assumedEdges);
  for (const { id, value } of vertices) graph.addNode(id, attributesOf(value));
  for (const { out } of vertices) {
    for (const link of out) {
      if (omitted?.has(link)) continue;
      graph.addDirectedEdgeWithKey(`e${graph.size}`, link.from.id, link.to.id, { reasons: link.reasons });
    }
  }
  return { graph, diagnostics: numberAcyclicWaves(graph) ? [] : reportCycles(graph, vertices) };
}

export function emptyGraph(assumedEdges: readonly Edge[]): DependencyGraph {
  const graph: DependencyGraph = new DirectedGraph();
  graph.replaceAttributes({ assumedEdges });
  return graph;
}

function attributesOf(node: GraphNode): VertexAttributes {
  const { kind, address, module, range, bookkeeping = false } = node;
  const attributes = { kind, address, module, range, bookkeeping, wave: 1 };
  return node instanceof ProviderNode ? { ...attributes, localName: node.localName } : attributes;
}

/** The wave is the one attribute that is written after its vertex is added. */
interface Unnumbered {
  wave: number;
}

/** False where a cycle leaves the graph with no order. */
function numberAcyclicWaves(graph: DependencyGraph): boolean {
  const dependentsFirst: string[] = [];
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
  const diagnostics: Diagnostic[] = [];
  const waves = new Map<Vertex<GraphNode>, number>();
  for (const component of componentsOf(vertices)) {
    const links = component.flatMap(({ out }) => out);
    const wave = 1 + links.reduce((highest, { to }) => Math.max(highest, waves.get(to) ?? 0), 0);
    for (const vertex of component) {
      waves.set(vertex, wave);
      graph.setNodeAttribute(vertex.id, "wave", wave);
    }
    const loop = shortestLoop(component);
    for (const { from, to } of loop) graph.setEdgeAttribute(from.id, to.id, "cycle", true);
    if (loop.length > 0) diagnostics.push(cycleError(component, loop));
  }
  return diagnostics;
}
