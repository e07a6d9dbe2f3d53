import { filenamesOf } from "@tfwalk/core/config/libraries/folders";
import { reloadConfig, type LoadOptions as RootOptions } from "@tfwalk/core/config/load";
import type { Config as Model } from "@tfwalk/core/config/model";
import { readTemplates } from "@tfwalk/core/references/file-reads";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { lazy } from "@tfwalk/hcl/lazy";
import { startRun } from "@tfwalk/hcl/run-clock";
import { fileTable, loadShapes } from "../arguments/options";
import { checkArgument, checkOptions, isRecord, isText, shape } from "../arguments/shape";
import type { ConfigModule } from "../declarations/types";
import { viewModules } from "../declarations/view";
import { deploymentShapes, loadRoot, type DeploymentOptions } from "./deployments";
import { fetchShapes, loadFetching, reloadFetching, type FetchOptions } from "./fetch-modules";

export interface LoadOptions extends RootOptions, DeploymentOptions, FetchOptions {}

/** A root module with all the modules that it calls. It never changes. */
export interface Config {
  /** The absolute folder of the root module, with its links resolved. Every file name is relative to it. */
  readonly directory: string;
  /** The configuration and variable files that were read. */
  readonly filenames: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
  /** What each module declares. The root comes first, and each parent before its children. */
  readonly modules: readonly ConfigModule[];
  /**
   * The configuration as it would be with these files changed or added, or deleted where the text is null. Nothing is
   * written, and no other file is parsed again.
   */
  withFiles(changes: Readonly<Record<string, string | null>>): Promise<Config>;
}

const folderOrOptions = shape(
  "the path of a folder, or an object of options",
  (value) => isText(value) || isRecord(value),
);

const models = new WeakMap<Config, Model>();

/** Reads a configuration from a folder, or from memory. What is wrong with it is in `diagnostics`, and is never thrown. */
export async function load(source: string | LoadOptions = {}, options: LoadOptions = {}): Promise<Config> {
  checkArgument("The first argument of load()", source, folderOrOptions);
  const shapes = { ...loadShapes, ...deploymentShapes, ...fetchShapes };
  checkOptions("load()", options, shapes);
  if (isText(source)) return publishConfig(await loadFetching({ ...options, directory: source }, loadRoot));
  checkOptions("load()", source, shapes);
  return publishConfig(await loadFetching({ ...source, ...options }, loadRoot));
}

export function modelOf(config: Config): Model {
  const model = models.get(config);
  if (model === undefined)
    throw new TypeError("Expected the configuration that load() resolves to. Is an await missing?");
  return model;
}

export function publishConfig(model: Model): Config {
  readTemplates(model);
  const { directory, inputs } = model;
  const diagnostics = Object.freeze(cloneable(model.diagnostics.map((diagnostic) => Object.freeze({ ...diagnostic }))));
  const gaps = Object.freeze(cloneable(model.gaps.map((gap) => Object.freeze({ ...gap }))));
  const modules = new Set(Array.from(model.modules.values(), (tree) => tree.module));
  const filenames = [
    ...new Set([
      ...[...modules].flatMap((module) => [...module.filenames, ...filenamesOf(module.libraries)]),
      ...inputs.filenames,
    ]),
  ];
  const withFiles: Config["withFiles"] = async (changes) => {
    checkArgument("The argument of withFiles()", changes, fileTable);
    startRun();
    return publishConfig(await reloadFetching(model, () => reloadConfig(model, changes)));
  };
  const facts = { directory, filenames: Object.freeze(filenames), diagnostics, gaps, withFiles };
  // The view is made only if it is asked for, so logging a configuration does not make it.
  const config = Object.freeze(
    Object.defineProperty(facts, "modules", { get: lazy(() => viewModules(model)) }) as Config,
  );
  models.set(config, model);
  return config;
}
