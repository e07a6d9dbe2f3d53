import { resolve } from "node:path";
import { compareAddresses } from "@tfwalk/core/addresses/order";
import { isCertain } from "@tfwalk/core/changes/change";
import type { Config } from "@tfwalk/core/config/model";
import { filenameOf } from "@tfwalk/core/files/source";
import type { PlanOptions } from "@tfwalk/engine/options";
import { runPlan } from "@tfwalk/engine/plan";
import { isError, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import { isDefinite, type Opened } from "../deployments/deployment";
import { kindAt } from "../files/paths";
import { distinctGaps } from "../inspection/repository";
import type { Origin } from "../pieces/cause";
import { walkForComparing, type Walked } from "../symbolic/side";
import { NO_INPUTS } from "../terragrunt/merge";
import { Comparison } from "./comparison";
import { compareBackends, compareCall, compareOutputs } from "./items";
import { NOTHING_OUTSIDE, outsideOf } from "./outside";
import { ProviderChanges } from "./providers";
import { ResourceComparer } from "./resources";
import { NO_DIFFERENCES, type DiffCause, type DiffResult, type ItemDiff, type ResourceDiff } from "./result";
import { SettingChanges } from "./settings";
import { compareDeclarations, compareUnits } from "./units";
import { itemsOf, unshownEdits } from "./unshown";
import { workspaceGaps } from "./workspaces";

/** The options of a plan that bear on a comparison. A state and providers only add each change's `action`. */
export type CompareOptions = Pick<
  PlanOptions,
  | "mock"
  | "state"
  | "schemaFile"
  | "askProviders"
  | "showSensitive"
  | "providers"
  | "plugins"
  | "pluginDirectories"
  | "configurePlugins"
  | "allowFetch"
  | "parallelism"
  | "signal"
>;

/** Compares two loaded deployments. `origins` are where the changed files enter `after`, if those are known. */
export async function compareDeployments(
  before: Opened,
  after: Opened,
  origins: readonly Origin[] | undefined,
  options: CompareOptions,
): Promise<DiffResult> {
  const { state, askProviders, ...stateless } = options;
  const settings = [
    ...compareDeclarations(before, after, options.showSensitive === true),
    ...(before.terragrunt || after.terragrunt ? compareUnits(before, after, options.showSensitive === true) : []),
  ];
  if (after.failure !== undefined)
    return { ...NO_DIFFERENCES, changed: true, diagnostics: after.config.diagnostics.filter(isError), gaps: [] };
  if (before.isOpaque === true || after.isOpaque === true) {
    const gap = {
      kind: "opaque-source",
      subject: after.id.name,
      detail: "The unit's module is not on this machine, so only its Terragrunt files are compared.",
    };
    const changed = settings.length > 0 || (origins?.length ?? 0) > 0;
    return withFilesFrom([before, after], {
      ...NO_DIFFERENCES,
      settings,
      changed,
      diagnostics: [],
      gaps: changed ? [gap] : [],
    });
  }
  const isNew =
    before.config.root.module.filenames.length === 0 &&
    (before.terragrunt === undefined || before.failure?.code === "no-configuration-files");
  if (before.failure !== undefined && !isNew)
    return {
      ...NO_DIFFERENCES,
      changed: true,
      diagnostics: [],
      gaps: [earlierFailure(before.failure, "load, so nothing is compared")],
    };

  const walks: Walked[] = [];
  try {
    for (const { config, terragrunt } of [before, after]) {
      const { values, rest } = terragrunt?.unit.inputs ?? NO_INPUTS;
      const fingerprintOf = (name: string): string => (values.get(name) ?? rest)?.fingerprint() ?? "";
      const other = config === before.config ? after.config : before.config;
      walks.push(await walkForComparing(config, stateless, fingerprintOf, other));
    }
    const [earlier, later] = walks as [Walked, Walked];
    const result = compareWalks(
      earlier,
      later,
      origins && outsideOf(origins, after.checkout, earlier, later),
      options.showSensitive === true,
    );
    const failure = isNew ? undefined : earlier.diagnostics.find(isError);
    const errors = later.diagnostics.filter(isError);
    const gaps = distinctGaps([
      ...result.gaps,
      ...(failure && errors.length === 0 ? [earlierFailure(failure, "plan, so what it deployed may differ")] : []),
    ]);
    const all = withFilesFrom([before, after], {
      ...result,
      settings: [...result.settings, ...settings],
      diagnostics: errors,
      gaps,
      changed: true,
    });
    const differs = errors.length + gaps.length > 0 || itemsOf(all).some(({ change }) => change !== "moved");
    const unshown = errors.length > 0 ? [] : unshownEdits({ ...all, changed: differs }, origins ?? []);
    const unsure = unshown.length === 0 ? [] : workspaceGaps(after, unshown, earlier, later);
    const found = { ...all, changed: differs || unsure.length > 0, gaps: [...gaps, ...unsure] };
    return state === undefined || errors.length > 0
      ? found
      : await withActions(found, after.config, { ...stateless, state, askProviders });
  } finally {
    for (const { started } of walks) await started.close();
  }
}

function compareWalks(
  before: Walked,
  after: Walked,
  known: ReturnType<typeof outsideOf> | undefined,
  showSensitive: boolean,
): Omit<DiffResult, "changed" | "diagnostics"> {
  const comparison = new Comparison(before, after, known?.outside ?? NOTHING_OUTSIDE, showSensitive);
  const providers = new ProviderChanges(comparison);
  const settings = new SettingChanges(comparison);
  const resources = new ResourceComparer(comparison, providers, settings);
  const calls = new Set(
    [...comparison.after.frames.keys(), ...comparison.before.frames.keys()].filter((path) => path !== ""),
  );
  const modules: ItemDiff[] = [];
  // In the order of the walk, so that what each block reads has been compared before it.
  for (const { id, kind, address, module } of after.steps) {
    if (kind === "resource" || kind === "data") resources.compareBlock(address);
    const call = kind === "output" ? module : id.endsWith(" (close)") ? address : undefined;
    if (call !== undefined && after.config.modules.get(call)?.opaque !== undefined && calls.delete(call))
      modules.push(...compareCall(comparison, call));
  }
  for (const block of resources.blocks) resources.compareBlock(block);
  for (const call of calls) modules.push(...compareCall(comparison, call));
  return {
    ...resources.result(),
    outputs: compareOutputs(comparison),
    providers: providers.result(),
    modules: modules.sort((left, right) => compareAddresses(left.address, right.address)),
    settings: [...compareBackends(comparison), ...settings.result()],
    gaps: [...comparison.gaps, ...(known?.gaps ?? [])],
  };
}

function earlierFailure({ summary, range }: Diagnostic, consequence: string): Gap {
  const detail = `The earlier revision does not ${consequence}: ${summary}${range === undefined ? "" : ` at ${formatPlace(range)}`}.`;
  return { kind: "earlier-revision", subject: "the earlier revision", detail };
}

/** Plans the later revision against the state, and takes each action that is certain. */
async function withActions(result: DiffResult, config: Config, options: PlanOptions): Promise<DiffResult> {
  const { changes, diagnostics } = await runPlan(config, { ...options, unknownVariables: true }, false);
  const actions = new Map(
    changes
      .filter((change) => isCertain(change) && change.deposed === undefined)
      .map(({ name, action }) => [name, action]),
  );
  const resources = result.resources.map((resource) => {
    const action =
      resource.mode === "managed" && (resource.change === "changed" || resource.change === "may-change")
        ? actions.get(resource.address)
        : undefined;
    return action === "update" || action === "replace" || action === "no-op" ? { ...resource, action } : resource;
  });
  const destroys = ({ change, action }: ResourceDiff): boolean => change === "removed" || action === "replace";
  return {
    ...result,
    resources: [...resources.filter(destroys), ...resources.filter((each) => !destroys(each))],
    diagnostics: diagnostics.filter(isError),
  };
}

/** Terragrunt's files and tfwalk.hcl are named from the folder that was asked about. This names them from the root module. */
function withFilesFrom([before, after]: readonly [Opened, Opened], result: DiffResult): DiffResult {
  if (!isDefinite(after) && !isDefinite(before)) return result;
  const rename = (cause: DiffCause): DiffCause => {
    const { checkout, config, terragrunt } = cause.removed ? before : after;
    const path = resolve(checkout.directory, cause.file);
    if (cause.range?.source === checkout.source(path)) return { ...cause, file: filenameOf(config.directory, path) };
    // A unit's own files are laid over its module, and so are loaded under the module's folder.
    const own = terragrunt && resolve(terragrunt.unit.directory, cause.file);
    const isOwn = own !== undefined && !cause.file.startsWith("..") && kindAt(checkout.files, own) === "file";
    return isOwn ? { ...cause, file: filenameOf(config.directory, own) } : cause;
  };
  const renamed = <Item extends ItemDiff>(items: readonly Item[]): Item[] =>
    items.map((item) => ({ ...item, causes: item.causes.map(rename) }));
  const { resources, deferred, outputs, providers, modules, settings } = result;
  return {
    ...result,
    resources: renamed(resources),
    deferred: renamed(deferred),
    outputs: renamed(outputs),
    providers: renamed(providers),
    modules: renamed(modules),
    settings: renamed(settings),
  };
}
