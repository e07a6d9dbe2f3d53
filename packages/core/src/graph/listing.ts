import { isCertain } from "../changes/change";
import { isProvider, isStep, type GraphNode } from "../nodes/capabilities";
import type { BuiltGraph } from "./built";
import { reasonsOf, type Vertex } from "./digraph";
import { expandJunctions } from "./expand-junctions";
import type { Edge, EdgeAttributes, VertexAttributes } from "./graph";
import { essentialAcyclicLinks, essentialLinks } from "./reduce";
import { numberWaves } from "./waves";

/** A graph as plain arrays. */
export interface GraphListing {
  readonly nodes: readonly (VertexAttributes & { readonly id: string })[];
  readonly edges: readonly (Edge & EdgeAttributes)[];
}

/** A list whose items may be made only when a slice is asked for. An array is one too. */
export interface Sliced<Item> {
  readonly length: number;
  slice(start?: number, end?: number): readonly Item[];
}

/** Whoever prints it slice by slice never holds a second copy of the graph. */
export type SlicedListing = { readonly [Part in keyof GraphListing]: Sliced<GraphListing[Part][number]> };

export function wholeListing({ nodes, edges }: SlicedListing): GraphListing {
  return { nodes: nodes.slice(), edges: edges.slice() };
}

/** With `reduce`, it has no edge that a longer path implies. Throws a Refusal where junctions stand for more than `limit` edges. */
export function listVertices({ graph, cycles }: BuiltGraph, reduce: boolean, limit: number): SlicedListing {
  const expanded = expandJunctions(graph, reduce, limit);
  const { vertices } = expanded;
  if (expanded !== graph) numberWaves(vertices);
  const nodes = sliced(vertices, listVertex);
  const reduced = cycles.length === 0 ? essentialAcyclicLinks : essentialLinks;
  const successors = new Map(cycles.flatMap(({ loop }) => loop.map(({ from, to }) => [from, to] as const)));
  const hasLoops = successors.size > 0;
  const edges = sliced(reduce ? reduced(vertices) : vertices.flatMap(({ out }) => out), (link) => {
    const edge = { from: link.from.id, to: link.to.id, reasons: reasonsOf(link) };
    return hasLoops && successors.get(edge.from) === edge.to ? { ...edge, cycle: true as const } : edge;
  });
  return { nodes, edges };
}

function sliced<Source, Item>(sources: readonly Source[], make: (source: Source) => Item): Sliced<Item> {
  return { length: sources.length, slice: (start, end) => sources.slice(start, end).map(make) };
}

function listVertex({ id, wave, value }: Vertex<GraphNode>): GraphListing["nodes"][number] {
  const { kind, address, module, range, bookkeeping = false, resourceType } = value;
  if (resourceType === undefined) {
    const plain = { id, kind, address, module, range, bookkeeping, wave };
    return isProvider(value) ? { ...plain, localName: value.localName } : plain;
  }
  const node = { id, kind, address, module, range, bookkeeping, wave, resourceType };
  if (!isStep(value)) return node;
  const { change, step } = value;
  return {
    ...node,
    action: step,
    ...(change.action === "replace" && { replacement: true }),
    ...(!isCertain(change) && { assumed: true }),
  };
}
