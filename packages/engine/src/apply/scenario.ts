import { formatDeclaration, formatInstance } from "@tfwalk/core/addresses/instance";
import { CERTAIN, objectName, type Change } from "@tfwalk/core/changes/change";
import { refreshState } from "@tfwalk/core/changes/refresh";
import type { Config } from "@tfwalk/core/config/model";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { findCreateFirst } from "@tfwalk/core/graph/create-first";
import type { Digraph } from "@tfwalk/core/graph/digraph";
import { isStep, type GraphNode, type GraphNodeStep } from "@tfwalk/core/nodes/capabilities";
import type { Schemas } from "@tfwalk/core/schemas/lookup";
import { changeState, type DraftInstance, type State, type StoredInstance } from "@tfwalk/core/state/state";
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
  /** `done` where the state is that of a real plan. */
  readonly refresh: "merging" | "skipped" | "done";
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
}

export function planGraphOf({ config, schemas, state, target, exclude, without }: Scenario): BuiltGraph {
  return build(config, { target, exclude, given: { state, schemas, without } });
}

export function buildScenario(scenario: Scenario): BuiltScenario {
  const { kind, config, schemas, target, exclude, refresh, settings, without } = scenario;
  const planGraph = scenario.planGraph ?? planGraphOf(scenario).graph;
  const createFirst = findCreateFirst(planGraph, settings);
  const isEdited = settings !== undefined || without !== undefined;
  const planned = isEdited
    ? scenario.changes.map((change) => ({
        ...change,
        createsFirst: createFirst.has(formatDeclaration(change.address)),
      }))
    : scenario.changes;
  // A destroy that skips its refresh makes no normal plan first, so its state stays as it is.
  const isKept = refresh === "done" || (refresh === "skipped" && kind === "destroy");
  const state = isKept ? scenario.state : refreshed(scenario, planned);
  const buildWith = (changes: readonly Change[]): BuiltGraph =>
    build(config, {
      target,
      exclude,
      given: { state, schemas, operation: { kind, changes, planGraph, createFirst }, without },
    });
  if (kind === "apply") return { built: buildWith(planned), planGraph };
  const isPartial = (target?.length ?? 0) + (exclude?.length ?? 0) > 0;
  const known = isKept ? planned.filter(({ address }) => address.resource.mode !== "data") : planned;
  const whole = buildWith(
    destroyEverything(config, state, isKept || isPartial ? withStoredReads(state, known) : known, planGraph),
  );
  // Targeting chooses what a destroy plans, and the graph of its apply is then built from only that.
  return { built: isPartial ? buildWith(stepsIn(whole).map(({ change }) => change)) : whole, planGraph };
}

export function stepsIn({ graph }: BuiltGraph): GraphNodeStep[] {
  return graph.vertices.map(({ value }) => value).filter(isStep);
}

/** Without a refresh, only an object that does not change takes on the dependencies of its block. */
function refreshed({ state, refresh }: Scenario, changes: readonly Change[]): State {
  const merged = refreshState(state, changes);
  if (refresh === "merging") return merged;
  const changing = new Set(changes.filter(({ action }) => action !== "no-op").map(({ name }) => name));
  return changeState(merged, (draft) => {
    for (const [at, { address }] of merged.instances.entries()) {
      if (changing.has(formatInstance(address))) (draft[at] as DraftInstance).dependsAsConfigured = undefined;
    }
  });
}

/** A data source that no refresh has read again is still in the state, so a destroy removes it. */
function withStoredReads(state: State, changes: readonly Change[]): Change[] {
  const planned = new Set(changes.map(({ name }) => name));
  const verdict = { action: "no-op", alternatives: CERTAIN, createsFirst: false, resource: undefined } as const;
  const read = state.instances.filter(
    (stored) => stored.address.resource.mode === "data" && !planned.has(storedName(stored)),
  );
  return [
    ...changes,
    ...read.map(({ address, provider }) => ({ ...verdict, address, name: formatInstance(address), provider })),
  ];
}

export function storedName({ address, deposed }: StoredInstance): string {
  return objectName({ name: formatInstance(address), deposed });
}
