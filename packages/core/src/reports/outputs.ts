import { identical, mayBeEqual } from "@tfwalk/hcl/values/equality";
import { isInexact } from "@tfwalk/hcl/values/inexact";
import { LIKELY_SECRET, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { isMissedOffline } from "@tfwalk/hcl/values/origin";
import { reportValue } from "@tfwalk/hcl/values/report";
import { compareText } from "@tfwalk/hcl/values/text";
import type { Value } from "@tfwalk/hcl/values/value";
import type { ModuleInstance } from "../evaluation/module-instance";
import type { Notes } from "../evaluation/notes";
import { closeStoredObjects } from "../evaluation/stored-objects";
import { describeOrigin } from "../evaluation/unknowns";
import { isLikelySecret } from "../state/likely-secrets";
import type { OutputReport, PlanResult } from "./result";

interface Options {
  /** The outputs in the state. */
  readonly stored: ReadonlyMap<string, Value>;
  /** A targeted plan removes no output. */
  readonly isPartial: boolean;
  readonly isDestroying: boolean;
  readonly showSensitive: boolean;
}

export function reportOutputs(
  root: ModuleInstance,
  notes: Notes,
  options: Options,
): Pick<PlanResult, "outputs" | "removedOutputs"> {
  const declared = root.tree.module.outputs;
  const outputs = byName(options.isDestroying ? new Map() : root.outputs).map(
    ([name, planned]): [string, OutputReport] => {
      const value = closeStoredObjects(planned);
      if (isMissedOffline(value.origin)) {
        const detail = `It depends on ${describeOrigin(value.origin)}.`;
        notes.addGapFrom(value.origin, {
          kind: "unknown-output",
          subject: `output.${name}`,
          detail,
          range: declared.get(name)?.range,
        });
      }
      if (declared.get(name)?.sensitive === false && mayHoldSecret(value)) {
        const detail =
          "It reads an attribute whose name suggests a secret. If its schema says so too, OpenTofu requires sensitive = true.";
        notes.addGap({ kind: "likely-secret", subject: `output.${name}`, detail, range: declared.get(name)?.range });
      }
      const before = options.stored.get(name);
      const action = actionOf(value, before);
      const isCompared = before !== undefined && action !== "no-op";
      return [
        name,
        { ...reportValue(value, options), action, ...(isCompared && { before: reportValue(before, options) }) },
      ];
    },
  );
  const removed = byName(options.stored).filter(
    ([name]) => (options.isDestroying || !declared.has(name)) && !options.isPartial,
  );
  return {
    outputs: Object.fromEntries(outputs),
    removedOutputs: Object.fromEntries(removed.map(([name, value]) => [name, reportValue(value, options)])),
  };
}

function mayHoldSecret({ deepMarks, origin }: Value): boolean {
  if ((deepMarks & LIKELY_SECRET) !== 0) return true;
  return (
    origin?.untypedResource !== undefined &&
    isLikelySecret(origin.subject.split(".").at(-1) ?? "", origin.untypedResource)
  );
}

function isBothNull(first: Value, second: Value): boolean {
  return first.kind === "null" && second.kind === "null";
}

function byName(values: ReadonlyMap<string, Value>): [string, Value][] {
  return [...values].sort((a, b) => compareText(a[0], b[0]));
}

function actionOf(value: Value, before: Value | undefined): OutputReport["action"] {
  if (before === undefined) return value.kind === "null" ? "no-op" : "create";
  if (!value.whollyKnown) return value.origin?.offline === true ? "unknown" : "update";
  if ((value.marks & SENSITIVE) !== (before.marks & SENSITIVE)) return "update";
  const isSame = isInexact(value) ? mayBeEqual(value, before) : identical(value, before) || isBothNull(value, before);
  return isSame ? "no-op" : "update";
}
