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
import { hasChosenFiles, isDefinite, type Opened } from "../deployments/deployment";
import { FOR_ANY_JOB, openDeployment } from "../deployments/open";
import type { VariableFile, VariableSources } from "../deployments/variable-sources";
import { isAutomaticVariableFile, isVariableFile, realPathOf } from "../files/paths";
import type { Origin } from "../pieces/cause";
import { variablesBehind, type Version } from "../tracing/spread";
import type { CompareOptions } from "./compare";
import { diffReached, diffWithFiles } from "./reached";
import type { DiffResult } from "./result";
import { showsMore, showsMoreForCertain } from "./shows-more";
import { unshownEdits } from "./unshown";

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

  constructor(
    opened: Opened,
    earlier: Checkout,
    sources: VariableSources,
    origins: readonly Origin[],
    options: CompareOptions,
  ) {
    const { checkout, config } = opened;
    this.#opened = opened;
    this.#earlier = earlier;
    this.#sources = sources;
    this.#options = options;
    this.#origins = origins;
    this.#loaded = config.inputs.filenames.map((file) => realPathOf(checkout.files, resolve(config.directory, file)));
    this.#shared = origins.filter((origin) => this.#optionalFileOf(origin) === undefined);
    this.changedFiles = [...new Set(origins.flatMap((origin) => this.#optionalFileOf(origin) ?? []))];
  }

  withNoFile(): Promise<DiffResult> {
    return diffReached(this.#opened, this.#earlier, this.#shared, this.#options);
  }

  withChangedFile(path: string): Promise<DiffResult> {
    const origins = this.#origins.filter((origin) => (this.#optionalFileOf(origin) ?? path) === path);
    return diffWithFiles(this.#opened, this.#earlier, [path], origins, this.#options);
  }

  /** The run with no file, if the root module can do without one and that shows more than `known`. */
  async withNoFileIfMore(known: readonly DiffResult[]): Promise<DiffResult | undefined> {
    const { config } = this.#opened;
    const needsFile = (name: string): boolean =>
      isUnset(config, name) && this.#sources.filesFor(config.directory, name).length > 0;
    if (!hasChosenFiles(this.#opened) && [...config.root.module.variables.keys()].some(needsFile)) return undefined;
    const result = await this.withNoFile();
    return showsMoreForCertain(result, known) ? result : undefined;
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
    if (this.#shared.length === 0 || hasFailed || isDefinite(this.#opened) || hasChosenFiles(this.#opened))
      return { results, gaps: [] };

    // A large repository has another root's files by the thousand, so those are only a last resort.
    const isUnexplained = this.#hasUnshownEdit(known);
    const files = this.#filesSetting(
      (name) => this.#mayReplace(name) || (!knowsPlainRun && isUnset(this.#opened.config, name)),
    ).filter(({ path }) => !this.changedFiles.includes(path) && (isUnexplained || !this.#isAnothers(path)));
    const byValues = new Map<string, DiffResult>();
    for (const file of files) {
      const key = JSON.stringify([...this.#deciding()].map((name) => keyIn(file, name)));
      const result = byValues.get(key) ?? (await this.#withFiles([file]));
      byValues.set(key, result);
      if (showsMore(result, known)) results.set(file.path, result);
    }
    const all = [...known, ...byValues.values()];
    return { results, gaps: this.#hasUnshownEdit(all) ? await this.#layerGaps(all) : [] };
  }

  /** Which files go together is a guess, so what they show is no more than a gap. */
  async #layerGaps(known: readonly DiffResult[]): Promise<Gap[]> {
    const files = this.#filesSetting((name) => this.#mayReplace(name)).filter(({ path }) => !this.#isAnothers(path));
    const nameOf = ({ path }: VariableFile): string => filenameOf(this.#opened.config.directory, path);
    for (const file of files) {
      const unset = [...this.#deciding()].filter((name) => this.#mayReplace(name) && !file.values.has(name));
      const below = files.filter(
        ({ path, values }) => isWithin(dirname(path), file.path) && unset.some((name) => values.has(name)),
      );
      const result = below.length === 0 ? undefined : await this.#withFiles([...below, file]);
      if (result === undefined || !showsMoreForCertain(result, known)) continue;
      const detail = `This file may serve this root module together with ${below.map(nameOf).join(", ")}. The two revisions then differ in more than is listed.`;
      return [{ kind: "unused-variable-file", subject: nameOf(file), detail }];
    }
    return [];
  }

  #withFiles(files: readonly VariableFile[]): Promise<DiffResult> {
    const paths = files.map(({ path }) => path);
    return diffWithFiles(this.#opened, this.#earlier, paths, this.#shared, this.#options);
  }

  #hasUnshownEdit(results: readonly DiffResult[]): boolean {
    return results.reduce((origins, result) => unshownEdits(result, origins), this.#shared).length > 0;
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
    return variablesBehind(this.#shared, now, before);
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

function keyIn({ values }: VariableFile, name: string): string | undefined {
  const value = values.get(name);
  return value && valueKey(value);
}
