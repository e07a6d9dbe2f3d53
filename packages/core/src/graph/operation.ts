import type { Change } from "../changes/change";
import type { GraphNode } from "../nodes/capabilities";
import type { CreateFirst } from "./create-first";
import type { Digraph } from "./digraph";

/** What a graph is built for. */
export type Operation = { readonly kind: "plan" } | ApplyOperation;

export interface ApplyOperation {
  /** `destroy` is the apply of a plan that destroys everything. */
  readonly kind: "apply" | "destroy";
  readonly changes: readonly Change[];
  /** The graph of the plan, which says what each block depends on now. */
  readonly planGraph: Digraph<GraphNode>;
  readonly createFirst: CreateFirst;
}
