import { formatKey, inModule, type InstanceAddress, type InstanceKey } from "@tfwalk/core/addresses/instance";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Module, ModuleTree, Resource } from "@tfwalk/core/config/model";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Opened } from "../deployments/deployment";
import { repetitionBinder, type Names } from "../evaluation/bindings";
import type { Frame } from "../evaluation/frame";
import type { Scenarios } from "../evaluation/scenarios";
import { entriesOf, itemsOf, textOf } from "../evaluation/values";
import { addressTarget, type Target } from "../pieces/cause";
import type { OutputUse } from "../terragrunt/traced";
import type { Unit } from "../terragrunt/unit";
import {
  addressesOf,
  addressKey,
  bodyAsExpression,
  isExactAddress,
  settingsInExpression,
  type BackendSettings,
  type StateAddress,
} from "./addresses";
import { keptStates, type KeptState } from "./kept-states";
import { outputReads, type OutputRead } from "./output-uses";

/** One instance of a data source that reads a state. */
export interface StateRead extends StateAddress {
  /** Its instance key, and the workspace that it names. */
  readonly key: InstanceKey;
  readonly workspace: string | undefined;
}

/** Something in a deployment that waits for another. */
export interface Need {
  readonly kind: "remote-state" | "tfe-outputs" | "dependency" | "depends-on";
  /** Such as `data.terraform_remote_state.net` or `dependency.vpc`. */
  readonly subject: string;
  readonly range: Range;
  /** What it asks for: one of these states, the unit in this folder, or the deployment of this name. */
  readonly states?: readonly StateRead[];
  readonly unit?: string | undefined;
  readonly deployment?: string;
  /** For a data source, its address with no keys. */
  readonly address?: InstanceAddress;
  readonly hasDefaults?: boolean;
  readonly reads: readonly OutputRead[];
}

/** How a deployment meets the others. Ranges name their files as the checkout does. */
export interface Profile {
  /** Undefined where they cannot be listed. */
  readonly outputs: readonly string[] | undefined;
  /** The first line of its configuration's outputs, for pointing at where one is missing. */
  readonly outputsRange: Range | undefined;
  readonly states: readonly KeptState[];
  readonly needs: readonly Need[];
}

const KINDS = new Map<string, Need["kind"]>([
  ["terraform_remote_state", "remote-state"],
  ["tfe_outputs", "tfe-outputs"],
]);
const dataSources = new WeakMap<Module, readonly Resource[]>();

export function profileOf(opened: Opened, scenarios: Scenarios): Profile {
  const { config, checkout, failure, isOpaque, declaration, terragrunt } = opened;
  const { outputs } = config.root.module;
  const [first] = outputs.values();
  const ofData = [...config.modules.values()].flatMap((tree) =>
    stateSourcesIn(tree.module).map((source) => dataNeed(opened, source, tree, scenarios)),
  );
  const declared = (declaration?.dependsOn ?? []).flatMap((deployment): Need[] =>
    declaration ? [{ kind: "depends-on", subject: "depends_on", range: declaration.range, deployment, reads: [] }] : [],
  );
  return {
    outputs: failure !== undefined || isOpaque === true ? undefined : [...outputs.keys()],
    outputsRange: first && checkout.renamed(first.range, config.directory),
    states: keptStates(opened, scenarios),
    needs: [...ofData, ...(terragrunt ? unitNeeds(terragrunt.unit, opened) : []), ...declared],
  };
}

function stateSourcesIn(module: Module): readonly Resource[] {
  const found =
    dataSources.get(module) ??
    [...module.resources.values()].filter(({ address }) => address.mode === "data" && KINDS.has(address.type));
  dataSources.set(module, found);
  return found;
}

