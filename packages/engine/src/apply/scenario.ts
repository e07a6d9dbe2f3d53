import { formatDeclaration } from "@tfwalk/core/addresses/instance";
import type { Change } from "@tfwalk/core/changes/change";
import { refreshState } from "@tfwalk/core/changes/refresh";
import type { Config } from "@tfwalk/core/config/model";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { findCreateFirst, type CreateFirst } from "@tfwalk/core/graph/create-first";
import type { Digraph } from "@tfwalk/core/graph/digraph";
import { isStep, type GraphNode, type GraphNodeStep } from "@tfwalk/core/nodes/capabilities";
import type { Schemas } from "@tfwalk/core/schemas/lookup";
import type { State } from "@tfwalk/core/state/state";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { build, type BuildOptions } from "@tfwalk/transformers/build";
import { destroyEverything } from "./destroy";

/** All that the graph of an apply is built from. A trial is a copy with something changed. */
export interface Scenario extends Pick<BuildOptions, "target" | "exclude"> {
  readonly kind: "apply" | "destroy";
  readonly config: Config;
  readonly schemas: Schemas;
  /** After the moves. */
  readonly state: State;
  /** The state is that of a real plan, whose refresh is done. */
  readonly isRefreshed?: boolean | undefined;
  /** Those of a normal plan. A destroy makes its own from the state, and uses these for its refresh. */
  readonly changes: readonly Change[];
  /** Built anew where it is absent. */
  readonly planGraph?: Digraph<GraphNode> | undefined;
  /** An edit to try: `create_before_destroy` for some blocks. */
  readonly settings?: ReadonlyMap<string, boolean> | undefined;
  /** An edit to try: the range of an entry of `depends_on` to remove. */
  readonly without?: Range | undefined;
}

export interface BuiltScenario {
  readonly built: BuiltGraph;
  readonly planGraph: Digraph<GraphNode>;
  readonly createFirst: CreateFirst;
}

export function planGraphOf({ config, schemas, state, target, exclude, without }: Scenario): BuiltGraph {
  return build(config, { target, exclude, given: { state, schemas, without } });
}

export function buildScenario(scenario: Scenario): BuiltScenario {
  const { kind, config, schemas, target, exclude, settings, without } = scenario;
  const planGraph = scenario.planGraph ?? planGraphOf(scenario).graph;
  const createFirst = findCreateFirst(planGraph, settings);
  const isEdited = settings !== undefined || without !== undefined;
  const planned = isEdited
    ? scenario.changes.map((change) => ({
        ...change,
        createsFirst: createFirst.has(formatDeclaration(change.address)),
      }))
    : scenario.changes;
  const state = scenario.isRefreshed === true ? scenario.state : refreshState(scenario.state, planned);
  const changes = kind === "destroy" ? destroyEverything(config, state, planned, planGraph) : planned;
  const operation = { kind, changes, planGraph, createFirst };
  return {
    built: build(config, { target, exclude, given: { state, schemas, operation, without } }),
    planGraph,
    createFirst,
  };
}

export function stepsIn({ graph }: BuiltGraph): GraphNodeStep[] {
  return graph.vertices.map(({ value }) => value).filter(isStep);
}
