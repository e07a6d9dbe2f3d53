import { basename, dirname, isAbsolute, resolve } from "node:path";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import type { Config, ModuleTree } from "@tfwalk/core/config/model";
import { asFolder } from "@tfwalk/core/files/within";
import { FileReadScanner } from "@tfwalk/core/references/file-reads";
import type { FileCall } from "@tfwalk/core/references/scan";
import type { Change, ChangeSet } from "./changes";
import { ANYTHING, PathPatterns } from "./path-patterns";
import { pathUsesOf } from "./path-uses";
import { realPathOf } from "./paths";
import type { Piece } from "./pieces";

/** A changed file that a piece uses. */
export interface Reading {
  readonly change: Change;
  /** Otherwise the file only fits what is known of a path, so something else may be what uses it. */
  readonly isCertain: boolean;
  readonly range: Range;
}

/** What parts the words of a command line. */
const SEPARATORS = /[\s"'`=;,()<>|&]+/;

/** Finds the changed files that the pieces of one configuration read. */
export class Readers {
  /** A call whose path could lead anywhere, where a changed file outside the modules would fit it. */
  unbounded: Range | undefined;
  readonly #config: Config;
  readonly #changes: ChangeSet;
  readonly #scanner: FileReadScanner;
  readonly #patterns: PathPatterns;
  readonly #hasData: boolean;
  readonly #nearby: ReadonlySet<Change>;
  readonly #realPaths = new Map<string, string>();

  /** `folders` are those of its modules. */
  constructor(config: Config, changes: ChangeSet, folders: readonly string[]) {
    this.#nearby = new Set(folders.flatMap((folder) => changes.inside(folder)));
    this.#config = config;
    this.#changes = changes;
    this.#scanner = new FileReadScanner(config);
    this.#patterns = new PathPatterns(config);
    this.#hasData = changes.all.some(isData);
  }

  readingsOf(piece: Piece, tree: ModuleTree): Reading[] {
    const { calls, texts } = pathUsesOf(piece);
    return [
      ...calls.flatMap((call) => this.#ofCall(call, tree)),
      ...(this.#hasData ? texts.flatMap((text) => this.#ofText(text, tree)) : []),
    ];
  }

  #ofCall(fileCall: FileCall, tree: ModuleTree): Reading[] {
    const { name, call } = fileCall;
    const [path, glob] = call.args;
    const [own, ...nested] = this.#scanner.readsOf(fileCall, tree);
    const patterns = path === undefined ? [] : this.#patterns.of(path, tree);
    // Where nothing but a default is known of the path, the default is a better guess than every file there is.
    const forms = own?.path === undefined ? patterns : [own.path, ...patterns.filter((form) => form !== ANYTHING)];
    const globs = name === "fileset" && glob !== undefined ? this.#patterns.of(glob, tree) : undefined;
    const read = [
      ...forms.flatMap((form) => globs?.map((written) => `${form}/${globPattern(written)}`) ?? form),
      ...nested.map((inner) => (inner.path ?? ANYTHING) + (inner.function === "fileset" ? `/${ANYTHING}` : "")),
    ];
    return read.flatMap((form) => {
      const isCertain = !form.includes(ANYTHING);
      const changes = isCertain
        ? this.#at(resolve(this.#config.directory, form))
        : (this.#fitting(form) ?? this.#fittingAnywhere(form, call.range));
      const likely = isCertain || name === "fileset" ? changes : changes.filter(isData);
      return likely.map((change) => ({ change, isCertain, range: call.range }));
    });
  }

  /** Such as `source_dir = "../src"`, a provisioner's command, or a function library's `source`. */
  #ofText(text: Expression, tree: ModuleTree): Reading[] {
    const { directory } = this.#config;
    const words = this.#patterns.of(text, tree).flatMap((pattern) => {
      return [...new Set([pattern, ...pattern.split(SEPARATORS)])].flatMap((word) => localPathIn(word, directory));
    });
    return words.flatMap((word) => {
      // A provisioner may work in its module's folder.
      const starts = word.startsWith("..")
        ? new Set([directory, resolve(directory, tree.module.directory)])
        : [directory];
      return [...starts].flatMap((start) => {
        const path = resolve(start, word);
        const isWhole = !word.includes(ANYTHING);
        const named = isWhole ? this.#at(path) : [];
        const fitting = this.#fitting(isWhole ? asFolder(path) + ANYTHING : inFolder(start, word)) ?? [];
        return [...named, ...fitting]
          .filter(isData)
          .map((change) => ({ change, isCertain: named.includes(change), range: text.range }));
      });
    });
  }

  #at(path: string): Change[] {
    return [...new Set([path, this.#realPath(path)].flatMap((form) => this.#changes.covering(form)))];
  }

  /**
   * To count every file would make each change affect most root modules of a real repository. A path that leaves the
   * modules is nearly always written out somewhere, and is found there.
   */
  #fittingAnywhere(pattern: string, range: Range): Change[] {
    const end = knownEnd(pattern);
    const fitting = this.#changes.all.filter(({ path }) => path.endsWith(end));
    if (end !== "" && pattern.endsWith(`/${end}`)) return fitting.filter(({ path }) => basename(path) === end);
    if (fitting.some((change) => isData(change) && !this.#nearby.has(change))) this.unbounded ??= range;
    return fitting.filter((change) => this.#nearby.has(change));
  }

  /** Compares only the known start and end, which errs towards a match. Undefined where no folder bounds the path. */
  #fitting(pattern: string): Change[] | undefined {
    const [start = "", ...rest] = pattern.split(ANYTHING);
    if (start === "" || start.startsWith("~") || rest.some((part) => /(^|\/)\.\.(\/|$)/.test(part))) return undefined;
    const end = knownEnd(pattern);
    // The extra letter keeps a final slash or dot from being resolved away.
    const prefix = resolve(this.#config.directory, `${start}x`);
    const folder = dirname(prefix);
    const stem = prefix.slice(asFolder(folder).length, -1);
    const folders = new Set([folder, this.#realPath(folder)]);
    const inside = [...folders].flatMap((form) => this.#changes.startingWith(asFolder(form) + stem));
    return [...this.#at(folder), ...inside.filter(({ path }) => path.endsWith(end))];
  }

  #realPath(path: string): string {
    const real = this.#realPaths.get(path) ?? realPathOf(this.#config.files, path);
    this.#realPaths.set(path, real);
    return real;
  }
}

/** A configuration file is there for the loader, so only a sure sign makes it some block's data as well. */
function isData({ path }: Change): boolean {
  return !isConfigurationFile(path);
}

function knownEnd(pattern: string): string {
  return pattern.slice(Math.max(pattern.lastIndexOf(ANYTHING), pattern.lastIndexOf("/")) + 1);
}

function globPattern(glob: string): string {
  return glob.replace(/[*?[{\\](.*[*?\]}])?/s, ANYTHING);
}

/** Not `resolve`, which would let a `..` cancel the part that is unknown. */
function inFolder(folder: string, pattern: string): string {
  return isAbsolute(pattern) ? pattern : `${folder}/${pattern}`;
}

/**
 * An absolute path may come from `abspath`, but more often it is one on the machine that is deployed to. That matches
 * no changed file, unless it is something like `/` or `/home`, which happens to hold the root module in `directory`.
 */
function localPathIn(word: string, directory: string): string[] {
  const path = word.replace(/^file:\/\//, "").replace(/^\0\/(?=\.\.)/, "");
  const [start = ""] = path.split(ANYTHING);
  const pattern = globPattern(path);
  const [fixed = ""] = pattern.split(ANYTHING);
  const holdsRoot = path === word && isAbsolute(path) && directory.startsWith(resolve(fixed));
  const isForeign = holdsRoot || /^[a-z][a-z\d+.-]+:/i.test(path);
  const looksLikePath = start === path ? /[./]/.test(path) : start.includes("/");
  return looksLikePath && !isForeign && !path.includes("\n") ? [pattern] : [];
}
