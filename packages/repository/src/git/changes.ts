import { resolve } from "node:path";
import { asFolder } from "@tfwalk/core/files/within";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { attempt, inRealFolder, kindAt, realPathOf, upFrom } from "../files/paths";
import type { Revision } from "./revision-files";

/** A file that was edited, added or deleted. A folder, such as a submodule, stands for all that it holds. */
export interface Change {
  /** Absolute, in a folder that is reached through no link. */
  readonly path: string;
  /** It is a submodule whose files are not there to be read. */
  readonly isAbsentSubmodule?: boolean;
  /** It is a submodule whose earlier commit this clone lacks. */
  readonly lacksEarlier?: boolean;
}

/** What changed, as plain data. */
export interface Listing {
  readonly changes: readonly Change[];
  /** The merge base. Undefined where the changed files were only named. */
  readonly earlier?: Revision;
  /** The files that a sparse checkout leaves out of the working tree. */
  readonly present?: Revision;
}

/** With no listing, there is an error that says why. */
export interface Listed {
  readonly listing: Listing | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Changes, for looking up by path. */
export class ChangeSet {
  /** Sorted by path. */
  readonly all: readonly Change[];
  readonly #byPath = new Map<string, Change>();
  readonly #covering = new Map<string, readonly Change[]>();

  constructor(changes: readonly Change[], files: FileSystem) {
    for (const change of changes) {
      this.#byPath.set(change.path, change);
      // Modules are known by where their links lead, so a link that was turned to another folder changes that one.
      const path = kindAt(files, change.path) === "directory" ? realPathOf(files, change.path) : change.path;
      if (!this.#byPath.has(path)) this.#byPath.set(path, { path });
    }
    this.all = [...this.#byPath.values()].sort((left, right) => (left.path < right.path ? -1 : 1));
  }

  at(path: string): Change | undefined {
    return this.#byPath.get(path);
  }

  /** The changes to `path` itself and to the folders that hold it. */
  covering(path: string): readonly Change[] {
    const found = this.#covering.get(path) ?? [...upFrom(path)].flatMap((candidate) => this.at(candidate) ?? []);
    this.#covering.set(path, found);
    return found;
  }

  inside(folder: string): readonly Change[] {
    return this.startingWith(asFolder(folder));
  }

  startingWith(prefix: string): readonly Change[] {
    return this.all.slice(this.#countBelow(prefix), this.#countBelow(`${prefix}\uffff`));
  }

  #countBelow(path: string): number {
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.all[middle]?.path ?? path) < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** `names` are relative to the working directory. */
export function namedChanges(names: readonly string[], files: FileSystem): Listed {
  const listing = { changes: names.map((name) => ({ path: inRealFolder(files, resolve(name)) })) };
  // A path typed from the wrong folder looks just like a deleted file, and would quietly reach nothing.
  const [first, ...others] = names.filter((name) => attempt(() => files.status(resolve(name)) === undefined));
  if (first === undefined) return { listing, diagnostics: [] };
  const subject = others.length === 0 ? `${first} does` : `${first} and ${others.length} more do`;
  const detail = `${subject} not exist, which counts as a deletion. Paths are relative to the working directory.`;
  return { listing, diagnostics: [warning("Changed file not found", detail)] };
}
