import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type {
  GraphNode,
  GraphNodeExecutable,
  GraphNodeReferenceable,
  GraphNodeReferencer,
} from "../nodes/capabilities";
import type { Edge, EdgeReason } from "./graph";

/** The graph while it is being built. Misuse throws, and the build reports that as an error of the transformer. */
export interface GraphDraft {
  nodes(): readonly GraphNode[];
  /**
   * The nodes with this plain address, such as `aws_vpc.this` or `provider.aws`, or with this vertex name. A module's
   * address stands for all that it holds. Empty where there is none.
   */
  find(address: string): readonly GraphNode[];
  /** The edges so far. Those of references are there only for a transformer that runs `after-references`. */
  edges(): readonly Edge[];
  /** A node that has `references` gets its edges to what it refers to, and to the providers whose functions it calls. */
  add(node: GraphNode | GraphNodeReferencer | GraphNodeReferenceable | GraphNodeExecutable): void;
  /** Makes `from` wait for `to`. Each is a node of this draft, or its `id`. */
  connect(from: GraphNode | string, to: GraphNode | string, reason: EdgeReason): void;
}

/**
 * One step of building the graph. Wherever it stands in the list, a transformer of your own runs once every declaration
 * has its vertex, and before pruning, targeting and closing, so all of those take its work into account.
 */
export interface GraphTransformer {
  readonly name?: string | undefined;
  /**
   * By default it runs `before-references`. One that runs `after-references` sees the edges that expressions make, but a
   * node that it adds gets none from its own references.
   */
  readonly stage?: "before-references" | "after-references" | undefined;
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a method that returns nothing must fit
  transform(draft: GraphDraft): readonly Diagnostic[] | void;
}
