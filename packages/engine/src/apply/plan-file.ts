import { formatDeclaration } from "@tfwalk/core/addresses/instance";
import { objectName, type Action, type Change, type Deferral } from "@tfwalk/core/changes/change";
import { readPlan, type SavedChange } from "@tfwalk/core/changes/read-plan";
import type { Config } from "@tfwalk/core/config/model";
import { openFileInput, type FileInput } from "@tfwalk/core/state/file-input";
import { withOwnRegistry } from "@tfwalk/core/state/open";
import { placementOf } from "@tfwalk/core/state/placement";
import { changeState, type DraftInstance, type State, type StoredInstance } from "@tfwalk/core/state/state";
import { StateIndex } from "@tfwalk/core/state/state-index";
import { error, hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { savedSchemas } from "@tfwalk/providers/schema/saved";
import type { PlanOptions } from "../options";
import { priorState } from "../prior-state";
import { planGraphOf, storedName, type Scenario } from "./scenario";
import { outsideTargets } from "./targeted";

interface FromFile {
  /** Undefined after an error. */
  readonly scenario: Scenario | undefined;
  readonly deferrals: readonly Deferral[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** Takes the changes from a real plan. The state, where there is one, adds what the plan's JSON leaves out. */
export function scenarioFromFile(config: Config, options: PlanOptions, file: FileInput): FromFile {
  const failed = (diagnostics: readonly Diagnostic[]): FromFile => ({
    scenario: undefined,
    deferrals: [],
    diagnostics,
    gaps: [],
  });
  if ((options.replace?.length ?? 0) > 0) {
    return failed([
      error(
        "Invalid combination of arguments",
        "A plan file has its actions already, so nothing more can be replaced.",
      ),
    ]);
  }
  const source = openFileInput(config, file, "readSize");
  const saved = "severity" in source ? source : readPlan(source, config.limits);
  if ("severity" in saved) return failed([saved.code === "invalid-character-encoding" ? notText(saved) : saved]);
  const [given, { schemas, ...ofSchemas }] = [priorState(config, options), savedSchemas(config, options)];
  const state = mergeStates(saved.priorState && withOwnRegistry(saved.priorState, config), given.state);
  const { changes, deferrals, strangers } = placeChanges(saved.changes, config, state);

  const isDestroy = options.destroy === true || destroysEverything(changes);
  const base = { config, schemas, state, changes, target: options.target, exclude: options.exclude };
  const scenario: Scenario = {
    ...base,
    kind: isDestroy ? "destroy" : "apply",
    refresh: saved.priorState === undefined ? "merging" : "done",
  };
  const plan = planGraphOf(scenario);
  const diagnostics = [
    ...given.diagnostics,
    ...ofSchemas.diagnostics,
    ...plan.diagnostics,
    ...plan.cycles.map(({ diagnostic }) => diagnostic),
    ...mismatch(strangers, options.destroy === true && changes.some(({ action }) => KEEPING.has(action))),
  ];
  if (hasErrors(diagnostics)) return failed(diagnostics);
  const whole = { ...scenario, planGraph: plan.graph, ...(isDestroy && { state: onlyDestroyed(state, changes) }) };
  const outside = outsideTargets(whole, plan);
  if (outside.length > 0) return failed([...diagnostics, ...outside]);
  const gaps = lackingState(changes, isDestroy, options.state === undefined ? undefined : given.state);
  return { scenario: whole, deferrals, diagnostics, gaps };
}

const KEEPING: ReadonlySet<Action> = new Set(["create", "update", "replace"]);

/** The plan's own prior state has the dependencies after the refresh. */
function mergeStates(prior: State | undefined, stored: State): State {
  if (prior === undefined) return stored;
  const byName = new Map(stored.instances.map((instance) => [storedName(instance), instance]));
  return changeState(prior, (draft) => {
    for (const [at, instance] of prior.instances.entries()) {
      const { provider, createBeforeDestroy } = byName.get(storedName(instance)) ?? {};
      if (provider !== undefined) Object.assign(draft[at] as DraftInstance, { provider, createBeforeDestroy });
    }
  });
}

function placeChanges(
  saved: readonly SavedChange[],
  config: Config,
  state: State,
): { changes: Change[]; deferrals: Deferral[]; strangers: string[] } {
  const stored = new StateIndex(state);
  const placed = { changes: [] as Change[], deferrals: [] as Deferral[], strangers: [] as string[] };
  const seen = new Set<string>();
  for (const change of saved) {
    const placement = placementOf(change.address, config);
    const resource = placement.kind === "declared" ? placement.resource : undefined;
    const isRemoval = change.action === "delete" || change.action === "forget";
    if (seen.size === seen.add(objectName(change)).size) continue;
    if (resource === undefined && !isRemoval && placement.kind === "removed") placed.strangers.push(change.name);
    else if (resource === undefined && !isRemoval) placed.deferrals.push({ ...change, resource });
    else placed.changes.push({ ...change, resource, provider: stored.at(change.name)?.provider ?? change.provider });
  }
  return placed;
}

/** The JSON does not name the mode. Only a destroy deletes a current object and gives no reason. */
function destroysEverything(changes: readonly Change[]): boolean {
  const isUnexplained = ({ action, reason, deposed }: Change): boolean =>
    action === "delete" && reason === undefined && deposed === undefined;
  return changes.some(isUnexplained) && !changes.some(({ action }) => KEEPING.has(action) || action === "no-op");
}

/** A destroy is made from the state, so that must hold only the objects which the plan destroys. */
function onlyDestroyed(state: State, changes: readonly Change[]): State {
  const listed = new Set(changes.map(objectName));
  const isListed = (stored: StoredInstance): boolean =>
    stored.address.resource.mode === "data" || listed.has(storedName(stored));
  return { ...state, instances: state.instances.filter(isListed) };
}

function mismatch([first, ...others]: readonly string[], isNoDestroy: boolean): Diagnostic[] {
  if (isNoDestroy)
    return [error("Invalid combination of arguments", "This plan creates or updates objects, so it is no destroy.")];
  if (first === undefined) return [];
  const names = others.length === 0 ? first : `${first} and ${others.length} more`;
  const detail = `The plan has ${names}, which this configuration does not declare. Give the plan that was made from it.`;
  return [error("Plan does not match the configuration", detail)];
}

function lackingState(changes: readonly Change[], isDestroy: boolean, given: State | undefined): Gap[] {
  const stored = new Set(given?.instances.map(storedName));
  const detail =
    (given === undefined ? "" : "The state lacks it, so that is not the one that the plan was made from. ") +
    "A plan's JSON does not say which provider configuration made it, or whether it had create_before_destroy. The default one, and no such setting, are assumed.";
  const leaving = changes.filter(
    (change) =>
      change.action === "delete" && (change.resource === undefined || !isDestroy) && !stored.has(objectName(change)),
  );
  return [...new Set(leaving.map(({ address }) => formatDeclaration(address)))].map((subject) => ({
    kind: "plan-without-state",
    subject,
    detail,
  }));
}

/** The file that users have at hand is the binary one, so that is the likeliest cause. */
function notText(diagnostic: Diagnostic): Diagnostic {
  const detail =
    "The plan file is not UTF-8 text. Give the output of `tofu show -json PLAN`, saved as UTF-8, and not the binary file that `tofu plan -out` writes.";
  return { ...diagnostic, detail };
}
