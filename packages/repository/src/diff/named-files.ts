import { isAbsolute, join, resolve } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import type { Config } from "@tfwalk/core/config/model";
import { isWithin } from "@tfwalk/core/files/within";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";
import { entriesOf, itemsOf } from "../evaluation/values";
import { attempt, kindAt, namesIn, realPathOf } from "../files/paths";

const LONGEST_PATH = 255;

/** Between two folders there is no list of changed files, so what a relative path names is compared by its bytes. */
export class NamedFiles {
  readonly #configs: readonly [Config, Config];
  readonly #differing = new Map<string, boolean>();

  constructor(before: Config, after: Config) {
    this.#configs = [before, after];
  }

  /** The strings in a value that name a file or a folder which is not the same on both sides. */
  changedIn(value: Value): string[] {
    const [before, after] = this.#configs;
    if (before.directory === after.directory) return [];
    return visibleTexts(value).filter((text) => {
      const isPath = text.length <= LONGEST_PATH && !isAbsolute(text) && !/[\0\n]/.test(text);
      if (!this.#differing.has(text)) this.#differing.set(text, isPath && this.#namesChange(text));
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
      if (old === undefined || fresh === undefined || old === fresh || seen.has(fresh)) continue;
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

function visibleTexts(value: Value): string[] {
  if (value.kind === "unknown" || (value.marks & SECRET) !== 0) return [];
  return value.kind === "string"
    ? [value.value]
    : [...itemsOf(value), ...entriesOf(value).values()].flatMap(visibleTexts);
}

function isSameContent(left: Uint8Array | undefined, right: Uint8Array | undefined): boolean {
  return left !== undefined && right !== undefined && Buffer.compare(left, right) === 0;
}
