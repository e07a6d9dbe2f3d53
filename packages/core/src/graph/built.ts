import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { InstanceAddress } from "../addresses/instance";
import type { GraphNode } from "../nodes/capabilities";
import type { ResourceNode } from "../nodes/resource";
import type { Digraph } from "./digraph";
import type { ProviderBinding, ProviderFunctionTracker } from "./function-tracker";
import type { Edge } from "./graph";

/** All that building leaves. The walk runs on it as it is, and callers of the library get what `publish` makes of it. */
export interface BuiltGraph {
  /** It may have cycles. */
  readonly graph: Digraph<GraphNode>;
  readonly assumedEdges: readonly Edge[];
  readonly tracker: ProviderFunctionTracker;
  readonly resourceProviders: ReadonlyMap<ResourceNode, ProviderBinding>;
  readonly targets: readonly InstanceAddress[];
  readonly excludes: readonly InstanceAddress[];
  /**
   * By vertex: errors that leave the graph whole but fail the plan, such as an undeclared reference. The calls of one
   * module share one object for each fault. `root` has the faults of the vertices that targeting left out.
   */
  readonly faults: ReadonlyMap<string, readonly Diagnostic[]>;
  /** By the range of a reference: faults that fail the plan only if that reference is evaluated. */
  readonly latentFaults: ReadonlyMap<Range, Diagnostic>;
  /** Warnings of what fails only if it is evaluated. A plan leaves them out, since it finds out. */
  readonly doubts: readonly Diagnostic[];
  /** Without those of loading, the faults and the cycles. After an error here, there is no walk. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}
