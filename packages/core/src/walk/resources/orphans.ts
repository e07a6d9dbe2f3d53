import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { enclosingAddresses } from "../../addresses/contains";
import { formatInstance } from "../../addresses/instance";
import type { Config, Removal, Resource } from "../../config/model";
import { keylessEnd } from "../../state/move-index";
import type { MovedState } from "../../state/moves";
import type { ResourceInstanceAddress, StoredInstance } from "../../state/state";
import type { ModuleInstance } from "../module-instance";
import type { ResourceAction, ResourceReport } from "../result";
import type { Targeting } from "../targeting";
import { presenceOf } from "./presence";
import type { Resources } from "./resources";

/** Decides what becomes of the objects in the state that no planned instance stands for. */
export function planOrphans(
  state: MovedState,
  config: Config,
  root: ModuleInstance,
  { targeting, resources }: { readonly targeting: Targeting; readonly resources: Pick<Resources, "hasReached"> },
): { reports: ResourceReport[]; diagnostics: Diagnostic[] } {
  const removals = removalsOf(config);
  const reports: ResourceReport[] = [];
  const diagnostics: Diagnostic[] = [];
  // A block that was planned is in the graph for a target's sake. Keys in a target spare only instances of a module that stays.
  const isInPlan = (address: ResourceInstanceAddress, isDeclared: boolean): boolean => {
    if (!isDeclared) return targeting.selects(address);
    if (!resources.hasReached(address)) return false;
    return targeting.plans(address) || presenceOf({ module: address.module }, root).kind === "absent";
  };
  for (const stored of [...state.current.values(), ...state.deposed]) {
    if (stored.address.resource.mode !== "managed") continue;
    const presence = presenceOf(stored.address, root);
    const isGone = presence.kind === "absent" || (presence.kind === "present" && stored.deposed !== undefined);
    if (presence.kind === "unknown" && targeting.selects(stored.address)) reports.push(reportOf(stored, "deferred"));
    const declared = presence.kind === "absent" ? presence.resource : undefined;
    if (!isGone || !isInPlan(stored.address, declared !== undefined)) continue;

    const removal = enclosingAddresses(stored.address)
      .map((address) => removals.get(address))
      .find(Boolean);
    const report = reportOf(stored, removal === undefined || removal.destroy ? "destroy" : "forget");
    reports.push(report);
    if (declared?.preventDestroy === true && stored.deposed === undefined)
      diagnostics.push(cannotDestroy(report.address, declared));
  }
  return { reports, diagnostics };
}

export function cannotDestroy(address: string, { range }: Resource): Diagnostic {
  const detail = `The plan would destroy ${address}, which sets prevent_destroy. Undo the change, or drop that setting.`;
  return error("Instance cannot be destroyed", detail, range);
}

function removalsOf(config: Config): ReadonlyMap<string, Removal> {
  const trees = [...config.modules.values()];
  return new Map(
    trees.flatMap((tree) => tree.module.removals.map((block) => [keylessEnd(tree, block.from), block] as const)),
  );
}

function reportOf({ address, movedFrom, deposed }: StoredInstance, action: ResourceAction): ResourceReport {
  return {
    address: formatInstance(address) + (deposed === undefined ? "" : ` (deposed object ${deposed})`),
    mode: "managed",
    type: address.resource.type,
    action,
    ...(movedFrom !== undefined && { previousAddress: formatInstance(movedFrom) }),
  };
}
