import { basename, dirname, join, resolve } from "node:path";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { holdFiles } from "../files/memory";
import { overlayFiles, type HeldFiles } from "../files/overlay";
import { resolveLimits, type Limits } from "../limits";
import { environmentOf, type LoadContext } from "./context";
import { collectInputs, type InputOption } from "./inputs/collect";
import type { Config, Module } from "./model";
import { loadTree } from "./modules/tree";
import { ParseCache } from "./parse-cache";
import { emptyModule, readModule } from "./read-module";
import { folderInMemory, folderOnDisk, listRoot, noConfiguration, type RootFolder } from "./root-folder";
import { concealSecrets } from "./secret-ranges";
import { chooseWorkspace } from "./workspace";

export interface LoadOptions {
  /** The folder of the root module. The default is the working directory. */
  readonly directory?: string | undefined;
  /** The whole configuration, by paths relative to `directory`. With it, nothing is looked for on the disk. */
  readonly files?: Readonly<Record<string, string | Uint8Array>> | undefined;
  /** Values of root variables, as plain data. They win over every other source. */
  readonly variables?: Readonly<Record<string, unknown>> | undefined;
  /** As `--var NAME=VALUE` and `--var-file FILE`: a later one wins. */
  readonly inputs?: readonly InputOption[] | undefined;
  /** For `TF_VAR_*`, `TF_WORKSPACE` and `TF_DATA_DIR`. The default is `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly workspace?: string | undefined;
  /** A folder outside which the configuration can read nothing. No plugin starts for it either. */
  readonly confine?: string | undefined;
  readonly limits?: Partial<Limits> | undefined;
}

/** All that a load starts from. */
interface Origin {
  readonly options: LoadOptions;
  readonly folder: RootFolder;
  readonly held: HeldFiles;
  readonly cache: ParseCache;
}

const origins = new WeakMap<Config, Origin>();

/** Never rejects for bad input: the result has the diagnostics, and whatever could be loaded. */
export function loadConfig(options: LoadOptions, cache = new ParseCache()): Promise<Config> {
  return Promise.resolve().then(() => {
    const { directory = ".", files, confine } = options;
    const folder = files === undefined ? folderOnDisk(directory, confine) : folderInMemory(directory);
    return loadFrom({ options, folder, held: holdFiles(folder.directory, files ?? {}), cache });
  });
}

/** Loads again, as if these files had the given text, or were deleted. No other file is parsed a second time. */
export function reloadConfig(config: Config, changes: Readonly<Record<string, string | null>>): Promise<Config> {
  return Promise.resolve().then(() => {
    const origin = origins.get(config);
    if (origin === undefined) throw new TypeError("This configuration did not come from loadConfig.");
    const changed = new Map(
      [...holdFiles(config.directory, changes)].map(([path, text]) => [inRealFolder(config, path), text]),
    );
    return loadFrom({ ...origin, held: new Map([...origin.held, ...changed]), cache: origin.cache.without(changed) });
  });
}

function loadFrom(origin: Origin): Config {
  const { options, folder, held, cache } = origin;
  const { directory } = folder;
  const { env = process.env } = options;
  const { limits, diagnostics: limitFaults } = resolveLimits(options.limits);
  const dataDirectory = resolve(directory, (env.TF_DATA_DIR ?? "") || ".terraform");
  const place = { directory, dataDirectory, files: overlayFiles(folder.files, held), held, env, limits };
  const gaps: Gap[] = [];
  const context = { ...place, cache, environment: environmentOf(place, (gap) => gaps.push(gap)) };

  const root = readRoot(context, origin);
  const given = collectInputs(context, root.module, root.names, options.inputs ?? []);
  const inputs = given.inputs.with({ data: options.variables });
  const { workspace, diagnostics: workspaceFaults } = chooseWorkspace(context, options.workspace);
  const tree = loadTree(context, { path: directory, directory: ".", module: root.module }, { inputs, workspace });

  const config: Config = {
    ...place,
    ...tree,
    confined: options.confine !== undefined,
    workspace,
    inputs,
    diagnostics: [limitFaults, root.diagnostics, given.diagnostics, workspaceFaults, tree.diagnostics].flat(),
    gaps: [...tree.gaps, ...gaps],
  };
  origins.set(config, origin);
  concealSecrets(config, cache.sources());
  return config;
}

function readRoot(
  context: LoadContext,
  { options, folder }: Origin,
): { module: Module; names: readonly string[]; diagnostics: readonly Diagnostic[] } {
  const { directory, files } = context;
  const name = options.directory ?? ".";
  const names = folder.failure ?? listRoot(files, directory, name);
  if ("summary" in names) return { module: emptyModule(".", true), names: [], diagnostics: [names] };
  const { module, diagnostics } = readModule(context, { path: directory, directory: "." }, names);
  return { module, names, diagnostics: module.filenames.length === 0 ? [noConfiguration(name, names)] : diagnostics };
}

/** Modules are read from where their links lead, so that is where a changed file must be held. */
function inRealFolder({ files }: Config, path: string): string {
  try {
    return join(files.realPath(dirname(path)), basename(path));
  } catch {
    // The folder is new, or out of bounds.
    return path;
  }
}
