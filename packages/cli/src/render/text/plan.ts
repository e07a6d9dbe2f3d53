import type { PlanResult, ResourceReport } from "@tfwalk/library/index";
import type { Line } from "../../io/line";
import { applyOrderLines } from "./apply-order";
import { checkLines } from "./checks";
import { supplierLines } from "./functions";
import { gapLines } from "./gaps";
import { sections } from "./layout";
import { outputLines } from "./outputs";
import { resourceLines, type ResourceView } from "./resources";
import { summaryLines, type Destroying } from "./summary";
import { waveLines } from "./waves";

export interface PlanView extends ResourceView {
  /** Fold nothing. */
  readonly full: boolean;
  /** Leave out the walk order, the provider functions and the instances that stay as they are. */
  readonly onlyChanges: boolean;
  readonly destroy: Destroying | undefined;
}

export function planLines(result: PlanResult, view: PlanView): Iterable<Line> {
  const { full, onlyChanges, showSensitive } = view;
  const resources = onlyChanges ? result.resources.filter(mayChange) : result.resources;
  return sections([
    onlyChanges ? [] : waveLines(result.steps, full),
    onlyChanges ? [] : supplierLines(result.functions, full),
    resourceLines(resources, view),
    applyOrderLines(result.applyOrder, full),
    checkLines(result.checks, full),
    outputLines(result, showSensitive),
    gapLines(result.gaps, full),
    summaryLines(result, view.destroy),
  ]);
}

function mayChange({ action, actions, possibleActions, mode }: ResourceReport): boolean {
  if (mode === "data" && action === "read") return (actions ?? possibleActions?.[0])?.[0] === "read";
  return action !== "no-op" && action !== "open";
}
