import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { GraphNode } from "../nodes/capabilities";
import { ProviderNode } from "../nodes/provider";
import type { Vertex } from "./digraph";
import type { Edge, EdgeAttributes, VertexAttributes } from "./graph";
import { essentialAcyclicLinks, essentialLinks } from "./reduce";
import { numberWaves } from "./waves";

/** A graph as plain arrays. */
export interface GraphListing {
  readonly nodes: readonly (VertexAttributes & { readonly id: string })[];
  readonly edges: readonly (Edge & EdgeAttributes)[];
}

/** With `reduce`, it has no edge that a longer path implies. There is an error for each cycle. */
export function listVertices(
  vertices: readonly Vertex<GraphNode>[],
  reduce: boolean,
): GraphListing & { diagnostics: Diagnostic[] } {
  const cycles = numberWaves(vertices);
  const nodes = vertices.map(listVertex);
  const reduced = cycles.length === 0 ? essentialAcyclicLinks : essentialLinks;
  const looping = new Set(cycles.flatMap(({ loop }) => loop));
  const edges = (reduce ? reduced(vertices) : vertices.flatMap(({ out }) => out)).map((link) => {
    const edge = { from: link.from.id, to: link.to.id, reasons: link.reasons };
    return looping.size > 0 && looping.has(link) ? { ...edge, cycle: true as const } : edge;
  });
  return { nodes, edges, diagnostics: cycles.map(({ diagnostic }) => diagnostic) };
}

export function listVertex({ id, wave, value }: Vertex<GraphNode>): GraphListing["nodes"][number] {
  const { kind, address, module, range, bookkeeping = false } = value;
  const node = { id, kind, address, module, range, bookkeeping, wave };
  return value instanceof ProviderNode ? { ...node, localName: value.localName } : node;
}
