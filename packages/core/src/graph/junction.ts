import type { GraphNode } from "../nodes/capabilities";
import { reasonsOf, type Digraph, type Link, type Vertex } from "./digraph";
import type { EdgeReason } from "./graph";

/** Gives the reason for one of the edges that a junction stands for. */
export type Explain = (from: GraphNode, to: GraphNode) => EdgeReason;

/**
 * Stands for an edge from each vertex that leads into it to each that it leads to. OpenTofu connects every instance of a
 * resource to every instance of another, and a junction keeps that product out of memory. No caller ever sees one.
 */
export interface Junction extends GraphNode {
  readonly kind: typeof JUNCTION;
  /** Undefined where the link into the junction has the reasons. */
  readonly explain: Explain | undefined;
}

export const JUNCTION = "(junction)";

export function isJunction(node: GraphNode): node is Junction {
  return node.kind === JUNCTION;
}

/** The reasons why the source of `first` waits for `to`, where `first` leads there directly or through junctions alone. */
export function reasonsThrough(first: Link<GraphNode>, to: Vertex<GraphNode>): readonly EdgeReason[] {
  const next = first.to.value;
  return isJunction(next) && next.explain !== undefined ? [next.explain(first.from.value, to.value)] : reasonsOf(first);
}

export function addJunction(graph: Digraph<GraphNode>, explain?: Explain): Vertex<GraphNode> {
  const id = `(junction ${graph.added})`;
  const junction: Junction = { id, kind: JUNCTION, address: id, module: "", bookkeeping: true, explain };
  return graph.add(id, junction);
}
