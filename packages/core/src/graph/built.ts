import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { InstanceAddress } from "../addresses/instance";
import type { GraphNode } from "../nodes/capabilities";
import type { ResourceNode } from "../nodes/resource";
import type { ProviderBinding, ProviderFunctionTracker } from "./function-tracker";
import type { DependencyGraph } from "./graph";

/** All that building leaves for the walk. Callers of the library see only the graph. */
export interface BuiltGraph {
  readonly graph: DependencyGraph;
  readonly nodes: ReadonlyMap<string, GraphNode>;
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
  /** Without those of loading, and without the faults. After an error here, such as a cycle, there is no walk. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}