function dataNeed({ config, checkout }: Opened, source: Resource, tree: ModuleTree, scenarios: Scenarios): Need {
  const kind = KINDS.get(source.address.type) ?? "remote-state";
  const expression = bodyAsExpression(source.body);
  const binder = repetitionBinder(source.repetition);
  const ask = (frame: Frame, names: Names): StateRead[] => {
    const argument = settingsInExpression({ expression, frame, names });
    const workspaces = argument("workspace");
    const key = keyIn(names);
    if (kind === "tfe-outputs") {
      const settings: BackendSettings = (name) => (name === "workspaces.name" ? workspaces : argument(name));
      return addressesOf("cloud", settings, ["default"], config.directory).map((address) => ({
        ...address,
        key,
        workspace: undefined,
      }));
    }
    const [workspace = "default"] = workspaces;
    return argument("backend")
      .flatMap((backend) =>
        addressesOf(
          backend,
          (name) => argument(`config.${name}`),
          workspaces.length > 0 ? workspaces : [workspace],
          config.directory,
        ),
      )
      .map((address) => ({ ...address, key, workspace }));
  };
  const states = isSwitchedOff(source, tree, scenarios)
    ? []
    : scenarios.answers<StateRead>({ expression, binders: binder ? [binder] : [] }, tree, {
        ask,
        isSettled: isExactAddress,
      });
  const defaults = source.body.attributes.some(({ name }) => name === "defaults");
  const module = tree.path.split(".").flatMap((name, index) => (index % 2 === 1 ? [{ name, key: undefined }] : []));
  return {
    kind,
    subject: inModule(tree.path, formatResource(source.address)),
    range: checkout.renamed(source.range, config.directory),
    states: [...new Map(states.map((state) => [addressKey(state) + formatKey(state.key), state])).values()],
    hasDefaults: defaults,
    address: { module, resource: { ...source.address, key: undefined } },
    reads: outputReads(source, tree).map((read) => ({
      ...read,
      isOptional: read.isOptional || defaults,
      range: checkout.renamed(read.range, config.directory),
    })),
  };
}

/** Whether it has no instance in any run, so that it reads nothing. */
function isSwitchedOff({ repetition }: Resource, tree: ModuleTree, { common }: Scenarios): boolean {
  if (repetition === undefined) return false;
  return common.framesOf(tree).every((frame) => {
    const value = frame.evaluate(repetition.expression);
    if (value.kind === "number" || value.kind === "bool") return value.value === 0 || value.value === false;
    return value.whollyKnown && itemsOf(value).length + entriesOf(value).size === 0;
  });
}

function keyIn(names: Names): InstanceKey {
  const index = entriesOf(names.get("count")).get("index");
  return index?.kind === "number" && typeof index.value === "number"
    ? index.value
    : textOf(entriesOf(names.get("each")).get("key"));
}

function unitNeeds({ dependencies, inputs, settings }: Unit, { config, isOpaque }: Opened): Need[] {
  const whole = [addressTarget("")];
  const feeding = (uses: readonly OutputUse[], targets: readonly Target[]): (OutputUse & OutputRead)[] =>
    uses.map((use) => ({ ...use, targets }));
  const { variables } = config.root.module;
  const reads = [
    ...[...inputs.values].flatMap(([name, { uses }]) =>
      feeding(uses, isOpaque === true ? whole : variables.has(name) ? [addressTarget(`var.${name}`)] : []),
    ),
    ...[inputs.rest, ...settings.values()].flatMap((setting) => feeding(setting?.uses ?? [], whole)),
  ];
  const needs = new Map<string, Need & { reads: OutputRead[] }>();
  const keyOf = (subject: string, unit: string | undefined): string => `${subject}\0${unit ?? ""}`;
  for (const { subject, unit, range } of dependencies)
    needs.set(keyOf(subject, unit), { kind: "dependency", subject, unit, range, reads: [] });
  // A dependency block in a file that is only read is not among the unit's own.
  for (const { dependency, unit, output, isOptional, targets, range } of reads) {
    const subject = `dependency.${dependency}`;
    const need = needs.get(keyOf(subject, unit)) ?? { kind: "dependency" as const, subject, unit, range, reads: [] };
    need.reads.push({ output, isOptional, targets, range });
    needs.set(keyOf(subject, unit), need);
  }
  return [...needs.values()];
}
