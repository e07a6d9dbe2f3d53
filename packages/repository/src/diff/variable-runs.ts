// A root module that nothing describes is compared with its defaults, under which an edit for production may not show.
import { dirname, resolve } from "node:path";
import type { Config } from "@tfwalk/core/config/model";
import { filenameOf } from "@tfwalk/core/files/source";
import { isWithin } from "@tfwalk/core/files/within";
import { hasErrors, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { lazy } from "@tfwalk/hcl/lazy";
import { valueKey } from "@tfwalk/hcl/values/identical";
import { compareText } from "@tfwalk/hcl/values/text";
import { build } from "@tfwalk/transformers/build";
import type { Checkout } from "../checkout/checkout";
import { loadedVariableFiles } from "../checkout/variable-files";
import { hasChosenFiles, isDefinite, type Opened } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import type { VariableFile, VariableSources } from "../deployments/variable-sources";
import { isAutomaticVariableFile, isVariableFile } from "../files/paths";
import type { Origin } from "../pieces/cause";
import { variablesBehind, type Version } from "../tracing/spread";
import type { CompareOptions } from "./compare";
import { layersAmong } from "./layers";
import { diffReached, diffWithFiles, plansWithFile } from "./reached";
import type { DiffResult } from "./result";
import { listsMore, showsMore } from "./shows-more";
import { unshownEdits } from "./unshown";

/** Each pair is one more diff. */
const MOST_PAIRS = 50;

/** The ways to run a root module that differ in their variable files. */
export class VariableRuns {
  /** The absolute paths of the changed files that it may be given, and does not load by itself. */
  readonly changedFiles: readonly string[];
  readonly #opened: Opened;
  readonly #earlier: Checkout;
  readonly #sources: VariableSources;
  readonly #options: CompareOptions;
  readonly #origins: readonly Origin[];
  /** The origins that hold whichever file is given. */
  readonly #shared: readonly Origin[];
  readonly #loaded: readonly string[];
  readonly #results = new Map<string, DiffResult>();

  constructor(
    opened: Opened,
    earlier: Checkout,
    sources: VariableSources,
    origins: readonly Origin[],
    options: CompareOptions,
  ) {
    this.#opened = opened;
    this.#earlier = earlier;
    this.#sources = sources;
    this.#options = options;
    this.#origins = origins;
    this.#loaded = loadedVariableFiles(opened.config);
    this.#shared = origins.filter((origin) => this.#optionalFileOf(origin) === undefined);
    this.changedFiles = [...new Set(origins.flatMap((origin) => this.#optionalFileOf(origin) ?? []))];
  }

  withNoFile(): Promise<DiffResult> {
    return diffReached(this.#opened, this.#earlier, this.#shared, this.#options);
  }

  withChangedFile(path: string): Promise<DiffResult> {
    return diffWithFiles(this.#opened, this.#earlier, [path], this.#originsWith([path]), this.#options);
  }

  /** The run with no file, if the root module can do without one and that shows more than `known`. */
  async withNoFileIfMore(known: readonly DiffResult[]): Promise<DiffResult | undefined> {
    const { config } = this.#opened;
    const needsFile = (name: string): boolean =>
      isUnset(config, name) && this.#sources.filesFor(config.directory, name).length > 0;
    if (!hasChosenFiles(this.#opened) && [...config.root.module.variables.keys()].some(needsFile)) return undefined;
    const result = await this.withNoFile();
    return showsMore(result, known) ? result : undefined;
  }

  /**
   * The runs with an unchanged file that show more than `known`, and a gap where only several files together do.
   * With `knowsPlainRun`, that has the run with no file, whose unknowns stand for any value of a required variable.
   */
  async withOtherFiles(
    known: readonly DiffResult[],
    knowsPlainRun: boolean,
  ): Promise<{ results: Map<string, DiffResult>; gaps: Gap[] }> {
    const results = new Map<string, DiffResult>();
    const hasFailed = known.every(({ diagnostics }) => hasErrors(diagnostics));
    if (this.#origins.length === 0 || hasFailed || isDefinite(this.#opened) || hasChosenFiles(this.#opened))
      return { results, gaps: [] };

    const tried = [...known];
    for (const file of this.#shared.length === 0 ? [] : this.#unchangedFiles(known, knowsPlainRun)) {
      const result = await this.#withFiles([file]);
      tried.push(result);
      if (showsMore(result, known) || (await this.#stopsPlanning(file, result))) results.set(file.path, result);
    }
    return { results, gaps: hasUnshownEdit(this.#origins, tried) ? await this.#layerGaps(tried) : [] };
  }

  #unchangedFiles(known: readonly DiffResult[], knowsPlainRun: boolean): VariableFile[] {
    // A large repository has another root's files by the thousand, so those are only a last resort.
    const isUnexplained = hasUnshownEdit(this.#shared, known);
    return this.#filesSetting(
      (name) => this.#mayReplace(name) || (!knowsPlainRun && isUnset(this.#opened.config, name)),
    ).filter(({ path }) => !this.changedFiles.includes(path) && (isUnexplained || !this.#isAnothers(path)));
  }

  async #stopsPlanning({ path }: VariableFile, { diagnostics }: DiffResult): Promise<boolean> {
    return hasErrors(diagnostics) && (await plansWithFile(this.#earlier, this.#opened.id, path, this.#options));
  }

  /** Which files go together is a guess, so what they show is no more than a gap. */
  async #layerGaps(known: readonly DiffResult[]): Promise<Gap[]> {
    const isEdited = (name: string): boolean => this.changedFiles.length > 0 && this.#deciding().has(name);
    const files = this.#filesSetting((name) => this.#mayReplace(name) || isEdited(name));
    const own = files.filter(({ path }) => !this.#isAnothers(path));
    const variables = own.length < 2 ? [] : [...this.#deciding()].filter((name) => this.#mayReplace(name));
    const nameOf = ({ path }: VariableFile): string => filenameOf(this.#opened.config.directory, path);
    const seen = new Set<string>();
    for (const [lower, upper] of layersAmong(own, variables)) {
      const key = this.#keyOf([lower, upper]);
      if (seen.has(key)) continue;
      seen.add(key);
      const isTooMany = seen.size > MOST_PAIRS;
      if (!isTooMany && !listsMore(await this.#withFiles([lower, upper]), known)) continue;
      const outcome = isTooMany ? "There are too many such pairs to compare." : "More then differs than is listed.";
      const detail = `This file may serve this root module together with ${nameOf(lower)}. ${outcome}`;
      return [{ kind: "unused-variable-file", subject: nameOf(upper), detail }];
    }
    return [];
  }

  async #withFiles(files: readonly VariableFile[]): Promise<DiffResult> {
    const paths = files.map(({ path }) => path);
    const key = this.#keyOf(files);
    const result =
      this.#results.get(key) ??
      (await diffWithFiles(this.#opened, this.#earlier, paths, this.#originsWith(paths), this.#options));
    // An error may come from any other value in the files.
    if (!hasErrors(result.diagnostics)) this.#results.set(key, result);
    return result;
  }

  /** Files with the same key give the same diff. */
  #keyOf(files: readonly VariableFile[]): string {
    const values = new Map(files.flatMap((file) => [...file.values]));
    const deciding = [...values].filter(([name]) => this.#deciding().has(name));
    const changed = files.map(({ path }) => path).filter((path) => this.changedFiles.includes(path));
    return JSON.stringify([changed, deciding.map(([name, value]) => `${name}=${valueKey(value)}`).sort()]);
  }

  #originsWith(paths: readonly string[]): Origin[] {
    return this.#origins.filter((origin) => {
      const path = this.#optionalFileOf(origin);
      return path === undefined || paths.includes(path);
    });
  }

  #filesSetting(isWanted: (name: string) => boolean): VariableFile[] {
    const names = this.#configs().flatMap(({ root }) => [...root.module.variables.keys()]);
    const files = [...new Set(names)].flatMap((name) => {
      const found = this.#sources.filesFor(this.#opened.config.directory, name);
      return found.length > 0 && isWanted(name) ? found : [];
    });
    return [...new Set(files)]
      .filter(({ path }) => !this.#loaded.includes(path) && !this.#sources.isSpokenFor(path))
      .sort((left, right) => compareText(left.path, right.path));
  }

  readonly #configs = lazy((): [Config, Config] => [
    this.#opened.config,
    openDeployment(this.#earlier, this.#opened.id, FOR_ANY_JOB).config,
  ]);

  /** With any value of another variable, the change does the same. */
  readonly #deciding = lazy((): ReadonlySet<string> => {
    const [now, before] = this.#configs().map((config) => ({ config, built: build(config) })) as [Version, Version];
    return variablesBehind(this.#origins, now, before);
  });

  /** Whether a variable bears on the change, and was compared with a value that a file may replace. */
  #mayReplace(name: string): boolean {
    return this.#configs().some((config) => hasFallback(config, name)) && this.#deciding().has(name);
  }

  #isAnothers(path: string): boolean {
    const owner = this.#sources.ownerOf(path);
    return owner !== undefined && !isWithin(owner, this.#opened.config.directory);
  }

  #optionalFileOf({ cause: { file = "" }, isAssignment }: Origin): string | undefined {
    const { checkout, config } = this.#opened;
    if (isDefinite(this.#opened) || !(isVariableFile(file) || isAssignment === true)) return undefined;
    const path = resolve(checkout.directory, file);
    const isAutomatic = isAutomaticVariableFile(file) && dirname(path) === config.directory;
    return isAutomatic || this.#loaded.includes(path) ? undefined : path;
  }
}

function isUnset({ root, inputs }: Config, name: string): boolean {
  return !inputs.has(name) && root.module.variables.get(name)?.default === undefined;
}

/** A default, or a value from an automatic file. One that the caller gives is final. */
function hasFallback({ root, inputs }: Config, name: string): boolean {
  return inputs.has(name) ? inputs.rangeOf(name) !== undefined : root.module.variables.get(name)?.default !== undefined;
}

function hasUnshownEdit(origins: readonly Origin[], results: readonly DiffResult[]): boolean {
  return results.reduce((left, result) => unshownEdits(result, left), origins).length > 0;
}
