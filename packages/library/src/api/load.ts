import { loadConfig, reloadConfig, type LoadOptions } from "@tfwalk/core/config/load";
import type { Config as Model } from "@tfwalk/core/config/model";
import { filenamesOf } from "@tfwalk/core/config/libraries/folders";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { fileTable, loadShapes } from "../arguments/options";
import { checkArgument, checkOptions, isRecord, isText, shape } from "../arguments/shape";

export type { LoadOptions };

/** A root module with all the modules that it calls. It never changes. */
export interface Config {
  /** The absolute folder of the root module, with its links resolved. Every file name is relative to it. */
  readonly directory: string;
  /** The configuration and variable files that were read. */
  readonly filenames: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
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

/** Reads a configuration from a folder, or from memory. Its problems are in `diagnostics`; none is thrown. */
export async function load(source: string | LoadOptions = {}, options: LoadOptions = {}): Promise<Config> {
  checkArgument("The first argument of load()", source, folderOrOptions);
  checkOptions("load()", options, loadShapes);
  if (isText(source)) return publishConfig(await loadConfig({ ...options, directory: source }));
  checkOptions("load()", source, loadShapes);
  return publishConfig(await loadConfig({ ...source, ...options }));
}

export function modelOf(config: Config): Model {
  const model = models.get(config);
  if (model === undefined)
    throw new TypeError("Expected the configuration that load() resolves to. Is an await missing?");
  return model;
}

export function publishConfig(model: Model): Config {
  const { directory, diagnostics, gaps, inputs } = model;
  const modules = new Set(Array.from(model.modules.values(), (tree) => tree.module));
  const filenames = [
    ...new Set([
      ...[...modules].flatMap((module) => [...module.filenames, ...filenamesOf(module.libraries)]),
      ...inputs.filenames,
    ]),
  ];
  const withFiles: Config["withFiles"] = async (changes) => {
    checkArgument("The argument of withFiles()", changes, fileTable);
    return publishConfig(await reloadConfig(model, changes));
  };
  const config = Object.freeze({ directory, filenames, diagnostics, gaps, withFiles });
  models.set(config, model);
  return config;
}
