import { formatInstance } from "../addresses/instance";
import { changeState, type DraftInstance, type State } from "../state/state";
import type { Change } from "./change";

/**
 * The state after a refresh that finds no drift. Each object that its block still declares takes on the block's
 * dependencies, `create_before_destroy` and `destroy`. One that does not change also drops its old dependencies.
 */
export function refreshState(state: State, changes: readonly Change[]): State {
  const declared = new Map(
    changes.filter(({ action }) => action !== "delete" && action !== "forget").map((change) => [change.name, change]),
  );
  return changeState(state, (draft) => {
    for (const [at, { address, deposed }] of state.instances.entries()) {
      const change = deposed === undefined ? declared.get(formatInstance(address)) : undefined;
      if (change === undefined || address.resource.mode !== "managed") continue;
      const stored = draft[at] as DraftInstance;
      stored.createBeforeDestroy = change.createsFirst;
      stored.skipDestroy = change.resource?.skipDestroy ?? stored.skipDestroy;
      stored.dependsAsConfigured = true;
      if (change.action === "no-op") stored.dependencies = [];
    }
  });
}
