import { compareAddresses } from "@tfwalk/core/addresses/order";
import { isCertain, objectName, type Action, type Change } from "@tfwalk/core/changes/change";
import { checkDestroy } from "@tfwalk/core/changes/prevent-destroy";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import type { Cycle } from "@tfwalk/core/graph/cycles";
import { isStep } from "@tfwalk/core/nodes/capabilities";
import type { ApplyStep, WayOut } from "@tfwalk/core/reports/result";
import { isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { explainCycle, possibleCycle } from "./explain-cycle";
import { orderOfActions } from "./order";
import { buildScenario, stepsIn, type Scenario } from "./scenario";
import { skippedSteps } from "./targeted";
import { findWaysOut } from "./ways-out";

const MILDEST_FIRST: readonly Action[] = ["no-op", "update"];

/** The apply of a plan. */
export interface Apply {
  readonly built: BuiltGraph;
  /** What the plan reports. For a destroy, the objects that targeting leaves in it. */
  readonly changes: readonly Change[];
  readonly diagnostics: readonly Diagnostic[];
  readonly waysOut: readonly WayOut[];
  order(): ApplyStep[];
}

/** Builds the graph of the apply. A cycle is an error only where no choice of a provider avoids it. */
export function planApply(given: Scenario): Apply {
  const { built, planGraph } = buildScenario(given);
  const scenario = { ...given, planGraph };
  const changes = given.kind === "destroy" ? destroyed(built) : given.changes;
  const kept = changes.flatMap(({ action, deposed, name, resource, protection }) =>
    given.kind === "destroy" && action === "delete" && deposed === undefined && resource !== undefined
      ? checkDestroy(name, resource, protection)
      : [],
  );
  const errors = [...built.diagnostics, ...kept].filter(isError);
  const cycles = errors.length > 0 ? { diagnostics: [], waysOut: [] } : judgeCycles(scenario, built);
  const isOrdered = errors.length === 0 && built.cycles.length === 0;
  return {
    built,
    changes,
    diagnostics: [
      ...errors,
      ...kept.filter((diagnostic) => !isError(diagnostic)),
      ...cycles.diagnostics,
      ...(isOrdered ? skippedSteps(changes, built) : []),
    ],
    waysOut: cycles.waysOut,
    order: () => (isOrdered ? orderOfActions(built, scenario) : []),
  };
}

function destroyed(built: BuiltGraph): Change[] {
  const steps = stepsIn(built).filter(({ kind }) => kind === "resource");
  return steps.map(({ change }) => change).sort((a, b) => compareAddresses(objectName(a), objectName(b)));
}

function judgeCycles(scenario: Scenario, built: BuiltGraph): { diagnostics: Diagnostic[]; waysOut: WayOut[] } {
  const isOpen = (change: Change): boolean => !isCertain(change) && change.presumed !== true;
  const choosing = (choose: (change: Change) => Action | undefined): Scenario => ({
    ...scenario,
    changes: scenario.changes.map((change) =>
      isOpen(change) ? { ...change, action: choose(change) ?? change.action } : change,
    ),
  });
  const hasChoices = scenario.changes.some(isOpen);
  if (built.cycles.length > 0) {
    const least = choosing(({ action, alternatives }) =>
      MILDEST_FIRST.find((mild) => mild === action || alternatives.includes(mild)),
    );
    const sure = hasChoices ? buildScenario(least).built : built;
    const waysOut = findWaysOut(scenario, built);
    const choiceIn = ({ members }: Cycle): string =>
      members.filter(isStep).some(({ change }) => isOpen(change) && change.action === "replace")
        ? "a replacement"
        : "an update";
    const diagnostics = (sure.cycles.length > 0 ? sure : built).cycles.map((cycle) =>
      sure.cycles.length > 0 ? explainCycle(cycle, waysOut) : possibleCycle(cycle, waysOut, choiceIn(cycle)),
    );
    return { diagnostics, waysOut };
  }
  if (!hasChoices || scenario.kind === "destroy") return { diagnostics: [], waysOut: [] };
  const most = choosing(({ alternatives }) => alternatives.find((action) => action === "replace"));
  const worst = buildScenario(most).built;
  const waysOut = worst.cycles.length === 0 ? [] : findWaysOut(most, worst);
  return { diagnostics: worst.cycles.map((cycle) => possibleCycle(cycle, waysOut, "a replacement")), waysOut };
}
