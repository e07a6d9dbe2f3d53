import { formatDeclaration, formatInstance } from "@tfwalk/core/addresses/instance";
import { CERTAIN, objectName, whyKept, type Change } from "@tfwalk/core/changes/change";
import type { Config } from "@tfwalk/core/config/model";
import { reach, type Digraph } from "@tfwalk/core/graph/digraph";
import { isProvider, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import { placementOf } from "@tfwalk/core/state/placement";
import type { State } from "@tfwalk/core/state/state";

/** The changes of a plan that destroys. `planned` is the normal plan, which OpenTofu makes first to refresh the state. */
export function destroyEverything(
  config: Config,
  state: State,
  planned: readonly Change[],
  planGraph: Digraph<GraphNode>,
): Change[] {
  const byName = new Map(planned.map((change) => [objectName(change), change]));
  const objects = state.instances.flatMap(({ address, deposed, movedFrom, provider, skipDestroy }): Change[] => {
    if (address.resource.mode !== "managed") return [];
    const name = formatInstance(address);
    const normal = byName.get(objectName({ name, deposed }));
    const placement = placementOf(address, config);
    const resource = placement.kind === "declared" ? placement.resource : undefined;
    const reason = whyKept(resource, { skipDestroy });
    // A removed block spares a deposed object here, and no other.
    const isForgotten = reason !== undefined || (deposed !== undefined && normal?.action === "forget");
    return [
      {
        address,
        name,
        deposed,
        previousAddress: movedFrom,
        action: isForgotten ? "forget" : "delete",
        alternatives: CERTAIN,
        createsFirst: false,
        provider: normal?.provider ?? provider,
        reason,
        resource,
        protection: normal?.protection,
        schema: normal?.schema,
        before: normal?.before,
      },
    ];
  });
  // What was read while refreshing is in the state now, and leaves it.
  const read = planned.filter(
    ({ address, action, reason }) =>
      address.resource.mode === "data" && (action !== "read" || reason === "read_because_check_nested"),
  );
  const forProviders = reach(
    planGraph.vertices.filter(({ value }) => isProvider(value)),
    "out",
  );
  const needed = new Set(Array.from(forProviders, ({ value }) => value.address));
  const opened = planned.filter(({ action, address }) => action === "open" && needed.has(formatDeclaration(address)));
  return [
    ...objects,
    ...read.map((change): Change => ({ ...change, action: "delete", alternatives: CERTAIN })),
    ...opened,
  ];
}
