import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { InstanceAddress } from "../addresses/instance";
import type { GraphNode } from "../nodes/capabilities";
import type { Cycle } from "./cycles";
import type { Digraph } from "./digraph";
import type { ProviderBinding, ProviderFunctionTracker } from "./function-tracker";
import type { Edge } from "./graph";

/** The finished graph, with what its transformers found out. The walk runs on it, and callers get a published copy. */
export interface BuiltGraph {
  /** Its waves are numbered. That of an apply may hold junctions. */
  readonly graph: Digraph<GraphNode>;
  readonly cycles: readonly Cycle[];
  readonly assumedEdges: readonly Edge[];
  readonly tracker: ProviderFunctionTracker;
  /** The provider configuration of each node that needs one. */
  readonly providers: ReadonlyMap<GraphNode, ProviderBinding>;
  readonly targets: readonly InstanceAddress[];
  readonly excludes: readonly InstanceAddress[];
  readonly planErrors: PlanErrors;
  /** Without those of loading, the plan errors and the cycles. After an error here, there is no walk. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** Errors that leave the graph whole but fail a plan, such as an undeclared reference. */
export interface PlanErrors {
  /**
   * By the id of the vertex that they fail. The calls of one module share one object for each error. `root` has those of
   * the vertices that targeting left out.
   */
  readonly byVertex: Map<string, readonly Diagnostic[]>;
  /** By the range of a reference that fails a plan only if it is evaluated. */
  readonly ifEvaluated: Map<Range, Diagnostic>;
  /** What a graph warns of, since it may fail a plan. A plan leaves these out, because it finds out. */
  readonly possible: Diagnostic[];
}
