import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Expression, Step } from "@tfwalk/hcl/syntax/ast";
import { identical } from "@tfwalk/hcl/values/identical";
import { isInexact } from "@tfwalk/hcl/values/inexact";
import { AS_STORED } from "@tfwalk/hcl/values/marks";
import { toDouble } from "@tfwalk/hcl/values/number";
import type { Value } from "@tfwalk/hcl/values/value";
import { formatKey, type InstanceKey } from "../../addresses/instance";
import { certaintyOf, strongest, type Certainty } from "../../changes/certainty";
import { isCertain, type Change } from "../../changes/change";
import type { InstanceScope } from "../../evaluation/instance-scope";
import type { ResourceInstances } from "../../evaluation/module-instance";
import { partOf } from "../../state/paths";
import { matchesStored } from "./compare";

/** Whether one entry of `replace_triggered_by` fires. */
export function isTriggered(reference: Expression, scope: InstanceScope): Certainty | Diagnostic {
  const traversal = reference.kind === "access" ? reference.source : reference;
  if (traversal.kind !== "traversal") return "maybe";
  const [nameStep, ...steps] = [...traversal.steps, ...(reference.kind === "access" ? reference.steps : [])];
  const name = nameStep?.kind === "attribute" ? `${traversal.name}.${nameStep.name}` : "";
  const resource = scope.instance.tree.module.resources.get(name);
  const planned = resource && scope.instance.resources.get(resource);
  if (planned === undefined || planned.expansion.kind === "deferred") return "maybe";

  const keys = steps.map((step) => keyOf(step, scope));
  const key = steps[0]?.kind === "index" ? keys.shift() : undefined;
  const change = planned.changes.get(key);
  if (steps.length === 0 ? planned.changes.size === 0 : change === undefined) {
    const where = scope.instance.address === "" ? "the root module" : scope.instance.address;
    const detail = "replace_triggered_by names an instance that neither the configuration nor the state has.";
    return withCode(
      "no-change-found",
      error(`no change found for ${name}${formatKey(key)} in ${where}`, detail, reference.range),
    );
  }
  if (steps.length === 0 || change === undefined) return anyIsAltered(planned);
  const altered = isAltered(change);
  if (keys.length === 0 || altered === "no" || altered === "unlikely") return altered;
  const path = steps
    .slice(steps.length - keys.length)
    .map(({ kind }, at) => ({ key: keys[at], isAttribute: kind === "attribute" }));
  return attributeChanges(change, path);
}

function isAltered(change: Change): Certainty {
  return certaintyOf(change, (action) => action === "update" || action === "replace");
}

// Each instance of the triggered block asks about all those of the other.
const wholes = new WeakMap<ResourceInstances, Certainty>();

function anyIsAltered(planned: ResourceInstances): Certainty {
  const certainty = wholes.get(planned) ?? strongest(Array.from(planned.changes.values(), isAltered));
  wholes.set(planned, certainty);
  return certainty;
}

function attributeChanges(change: Change, path: readonly { key: InstanceKey; isAttribute: boolean }[]): Certainty {
  const follow = (start: Value | undefined): Value | undefined =>
    path.reduce((part, { key, isAttribute }) => {
      // Unlike in an expression, `.name` finds nothing in a map here, nor `["name"]` in an object.
      const isExact = change.schema !== undefined && part !== undefined && !isInexact(part);
      if (isExact && part.type.kind === (isAttribute ? "map" : "object")) return undefined;
      if (part?.kind !== "unknown") return partOf(part, String(key));
      return part.refinements.attributes?.get(String(key)) ?? part;
    }, start);
  const [old, planned] = [follow(change.before), follow(change.after)];
  if (old === undefined || planned === undefined)
    return old === planned ? "no" : isCertain(change) && change.schema ? "yes" : "maybe";
  if (planned.origin?.offline === true) return "maybe";
  if (change.schema === undefined || isInexact(planned)) return matchesStored(planned, old) ? "no" : "maybe";
  if (planned.whollyKnown && identical(planned, old)) return (planned.deepMarks & AS_STORED) === 0 ? "no" : "unlikely";
  // Whether a difference is a change is up to the provider.
  return isAltered(change) === "yes" ? "yes" : "maybe";
}

function keyOf(step: Step, scope: InstanceScope): InstanceKey {
  if (step.kind !== "index") return step.kind === "attribute" ? step.name : undefined;
  const { value } = scope.evaluate(step.key);
  if (value.kind === "number") return toDouble(value.value);
  return value.kind === "string" ? value.value : undefined;
}
