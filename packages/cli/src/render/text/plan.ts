import type { PlanResult } from "@tfwalk/library/index";
import type { Line } from "../../io/line";
import { checkLines } from "./checks";
import { supplierLines } from "./functions";
import { gapLines } from "./gaps";
import { sections } from "./layout";
import { outputLines } from "./outputs";
import { resourceLines } from "./resources";
import { waveLines } from "./waves";

export interface PlanView {
  /** Fold nothing. */
  readonly full: boolean;
  readonly showSensitive: boolean;
}

export function planLines(result: PlanResult, { full, showSensitive }: PlanView): Iterable<Line> {
  return sections([
    waveLines(result.steps, full),
    supplierLines(result.functions, full),
    resourceLines(result.resources, showSensitive),
    checkLines(result.checks, full),
    outputLines(result, showSensitive),
    gapLines(result.gaps, full),
  ]);
}
