import { basename, dirname, isAbsolute, resolve } from "node:path";
import type { Config } from "@tfwalk/core/config/model";
import { asFolder } from "@tfwalk/core/files/within";
import { lazy } from "@tfwalk/hcl/lazy";
import { foldersOf } from "../deployments/folders";
import { ANY_NAME, ANYTHING, globPattern, isExact, SEPARATORS, WILDCARD } from "../evaluation/patterns";
import { kindAt, realPathOf } from "../files/paths";
import type { Change } from "../git/changes";
import { changesBehindLinks } from "./links";
import { SCHEME } from "./path-uses";
import { isData, type Survey } from "./survey";

/** A changed file that a path names, or fits. */
export interface Hit {
  readonly change: Change;
  /** Otherwise the file only fits what is known of the path, so something else may be what uses it. */
  readonly isCertain: boolean;
  /** It fits only because an unknown part of the path may lead anywhere. */
  readonly isStray?: boolean;
  /** A function reads it, so evaluating shows what the change does. */
  readonly isEvaluated?: boolean;
}

/** Finds the changed files that paths and patterns lead to, from one root module. */
export class PathMatcher {
  readonly #config: Config;
  readonly #survey: Survey;
  readonly #texts = new Map<string, readonly Hit[]>();
  readonly #nearby: () => ReadonlySet<Change>;

  constructor(config: Config, survey: Survey) {
    this.#config = config;
    this.#survey = survey;
    this.#nearby = lazy(() => new Set(foldersOf(config).flatMap(({ path }) => survey.changes.inside(path))));
  }

  /** For a path that is surely opened. `takesAnyFile` where it may as well be a configuration file's. */
  ofPath(written: string, takesAnyFile = false): Hit[] {
    const { directory, env } = this.#config;
    const pattern = written.replace(/^~(?=\/)/, (tilde) => env.HOME ?? tilde);
    if (isExact(pattern)) return this.#at(resolve(directory, pattern)).map((change) => ({ change, isCertain: true }));
    const near = new Set(this.#inFolder(pattern) ?? this.#nearOrNamed(pattern));
    const leavesFolder = pattern.includes(ANYTHING) || climbsAfterWildcard(pattern);
    const far = leavesFolder ? this.#survey.data.filter((change) => !near.has(change) && endsAs(change, pattern)) : [];
    return [
      ...[...near].filter((change) => takesAnyFile || isData(change)).map((change) => ({ change, isCertain: false })),
      ...far.map((change) => ({ change, isCertain: false, isStray: true })),
    ];
  }

  /** For text that may hold paths, such as `../src` or a command line. `module` is the folder of the module that holds it. */
  ofText(pattern: string, module: string): readonly Hit[] {
    const key = `${module}\n${pattern}`;
    const hits = this.#texts.get(key) ?? this.#searchText(pattern, module);
    this.#texts.set(key, hits);
    return hits;
  }

  #searchText(pattern: string, module: string): Hit[] {
    const { directory } = this.#config;
    const text = pattern.replaceAll(ANYTHING, ANY_NAME);
    const words = [...new Set([text, ...text.split(SEPARATORS)])].flatMap((word) => localPathIn(word, directory));
    return words.flatMap((word) => {
      // A provisioner may work in its module's folder.
      const starts = word.startsWith("..") ? new Set([directory, module]) : [directory];
      return [...starts].flatMap((start) => {
        const path = isExact(word) ? resolve(start, word) : undefined;
        const named = path === undefined ? [] : this.#at(path);
        // Not `resolve`, which would let a `..` cancel the part that is unknown.
        const open = path === undefined ? (isAbsolute(word) ? word : `${start}/${word}`) : asFolder(path) + ANY_NAME;
        const isFolder = path !== undefined && kindAt(this.#config.files, path) === "directory";
        const linked = isFolder ? changesBehindLinks(this.#survey, path) : [];
        return [...named, ...(this.#inFolder(open) ?? []), ...linked]
          .filter(isData)
          .map((change) => ({ change, isCertain: named.includes(change) }));
      });
    });
  }

  #at(path: string): Change[] {
    const forms = [path, realPathOf(this.#config.files, path)];
    return [...new Set(forms.flatMap((form) => this.#survey.changes.covering(form)))];
  }

  /** Compares only the known start and end, which errs towards a match. Undefined where no folder bounds the path. */
  #inFolder(pattern: string): Change[] | undefined {
    const [start = ""] = pattern.split(WILDCARD);
    if (start === "" || climbsAfterWildcard(pattern)) return undefined;
    // The extra letter keeps a final slash or dot from being resolved away.
    const prefix = resolve(this.#config.directory, `${start}x`);
    const folder = dirname(prefix);
    const stem = prefix.slice(asFolder(folder).length, -1);
    const folders = new Set([folder, realPathOf(this.#config.files, folder)]);
    const inside = [...folders].flatMap((form) => this.#survey.changes.startingWith(asFolder(form) + stem));
    return [...this.#at(folder), ...inside.filter((change) => endsAs(change, pattern))];
  }

  /** With no folder to go by: the files of that very name, or else those inside the modules. */
  #nearOrNamed(pattern: string): Change[] {
    const hasName = pattern.endsWith(`/${knownEnd(pattern)}`) && knownEnd(pattern) !== "";
    return (hasName ? this.#survey.changes.all : [...this.#nearby()]).filter((change) => endsAs(change, pattern));
  }
}

function climbsAfterWildcard(pattern: string): boolean {
  return pattern
    .split(WILDCARD)
    .slice(1)
    .some((part) => /(^|\/)\.\.(\/|$)/.test(part));
}

/** What is known of the end of the file's own name. */
function knownEnd(pattern: string): string {
  return pattern.split(WILDCARD).at(-1)?.split("/").at(-1) ?? "";
}

function endsAs({ path }: Change, pattern: string): boolean {
  const end = knownEnd(pattern);
  return end !== "" && pattern.endsWith(`/${end}`) ? basename(path) === end : path.endsWith(end);
}

/**
 * An absolute path may come from `abspath`, but more often it is one on the machine that is deployed to. That matches
 * no changed file, unless it is something like `/` or `/home`, which happens to hold the root module in `directory`.
 */
function localPathIn(word: string, directory: string): string[] {
  const bare = word.replace(/^file:\/\//, "");
  const path = bare.startsWith(`${ANY_NAME}/..`) ? bare.slice(2) : bare;
  const [start = ""] = path.split(ANY_NAME);
  // Braces with no comma, as in "{Memory/16}", offer no choice of names.
  const pattern = /[*?[\\]|\{[^}]*(,|\.\.)/.test(path) ? globPattern(path) : path;
  const [fixed = ""] = pattern.split(ANY_NAME);
  const holdsRoot = path === word && isAbsolute(path) && directory.startsWith(resolve(fixed));
  const looksLikePath = start === path ? /[./]/.test(path) : start.includes("/");
  return looksLikePath && !holdsRoot && !SCHEME.test(path) && !path.includes("\n") ? [pattern] : [];
}
