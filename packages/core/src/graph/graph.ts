import type { DirectedGraph } from "graphology";
import type { Range } from "@tfwalk/hcl/diagnostics/range";

export interface VertexAttributes {
  /**
   * `variable`, `local`, `output`, `resource`, `data`, `ephemeral`, `module`, `check`, `provider`, `root`, or a
   * transformer's own kind.
   */
  readonly kind: string;
  readonly address: string;
  readonly module: string;
  readonly range?: Range | undefined;
  /** For a provider configuration, its name in `provider` arguments: `aws` or `aws.west`. */
  readonly localName?: string | undefined;
  /** For a resource, a data source or an ephemeral resource, its type, such as `aws_vpc`. */
  readonly resourceType?: string | undefined;
  /** For a step of an apply. With `no-op` it only tests the conditions of an instance. */
  readonly action?: "create" | "update" | "destroy" | "forget" | "read" | "open" | "no-op" | undefined;
  /** The step is one of the two that replace an instance. */
  readonly replacement?: true | undefined;
  /** Only a provider could decide the step's action, so this one is assumed. */
  readonly assumed?: true | undefined;
  /** The vertex only keeps order, as `(close)` and `root` do; another vertex stands for its declaration. */
  readonly bookkeeping: boolean;
  /** 1 with no dependencies, else one more than the highest among them. The members of a cycle share a wave. */
  readonly wave: number;
}

/** Why one vertex waits for another. */
export interface EdgeReason {
  /**
   * Such as `reference`, `depends-on`, `provider` or `provider-function`. An apply adds `replace`, `stored-dependency`,
   * `configured-dependency` and `create-before-destroy`. A transformer may bring kinds of its own.
   */
  readonly kind: string;
  readonly range?: Range | undefined;
  /** For `provider-function`, the name as called. */
  readonly function?: string | undefined;
  /** Explains an edge that the source line does not make plain. */
  readonly note?: string | undefined;
}

export interface EdgeAttributes {
  readonly reasons: readonly EdgeReason[];
  /** The edge is on a reported loop. */
  readonly cycle?: true | undefined;
}

/** `from` waits for `to`. */
export interface Edge {
  readonly from: string;
  readonly to: string;
  readonly reasons: readonly EdgeReason[];
}

export interface GraphAttributes {
  /**
   * What an opaque module may do: each output may read each argument and use each provider that the module can see.
   * These lead through the module's `(close)` vertex. As real edges they could invent a cycle.
   */
  readonly assumedEdges: readonly Edge[];
}

/** A graphology graph whose keys are vertex names. An edge's source waits for its target. */
export type DependencyGraph = DirectedGraph<VertexAttributes, EdgeAttributes, GraphAttributes>;
