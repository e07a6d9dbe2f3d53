import { basename, dirname, join, resolve } from "node:path";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { holdFiles } from "../files/memory";
import { overlayFiles, type HeldFiles } from "../files/overlay";
import { resolveLimits, type Limits } from "../limits";
import { environmentOf, type LoadContext } from "./context";
import { collectInputs, type InputOption } from "./inputs/collect";
import { callerInputs, type Input } from "./inputs/inputs";
import type { Config, Module } from "./model";
import { loadTree } from "./modules/tree";
import { ParseCache } from "./parse-cache";
import type { Preset } from "./preset";
import { emptyModule, readModule } from "./read-module";
import { rememberedFiles } from "./remembered-files";
import { folderInMemory, folderOnDisk, listRoot, noConfiguration, type RootFolder } from "./root-folder";
import { declaredSecrets } from "./secret-ranges";
import { chooseWorkspace } from "./workspace";

export interface LoadOptions {
  /** The folder of the root module. The default is the working directory. */
  readonly directory?: string | undefined;
  /** The whole configuration, by paths relative to `directory`. With it, nothing is looked for on the disk. */
  readonly files?: Readonly<Record<string, string | Uint8Array>> | undefined;
  /** Values of root variables, as plain data. They win over every other source. */
  readonly variables?: Readonly<Record<string, unknown>> | undefined;
  /** Assignments and variable files, as on the command line: a later one wins. */
  readonly inputs?: readonly InputOption[] | undefined;
  /** For `TF_VAR_*`, `TF_WORKSPACE` and `TF_DATA_DIR`. The default is `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly workspace?: string | undefined;
  /** A folder outside which the configuration can read nothing. No plugin starts for it either. */
  readonly confine?: string | undefined;
  readonly limits?: Partial<Limits> | undefined;
}

/** For a caller that brings its own files, or shares work between many roots. */
export interface LoadSetup {
  readonly folder: RootFolder;
  readonly held?: HeldFiles | undefined;
  readonly cache?: ParseCache | undefined;
  readonly preset?: Preset | undefined;
}

/** All that a load starts from. It shares nothing that the caller or the disk could change later. */
interface Origin {
  readonly options: LoadOptions;
  readonly variables: ReadonlyMap<string, Input>;
  readonly folder: RootFolder;
  readonly held: HeldFiles;
  readonly cache: ParseCache;
  readonly preset: Preset;
}

const origins = new WeakMap<Config, Origin>();

/** Never rejects for bad input: the result has the diagnostics, and whatever could be loaded. */
export function loadConfig(options: LoadOptions, cache = new ParseCache()): Promise<Config> {
  return new Promise((done) => {
    const { directory = ".", files, confine } = options;
    const folder = files === undefined ? folderOnDisk(directory, confine) : folderInMemory(directory);
    const held = [...holdFiles(folder.directory, files ?? {})].map(
      ([path, bytes]) => [path, bytes && Buffer.from(bytes)] as const,
    );
    done(loadConfigIn({ folder, held: new Map(held), cache }, options));
  });
}

/** `setup` stands for the options `directory` and `files`. */
export function loadConfigIn(setup: LoadSetup, options: LoadOptions): Config {
  const { folder, held = new Map(), cache = new ParseCache(), preset = {} } = setup;
  const config = loadFrom({
    options: copyOf(options),
    variables: callerInputs(options.variables ?? {}, resolveLimits(options.limits).limits),
    folder: { ...folder, files: rememberedFiles(folder.files) },
    held,
    cache,
    preset,
  });
  mask(declaredSecrets(config));
  return config;
}

/** Loads again, as if these files had the given text, or were deleted. Other files are as they were when first read. */
export function reloadConfig(config: Config, changes: Readonly<Record<string, string | null>>): Promise<Config> {
  return new Promise((done) => {
    const changed = [...holdFiles(config.directory, changes)].map(
      ([path, text]) => [inRealFolder(config, path), text] as const,
    );
    done(reload(config, new Map(changed)));
  });
}

/** What a configuration was loaded with. Its paths are absolute, except for `directory`. */
export function optionsOf(config: Config): LoadOptions {
  return originOf(config).options;
}

function reload(original: Config, changed: HeldFiles): Config {
  const origin = originOf(original);
  const cache = origin.cache.without(changed);
  const shared = cache.paths();
  const config = loadFrom({ ...origin, held: new Map([...origin.held, ...changed]), cache });
  const secrets = declaredSecrets(config);
  // To mask more in a file that the two share would change the original, so the new one gets a copy of that file.
  const copies = new Map<string, Uint8Array>();
  for (const secret of secrets) {
    const { source } = secret;
    const path = shared.get(source);
    if (path !== undefined && !source.hasMasked(secret) && !copies.has(path))
      copies.set(path, Buffer.from(source.text));
  }
  if (copies.size > 0) return reload(original, new Map([...changed, ...copies]));
  mask(secrets);
  return config;
}

function mask(secrets: readonly Range[]): void {
  for (const secret of secrets) secret.source.mask(secret);
}

function originOf(config: Config): Origin {
  const origin = origins.get(config);
  if (origin === undefined) throw new TypeError("This configuration did not come from loadConfig.");
  return origin;
}

function copyOf(options: LoadOptions): LoadOptions {
  const { env = process.env, limits, inputs, confine } = options;
  return {
    ...options,
    env: { ...env },
    limits: { ...limits },
    inputs: inputs?.map((input) => ("file" in input ? { file: resolve(input.file) } : { ...input })),
    confine: confine === undefined ? undefined : resolve(confine),
  };
}

function loadFrom(origin: Origin): Config {
  const { options, folder, held, cache, preset } = origin;
  const { directory } = folder;
  const { env = {}, confine: boundary } = options;
  const { limits, diagnostics: ofLimits } = resolveLimits(options.limits, boundary !== undefined);
  const dataDirectory = resolve(directory, (env.TF_DATA_DIR ?? "") || ".terraform");
  const place = { directory, dataDirectory, files: overlayFiles(folder.files, held), held, boundary, env, limits };
  const gaps: Gap[] = [];
  const warnings: Diagnostic[] = [];
  const environment = environmentOf(
    place,
    (gap) => gaps.push(gap),
    (warning) => warnings.push(warning),
  );
  const context = { ...place, cache, environment };

  const root = readRoot(context, origin);
  const given = collectInputs(context, root, preset, options.inputs ?? []);
  const inputs = given.inputs.withInputs(origin.variables);
  const { workspace, diagnostics: ofWorkspace } = chooseWorkspace(context, options.workspace);
  const tree = loadTree(context, { path: directory, directory: ".", module: root.module }, { inputs, workspace });

  const modules = new Set(Array.from(tree.modules.values(), ({ module }) => module));
  const config: Config = {
    ...place,
    ...tree,
    confined: boundary !== undefined,
    preset,
    workspace,
    inputs,
    diagnostics: [
      preset.diagnostics ?? [],
      ofLimits,
      root.diagnostics,
      given.diagnostics,
      ofWorkspace,
      tree.diagnostics,
      distinct(warnings),
    ].flat(),
    gaps: [...(preset.gaps ?? []), ...tree.gaps, ...[...modules].flatMap((module) => module.gaps), ...gaps],
  };
  origins.set(config, origin);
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
