import { identical } from "@tfwalk/hcl/values/equality";
import { AS_WRITTEN, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { reportValue } from "@tfwalk/hcl/values/report";
import { compareText } from "@tfwalk/hcl/values/text";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Findings } from "./findings";
import type { ModuleInstance } from "./module-instance";
import { matchesStored } from "./resources/compare";
import { closeStoredObjects } from "./resources/schemaless";
import type { OutputReport, PlanResult } from "./result";
import { describeOrigin } from "./unknowns";

interface Options {
  /** The outputs in the state. */
  readonly stored: ReadonlyMap<string, Value>;
  /** A targeted plan removes no output. */
  readonly isPartial: boolean;
  readonly showSensitive: boolean;
}

export function reportOutputs(
  root: ModuleInstance,
  findings: Findings,
  options: Options,
): Pick<PlanResult, "outputs" | "removedOutputs"> {
  const declared = root.tree.module.outputs;
  const outputs = byName(root.outputs).map(([name, planned]): [string, OutputReport] => {
    const value = closeStoredObjects(planned);
    if (value.origin?.offline === true) {
      const detail = `It depends on ${describeOrigin(value.origin)}.`;
      findings.addGap({ kind: "unknown-output", subject: `output.${name}`, detail, range: declared.get(name)?.range });
    }
    const before = options.stored.get(name);
    const action = actionOf(value, before);
    const isCompared = before !== undefined && action !== "no-op";
    return [
      name,
      { ...reportValue(value, options), action, ...(isCompared && { before: reportValue(before, options) }) },
    ];
  });
  const removed = byName(options.stored).filter(([name]) => !declared.has(name) && !options.isPartial);
  return {
    outputs: Object.fromEntries(outputs),
    removedOutputs: Object.fromEntries(removed.map(([name, value]) => [name, reportValue(value, options)])),
  };
}

function byName(values: ReadonlyMap<string, Value>): [string, Value][] {
  return [...values].sort(([a], [b]) => compareText(a, b));
}

function actionOf(value: Value, before: Value | undefined): OutputReport["action"] {
  if (before === undefined) return value.kind === "null" ? "no-op" : "create";
  if (!value.whollyKnown) return value.origin?.offline === true ? "unknown" : "update";
  if ((value.marks & SENSITIVE) !== (before.marks & SENSITIVE)) return "update";
  const isSame = identical(value, before) || ((value.deepMarks & AS_WRITTEN) !== 0 && matchesStored(value, before));
  return isSame ? "no-op" : "update";
}
