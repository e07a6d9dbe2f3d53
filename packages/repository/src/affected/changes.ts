import { resolve } from "node:path";
import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { asFolder } from "@tfwalk/core/files/within";
import { attempt, inRealFolder, realPathOf, upFrom } from "./paths";

/** A file that was edited, added or deleted. A folder, such as a submodule, stands for all that it holds. */
export interface Change {
  /** Absolute, in a folder that is reached through no link. */
  readonly path: string;
  /** Its earlier text, or null if it is new. Undefined where that is not known, or is of no use. */
  readonly before?: string | null | undefined;
}

/** Changes, for looking up by path. */
export class ChangeSet {
  /** Sorted by path. */
  readonly all: readonly Change[];
  /** The folder outside which a change would have gone unseen. */
  readonly repository: string | undefined;
  readonly #byPath = new Map<string, Change>();

  constructor(changes: readonly Change[], files: FileSystem, repository?: string) {
    for (const change of changes) {
      this.#byPath.set(change.path, change);
      // Modules are known by where their links lead, so a link that was turned to another folder changes that one.
      if (attempt(() => files.status(change.path))?.kind !== "directory") continue;
      const path = realPathOf(files, change.path);
      this.#byPath.set(path, { path });
    }
    this.all = [...this.#byPath.values()].sort((left, right) => (left.path < right.path ? -1 : 1));
    this.repository = repository;
  }

  at(path: string): Change | undefined {
    return this.#byPath.get(path);
  }

  /** The changes to `path` itself and to the folders that hold it. */
  covering(path: string): Change[] {
    return [...upFrom(path)].flatMap((candidate) => this.at(candidate) ?? []);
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

/** With no changes, there is an error that says why they could not be listed. */
export interface Listing {
  readonly changes: ChangeSet | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** `names` are relative to the working directory. */
export function namedChanges(names: readonly string[], files: FileSystem): Listing {
  const paths = names.map((name) => inRealFolder(files, resolve(name)));
  const changes = new ChangeSet(
    paths.map((path) => ({ path })),
    files,
  );
  // A path typed from the wrong folder looks just like a deleted file, and would quietly reach nothing.
  const [first, ...others] = names.filter((name) => attempt(() => files.status(resolve(name)) === undefined));
  if (first === undefined) return { changes, diagnostics: [] };
  const subject = others.length === 0 ? `${first} does` : `${first} and ${others.length} more do`;
  const detail = `${subject} not exist, which counts as a deletion. Paths are relative to the working directory.`;
  return { changes, diagnostics: [warning("Changed file not found", detail)] };
}
