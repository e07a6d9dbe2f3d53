import { traversalsIn } from "@tfwalk/core/decoding/names";
import { objectValue, type Value } from "@tfwalk/hcl/values/value";
import { readAssignments } from "../checkout/variable-files";
import { isDefinite, type Opened } from "../deployments/deployment";
import { NO_NAMES } from "../evaluation/bindings";
import { ANY_NAME, ANYTHING, patternsOfValue } from "../evaluation/patterns";
import type { Scenarios } from "../evaluation/scenarios";
import { valueIn } from "../terragrunt/unit";
import {
  addressesOf,
  addressKey,
  bodyAsExpression,
  isExactAddress,
  settingsInExpression,
  settingsInValue,
  type BackendSettings,
  type StateAddress,
} from "./addresses";

/** A state that a deployment may write. */
export interface KeptState extends StateAddress {
  /** A reader of an exact address that fits surely reads this deployment, in one of its workspaces. */
  readonly isDefinite: boolean;
}

/** Where a deployment keeps its state, in each way that it may be run. */
export function keptStates(opened: Opened, scenarios: Scenarios): KeptState[] {
  const { config, terragrunt, isOpaque } = opened;
  const { backend: type, given } = backendOf(opened);
  if (isOpaque === true && type === undefined) return [{ backend: ANYTHING, parts: [], isDefinite: false }];
  const backend = type ?? "local";
  const root = terragrunt?.unit.directory ?? config.directory;
  const body = config.root.module.backend?.body;
  const expression = body && bodyAsExpression(body);
  const hasWorkspace = isDefinite(opened) && !(backend === "cloud" && config.workspace === "default");

  const statesWith = (written: BackendSettings): KeptState[] => {
    const settings: BackendSettings = (name) =>
      [...given, written].map((source) => source(name)).find((forms) => forms.length > 0) ?? [];
    // Tags choose workspaces by a list that only the service has.
    const isByTags = backend === "cloud" && settings("workspaces.name").length === 0 && !hasWorkspace;
    const workspaces = hasWorkspace ? [config.workspace] : [ANY_NAME];
    const isSure = !isByTags && addressesOf(backend, settings, ["default"], root).every(isExactAddress);
    return addressesOf(backend, settings, workspaces, root).map((address) => ({ ...address, isDefinite: isSure }));
  };
  if (expression === undefined) return statesWith(() => []);
  if (traversalsIn(expression).length === 0)
    return statesWith(settingsInExpression({ expression, frame: scenarios.common, names: NO_NAMES }));
  const states = scenarios.answers({ expression, binders: [] }, config.root, {
    ask: (frame, names) => statesWith(settingsInExpression({ expression, frame, names })),
    isSettled: () => false,
  });
  return [...new Map(states.map((state) => [addressKey(state) + String(state.isDefinite), state])).values()];
}

/** The backend's type, and the settings that are given from outside its block, the strongest first. */
function backendOf({ config, checkout, declaration, terragrunt }: Opened): {
  backend: string | undefined;
  given: BackendSettings[];
} {
  const ofUnit = (name: string): Value | undefined =>
    valueIn(terragrunt?.unit.sections ?? [], "remote_state", name)?.value;
  const files = (declaration?.backendFiles ?? []).map((path) => readAssignments(checkout, path)).reverse();
  const declared = [declaration?.backendValues ?? new Map<string, Value>(), ...files].map(objectValue);
  const block = config.root.module.backend;
  const ofBlock = block?.type === "backend" ? block.labels[0] : block?.type;
  const named = ofUnit("backend");
  return {
    backend: named === undefined ? ofBlock : patternsOfValue(named)[0],
    given: [...declared, ofUnit("config")].map(settingsInValue),
  };
}
