import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import { reportValue, type ValueReport } from "@tfwalk/hcl/values/report";
import { closeStoredObjects } from "./resources/schemaless";

export interface ValueResult {
  /** Undefined after an error. */
  readonly value: ValueReport | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export function reportEvaluation({ value, diagnostics }: Evaluation, showSensitive: boolean): ValueResult {
  return {
    value: hasErrors(diagnostics) ? undefined : reportValue(closeStoredObjects(value), { showSensitive }),
    diagnostics,
  };
}
