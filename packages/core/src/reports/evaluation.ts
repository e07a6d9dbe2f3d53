import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import { reportValue } from "@tfwalk/hcl/values/report";
import { closeStoredObjects } from "../evaluation/stored-objects";
import type { ValueResult } from "../nodes/node-context";

export function reportEvaluation({ value, diagnostics }: Evaluation, showSensitive: boolean): ValueResult {
  return {
    value: hasErrors(diagnostics) ? undefined : reportValue(closeStoredObjects(value), { showSensitive }),
    diagnostics,
  };
}
