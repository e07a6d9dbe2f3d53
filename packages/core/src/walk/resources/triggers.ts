import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Expression, Step } from "@tfwalk/hcl/syntax/ast";
import { identical } from "@tfwalk/hcl/values/equality";
import { toDouble } from "@tfwalk/hcl/values/number";
import type { Value } from "@tfwalk/hcl/values/value";
import { formatKey, type InstanceKey } from "../../addresses/instance";
import { partOf } from "../../state/paths";
import { hasKey } from "../expansion";
import type { InstanceScope } from "../scope/instance-scope";
import { matchesStored } from "./compare";
import { certaintyOfChange, type Certainty, type Outcome } from "./outcome";

/** Whether one entry of `replace_triggered_by` fires. */
export function isTriggered(reference: Expression, scope: InstanceScope): Certainty | Diagnostic {
  const traversal = reference.kind === "access" ? reference.source : reference;
  if (traversal.kind !== "traversal") return "maybe";
  const [nameStep, ...steps] = [...traversal.steps, ...(reference.kind === "access" ? reference.steps : [])];
  const name = nameStep?.kind === "attribute" ? `${traversal.name}.${nameStep.name}` : "";
  const resource = scope.instance.tree.module.resources.get(name);
  const planned = resource && scope.instance.resources.get(resource);
  if (planned === undefined || planned.expansion.kind === "deferred") return "maybe";
  if (steps.length === 0) return planned.changes;

  const keys = steps.map((step) => keyOf(step, scope));
  const key = steps[0]?.kind === "index" ? keys.shift() : undefined;
  if (!hasKey(planned.expansion, key)) {
    const where = scope.instance.address === "" ? "the root module" : scope.instance.address;
    const detail = "replace_triggered_by names an instance that the configuration does not have.";
    return error(`no change found for ${name}${formatKey(key)} in ${where}`, detail, reference.range);
  }
  const outcome = planned.outcomes?.get(key);
  if (outcome === undefined || outcome.changes === "no") return "no";
  return keys.length === 0 ? outcome.changes : attributeChanges(outcome, keys);
}

function attributeChanges({ before, value }: Outcome, path: readonly InstanceKey[]): Certainty {
  const follow = (start: Value | undefined): Value | undefined =>
    path.reduce((part, key) => {
      if (part?.kind !== "unknown") return partOf(part, String(key));
      return part.refinements.attributes?.get(String(key)) ?? part;
    }, start);
  const [old, planned] = [follow(before), follow(value)];
  if (old === undefined || planned === undefined) return old === planned ? "no" : "maybe";
  if (value.kind !== "unknown") return certaintyOfChange(identical(planned, old), planned);
  // Whether a difference is a change is up to the provider.
  return matchesStored(planned, old) ? "no" : "maybe";
}

function keyOf(step: Step, scope: InstanceScope): InstanceKey {
  if (step.kind !== "index") return step.kind === "attribute" ? step.name : undefined;
  const { value } = scope.evaluate(step.key);
  if (value.kind === "number") return toDouble(value.value);
  return value.kind === "string" ? value.value : undefined;
}
