import type { Reference } from "../addresses/reference";
import { hasSyntax, isReferencer, type GraphNode } from "../nodes/capabilities";
import type { FileCall } from "../references/scan";
import type { Vertex } from "./digraph";

/** A call to a provider or a library, or one that reads a file, with the vertex that holds it. */
export interface PlacedCall {
  readonly vertex: Vertex<GraphNode>;
  readonly call: Reference | FileCall;
}

export function callsAt(vertex: Vertex<GraphNode>): PlacedCall[] {
  const node = vertex.value;
  const calls = isReferencer(node) ? node.references().filter(({ subject }) => subject.kind === "function") : [];
  return [...calls, ...(hasSyntax(node) ? node.uses().fileCalls : [])].map((call) => ({ vertex, call }));
}

/** What a pass over all the references leaves for later steps to see to. */
export class Notable {
  /** The `callsAt` each vertex. */
  calls: PlacedCall[] = [];
  /** The vertices with a use that is not plainly right. */
  doubtful: Vertex<GraphNode>[] = [];

  /** For a vertex that the pass did not see. */
  add(vertex: Vertex<GraphNode>): void {
    if (!isReferencer(vertex.value)) return;
    for (const call of callsAt(vertex)) this.calls.push(call);
    this.doubtful.push(vertex);
  }

  remove(vertices: ReadonlySet<Vertex<GraphNode>>): void {
    this.calls = this.calls.filter(({ vertex }) => !vertices.has(vertex));
    this.doubtful = this.doubtful.filter((vertex) => !vertices.has(vertex));
  }
}
