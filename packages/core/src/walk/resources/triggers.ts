import { error, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Expression, Step } from "@tfwalk/hcl/syntax/ast";
import { identical } from "@tfwalk/hcl/values/identical";
import { isInexact } from "@tfwalk/hcl/values/inexact";
import { AS_STORED } from "@tfwalk/hcl/values/marks";
import { toDouble } from "@tfwalk/hcl/values/number";
import type { Value } from "@tfwalk/hcl/values/value";
import { formatKey, type InstanceKey } from "../../addresses/instance";
import { certaintyOf, strongest, type Certainty } from "../../changes/certainty";
import { isCertain, type Action, type Change, type Verdict } from "../../changes/change";
import type { InstanceScope } from "../../evaluation/instance-scope";
import type { ResourceInstances } from "../../evaluation/module-instance";
import { partOf } from "../../state/paths";
import { matchesStored } from "./compare";

/** Whether a trigger fires. `assumed` is a `maybe` that comes true if the assumed actions of other instances do. */
export type Firing = Certainty | "assumed";

export function strongestFiring(firings: readonly Firing[]): Firing {
  if (!firings.includes("assumed")) return strongest(firings as readonly Certainty[]);
  return firings.includes("yes") ? "yes" : "assumed";
}

/** Makes the replacement the assumed action of an instance whose trigger is assumed to fire. */
export function assumeReplaced({ action, alternatives }: Verdict): Pick<Verdict, "action" | "alternatives"> {
  if (!alternatives.includes("replace")) return { action, alternatives };
  return { action: "replace", alternatives: [action, ...alternatives.filter((other) => other !== "replace")] };
}

/** Whether one entry of `replace_triggered_by` fires. */
export function isTriggered(reference: Expression, scope: InstanceScope): Firing | Diagnostic {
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

function alters(action: Action): boolean {
  return action === "update" || action === "replace";
}

function isAltered(change: Change): Firing {
  const certainty = certaintyOf(change, alters);
  return certainty === "maybe" && alters(change.action) ? "assumed" : certainty;
}

// Each instance of the triggered block asks about all those of the other.
const wholes = new WeakMap<ResourceInstances, Firing>();

function anyIsAltered(planned: ResourceInstances): Firing {
  const certainty = wholes.get(planned) ?? strongestFiring(Array.from(planned.changes.values(), isAltered));
  wholes.set(planned, certainty);
  return certainty;
}

function attributeChanges(change: Change, path: readonly { key: InstanceKey; isAttribute: boolean }[]): Firing {
  const follow = (start: Value | undefined): Value | undefined =>
    path.reduce((part, { key, isAttribute }) => {
      // Unlike in an expression, `.name` finds nothing in a map here, nor `["name"]` in an object.
      const isExact = change.schema !== undefined && part !== undefined && !isInexact(part);
      if (isExact && part.type.kind === (isAttribute ? "map" : "object")) return undefined;
      if (part?.kind !== "unknown") return partOf(part, String(key));
      return part.refinements.attributes?.get(String(key)) ?? part;
    }, start);
  const [old, planned] = [follow(change.before), follow(change.after)];
  // An update is assumed to change only the arguments that differ, and a replacement all that is not known to stay.
  const isNamed = change.changedArguments?.includes(String(path[0]?.key)) === true;
  const unsure = change.action === "replace" || (change.action === "update" && isNamed) ? "assumed" : "maybe";
  if (old === undefined || planned === undefined)
    return old === planned ? "no" : isCertain(change) && change.schema ? "yes" : unsure;
  if (planned.origin?.offline === true) return unsure;
  if (change.schema === undefined || isInexact(planned)) return matchesStored(planned, old) ? "no" : unsure;
  if (planned.whollyKnown && identical(planned, old)) return (planned.deepMarks & AS_STORED) === 0 ? "no" : "unlikely";
  // Whether a difference is a change is up to the provider.
  return isAltered(change) === "yes" ? "yes" : unsure;
}

function keyOf(step: Step, scope: InstanceScope): InstanceKey {
  if (step.kind !== "index") return step.kind === "attribute" ? step.name : undefined;
  const { value } = scope.evaluate(step.key);
  if (value.kind === "number") return toDouble(value.value);
  return value.kind === "string" ? value.value : undefined;
}
