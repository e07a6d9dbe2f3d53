import { loadConfig, reloadConfig, type LoadOptions } from "@tfwalk/core/config/load";
import type { Config as Model } from "@tfwalk/core/config/model";
import { filenamesOf } from "@tfwalk/core/symbols/folders";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";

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

const models = new WeakMap<Config, Model>();

/** Reads a configuration from a folder, or from memory. Its problems are in `diagnostics`; none is thrown. */
export async function load(source: string | LoadOptions = {}, options: LoadOptions = {}): Promise<Config> {
  return publish(
    await loadConfig(typeof source === "string" ? { ...options, directory: source } : { ...source, ...options }),
  );
}

export function modelOf(config: Config): Model {
  const model = models.get(config);
  if (model === undefined)
    throw new TypeError("Expected the configuration that load() resolves to. Is an await missing?");
  return model;
}

function publish(model: Model): Config {
  const { directory, diagnostics, gaps, inputs } = model;
  const modules = new Set(Array.from(model.modules.values(), (tree) => tree.module));
  const filenames = [
    ...new Set([
      ...[...modules].flatMap((module) => [...module.filenames, ...filenamesOf(module.libraries)]),
      ...inputs.filenames,
    ]),
  ];
  const withFiles: Config["withFiles"] = async (changes) => publish(await reloadConfig(model, changes));
  const config = Object.freeze({ directory, filenames, diagnostics, gaps, withFiles });
  models.set(config, model);
  return config;
}
