import { compareAddresses } from "@tfwalk/core/addresses/order";
import { isCertain, objectName } from "@tfwalk/core/changes/change";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { isStep, type GraphNodeStep } from "@tfwalk/core/nodes/capabilities";
import { isCurrentWhenDestroyed } from "@tfwalk/core/nodes/step";
import type { ApplyStep } from "@tfwalk/core/reports/result";
import { removalFinder } from "@tfwalk/core/state/placement";
import { StateIndex } from "@tfwalk/core/state/state-index";
import type { Scenario } from "./scenario";

/** The real actions of an apply with no cycle, by wave and then by name. */
export function orderOfActions({ graph }: BuiltGraph, { config, state }: Scenario): ApplyStep[] {
  const waves = new Uint32Array(graph.vertices.length);
  const actions: { readonly node: GraphNodeStep; readonly action: ApplyStep["action"]; readonly wave: number }[] = [];
  for (const { index, out, value: node } of graph.vertices.toSorted((a, b) => a.wave - b.wave)) {
    const below = out.reduce((highest, { to }) => Math.max(highest, waves[to.index] ?? 0), 0);
    const action = isStep(node) ? actionOf(node) : undefined;
    waves[index] = action === undefined ? below : below + 1;
    if (action !== undefined && isStep(node)) actions.push({ node, action, wave: below + 1 });
  }
  actions.sort((a, b) => a.wave - b.wave || compareAddresses(a.node.id, b.node.id));

  const created = new Map(
    actions.filter(({ action }) => action === "create").map(({ node, wave }) => [node.change, wave]),
  );
  const [findRemoval, stored] = [removalFinder(config), new StateIndex(state)];
  return actions.map(({ node: { id, address, change }, action, wave }) => {
    const isReplaced = change.action === "replace";
    // Neither a deposed object nor a tainted one runs its provisioners as it is destroyed.
    const runsAny = action !== "destroy" || (isCurrentWhenDestroyed(change) && stored.at(address)?.tainted !== true);
    const written = runsAny ? ((change.resource ?? findRemoval(change.address))?.provisioners ?? []) : [];
    const provisioners = written.filter(({ when }) => when === action).map(({ type, range }) => ({ type, range }));
    return {
      id,
      address: objectName(change),
      action,
      wave,
      ...(isReplaced && { replacement: true }),
      ...(!isCertain(change) && { assumed: true }),
      ...(isReplaced && action === "destroy" && !change.createsFirst && { downUntil: created.get(change) }),
      ...(provisioners.length > 0 && { provisioners }),
    };
  });
}

/** A data source that leaves the state is no action. */
function actionOf({ step, kind }: GraphNodeStep): ApplyStep["action"] | undefined {
  return step === "no-op" || step === "open" || (step === "destroy" && kind === "data") ? undefined : step;
}
