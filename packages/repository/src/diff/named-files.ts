import { isAbsolute, join, resolve } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import type { Config } from "@tfwalk/core/config/model";
import { isWithin } from "@tfwalk/core/files/within";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";
import { entriesOf, itemsOf } from "../evaluation/values";
import { attempt, kindAt, namesIn, realPathOf } from "../files/paths";

const LONGEST_PATH = 255;

/**
 * There is no list of changed files between two folders, or between two versions of a fetched module. So what a path
 * names there is compared by its bytes.
 */
export class NamedFiles {
  readonly #configs: readonly [Config, Config];
  readonly #differing = new Map<string, boolean>();
  readonly #onlyFetched: boolean;
  readonly #hasRemoteModule: boolean;

  /** With `isListed`, the changes outside fetched modules are known already. */
  constructor(before: Config, after: Config, isListed: boolean) {
    this.#onlyFetched = isListed || before.directory === after.directory;
    this.#configs = [before, after];
    this.#hasRemoteModule = [...after.modules.values()].some(({ module }) => isFetched(after, module.directory));
  }

  /** The strings in a value that name a file or a folder which is not the same on both sides. */
  changedIn(value: Value): string[] {
    const [, after] = this.#configs;
    if (this.#onlyFetched && !this.#hasRemoteModule) return [];
    return visibleTexts(value).filter((text) => {
      if (!this.#differing.has(text)) {
        const isPath = text.length <= LONGEST_PATH && !/[\0\n]/.test(text);
        const counts = isPath && (this.#onlyFetched ? isFetched(after, text) : !isAbsolute(text));
        this.#differing.set(text, counts && this.#namesChange(text));
      }
      return this.#differing.get(text);
    });
  }

  #namesChange(text: string): boolean {
    const holdsRoot = this.#configs.some(({ directory }) => isWithin(resolve(directory, text), directory));
    if (holdsRoot) return false;
    const [before, after] = this.#configs;
    const seen = new Set<string>();
    const pending = [text];
    for (const name of pending) {
      const [old, fresh] = [before, after].map(({ files, directory }) => realPathOf(files, resolve(directory, name)));
      if (old === undefined || fresh === undefined || seen.has(fresh)) continue;
      if (old === fresh && !isFetched(after, name)) continue;
      seen.add(fresh);
      const kind = kindAt(after.files, fresh);
      if (kind !== kindAt(before.files, old)) return name !== text || /[./]/.test(text);
      if (
        kind === "file" &&
        !isSameContent(
          attempt(() => before.files.read(old)),
          attempt(() => after.files.read(fresh)),
        )
      )
        return true;
      if (kind !== "directory") continue;
      // A word may happen to be the name of a module's folder, whose files are compared as configuration.
      const names = new Set([...namesIn(before.files, old), ...namesIn(after.files, fresh)]);
      if (![...names].some(isConfigurationFile)) for (const inner of names) pending.push(join(name, inner));
    }
    return false;
  }
}

function isFetched({ directory, dataDirectory }: Config, path: string): boolean {
  return isWithin(dataDirectory, resolve(directory, path));
}

function visibleTexts(value: Value): string[] {
  if (value.kind === "unknown" || (value.marks & SECRET) !== 0) return [];
  return value.kind === "string"
    ? [value.value]
    : [...itemsOf(value), ...entriesOf(value).values()].flatMap(visibleTexts);
}

function isSameContent(left: Uint8Array | undefined, right: Uint8Array | undefined): boolean {
  return left !== undefined && right !== undefined && Buffer.compare(left, right) === 0;
}
