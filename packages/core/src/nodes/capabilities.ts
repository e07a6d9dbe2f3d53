import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Reference, Referenceable } from "../addresses/reference";
import type { NodeContext } from "../walk/node-context";

export interface GraphNode {
  /** The vertex's name in `tofu graph`, such as `module.net.output.id (expand)`. */
  readonly id: string;
  /** Such as `local` or `provider`. A transformer may bring kinds of its own. */
  readonly kind: string;
  /** The plain address, such as `module.net.output.id`. Several vertices can share one. */
  readonly address: string;
  /** The path of the module that holds it, with no keys; empty for the root. */
  readonly module: string;
  readonly range?: Range | undefined;
  /** It only keeps order, so summaries leave it out. */
  readonly bookkeeping?: boolean | undefined;
}

/** A node that holds expressions. It waits for what they refer to, and for the providers whose functions they call. */
export interface GraphNodeReferencer extends GraphNode {
  references(): readonly Reference[];
}

/** A node that others wait for when they refer to `referencedAs` in the module with the path `referencedIn`. */
export interface GraphNodeReferenceable extends GraphNode {
  readonly referencedIn: string;
  referencedAs(): readonly Referenceable[];
}

/** A node with work to do in the walk. An error among its diagnostics skips the nodes that wait for it. */
export interface GraphNodeExecutable<Context = NodeContext> extends GraphNode {
  execute(context: Context): readonly Diagnostic[] | Promise<readonly Diagnostic[]>;
}

export function isReferencer(node: GraphNode): node is GraphNodeReferencer {
  return "references" in node;
}

export function isReferenceable(node: GraphNode): node is GraphNodeReferenceable {
  return "referencedAs" in node;
}
