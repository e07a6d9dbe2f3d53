import type { PlanResult } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { heading } from "./layout";

/** What a plan to destroy starts from. */
export type Destroying = "state" | "no-state";

const QUIET = {
  plan: "Your infrastructure matches the configuration.",
  state: "No objects need to be destroyed.",
  "no-state": "No state was read, so nothing is known to exist. Give one with --state to see what would be destroyed.",
};

/** OpenTofu's one line, with two more counts for what only tfwalk cannot tell. A plan that failed has none. */
export function summaryLines(result: PlanResult, destroy: Destroying | undefined): Line[] {
  const { status, resources, outputs, removedOutputs, gaps } = result;
  if (status !== "complete") return [];
  const managed = resources.filter(({ mode }) => mode === "managed");
  const doing = (step: string): number => managed.filter(({ actions }) => actions?.includes(step)).length;
  const deferred = managed.filter(({ action }) => action === "deferred").length;
  const undecided = managed.filter(({ possibleActions }) => possibleActions !== undefined).length;
  const unlessZero = (amount: number, words: string): string[] => (amount === 0 ? [] : [`${amount} ${words}`]);
  const counts = [
    ...unlessZero(managed.filter(({ action }) => action === "import").length, "to import"),
    `${doing("create")} to add`,
    `${doing("update")} to change`,
    `${doing("delete")} to destroy`,
    ...unlessZero(doing("forget"), "to forget"),
    ...unlessZero(undecided, "undecided"),
    ...unlessZero(deferred, "deferred"),
  ];
  const isQuiet =
    managed.every(({ action }) => action === "no-op") &&
    resources.every(({ actions }) => actions?.[0] !== "read") &&
    Object.values(outputs).every(({ action }) => action === "no-op") &&
    Object.keys(removedOutputs).length + gaps.length === 0;
  return [
    isQuiet
      ? [styled("bold", "No changes."), ` ${QUIET[destroy ?? "plan"]}`]
      : heading("Plan", `${counts.join(", ")}.`),
  ];
}
