import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type {
  GraphNode,
  GraphNodeExecutable,
  GraphNodeReferenceable,
  GraphNodeReferencer,
} from "../nodes/capabilities";
import type { EdgeReason } from "./graph";

/** The graph while it is being built. Misuse throws, and the build reports that as an error of the transformer. */
export interface GraphDraft {
  nodes(): readonly GraphNode[];
  /**
   * The nodes with this plain address, such as `aws_vpc.this` or `provider.aws`, or with this vertex name. A module's
   * address stands for all that it holds. Empty where there is none.
   */
  find(address: string): readonly GraphNode[];
  /** A node that has `references` gets its edges to what it refers to, and to the providers whose functions it calls. */
  add(node: GraphNode | GraphNodeReferencer | GraphNodeReferenceable | GraphNodeExecutable): void;
  /** Makes `from` wait for `to`. Each is a node of this draft, or its `id`. */
  connect(from: GraphNode | string, to: GraphNode | string, reason: EdgeReason): void;
}

/**
 * One step of building the graph. Wherever it stands in the list, a transformer of your own runs once every declaration
 * has its vertex, and before references, pruning, targeting and closing, so all of those take its work into account.
 */
export interface GraphTransformer {
  readonly name?: string | undefined;
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a method that returns nothing must fit
  transform(draft: GraphDraft): readonly Diagnostic[] | void;
}
