import { formatDeclaration } from "@tfwalk/core/addresses/instance";
import { objectName, stepsOf, type Change } from "@tfwalk/core/changes/change";
import { Targeting } from "@tfwalk/core/evaluation/targeting";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import { selectableOf } from "@tfwalk/core/nodes/capabilities";
import { placementOf } from "@tfwalk/core/state/placement";
import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { buildScenario, stepsIn, type Scenario } from "./scenario";

/** The targets of a plan file must be those that made it. Others would drop steps from its order. `plan` is its graph. */
export function outsideTargets(scenario: Scenario, plan: BuiltGraph): Diagnostic[] {
  const targeting = new Targeting(plan.targets, plan.excludes);
  if (!targeting.isPartial) return [];
  const blocks = new Set(plan.graph.vertices.map(({ value }) => selectableOf(value)?.declaration));
  const isOutside = ({ address }: Change): boolean =>
    placementOf(address, scenario.config).kind !== "opaque" &&
    !(blocks.has(formatDeclaration(address)) && targeting.plans(address));
  // A destroy also takes what depends on its targets, which only the graph of its apply has.
  const outside =
    scenario.kind === "destroy"
      ? lackingSteps(scenario.changes, buildScenario(scenario).built)
      : scenario.changes.filter((change) => isAction(change) && isOutside(change));
  if (outside.length === 0) return [];
  const detail = `The plan changes ${namesOf(outside)}, which this targeting leaves out. A plan file has its actions already, so give only the targets or exclusions that it was made with.`;
  return [error("Invalid combination of arguments", detail)];
}

/** OpenTofu applies the targets to the graph of the apply too, where they can keep less than they did in the plan. */
export function skippedSteps(changes: readonly Change[], built: BuiltGraph): Diagnostic[] {
  const skipped = built.targets.length + built.excludes.length === 0 ? [] : lackingSteps(changes, built);
  if (skipped.length === 0) return [];
  const detail = `The plan changes ${namesOf(skipped)}, but with this targeting OpenTofu's apply skips all or part of that change, and so does the order. Target what it skips too, or apply again with no targeting.`;
  return [warning("Applied changes may be incomplete", detail)];
}

function lackingSteps(changes: readonly Change[], built: BuiltGraph): Change[] {
  const counts = new Map<string, number>();
  for (const { change } of stepsIn(built)) counts.set(objectName(change), (counts.get(objectName(change)) ?? 0) + 1);
  return changes.filter(
    (change) => isAction(change) && (counts.get(objectName(change)) ?? 0) < stepsOf(change.action, false).length,
  );
}

function isAction({ action, address }: Change): boolean {
  return action !== "no-op" && address.resource.mode === "managed";
}

function namesOf(changes: readonly Change[]): string {
  const [first = "", ...others] = changes.map(objectName);
  return others.length === 0 ? first : `${first} and ${others.length} more`;
}
