import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { diskFiles } from "@tfwalk/core/files/disk";
import { fileFailure, onDisk } from "@tfwalk/core/files/failure";
import { rawPath } from "@tfwalk/core/files/raw-names";
import type { FileStatus, FileSystem } from "@tfwalk/hcl/file-system";
import { compareText } from "@tfwalk/hcl/values/text";
import { attempt, kindAt } from "./paths";

export type EntryKind = "file" | "directory" | "link";

/** A file system that gives each name's kind with a listing, which saves asking about every name. */
export interface ListsKinds extends FileSystem {
  entries(folder: string): ReadonlyMap<string, EntryKind>;
}

/** What a folder holds, sorted by name, with no link followed. */
export function entriesOfFolder(files: FileSystem | ListsKinds, folder: string): ReadonlyMap<string, EntryKind> {
  if ("entries" in files) return files.entries(folder);
  return new Map(files === diskFiles ? entriesOnDisk(folder) : entriesIn(files, folder));
}

/** Remembers what a file system says of each path, since root modules that share modules all ask the same. */
export class IndexedFiles implements ListsKinds {
  readonly #base: FileSystem;
  readonly #statuses = new Map<string, FileStatus | undefined>();
  readonly #contents = new Map<string, Uint8Array>();
  readonly #lists = new Map<string, readonly string[]>();
  readonly #entries = new Map<string, ReadonlyMap<string, EntryKind>>();
  readonly #realPaths = new Map<string, string>();

  constructor(base: FileSystem) {
    this.#base = base;
  }

  status(path: string): FileStatus | undefined {
    if (this.#isAbsent(path)) return undefined;
    if (!this.#statuses.has(path)) this.#statuses.set(path, this.#base.status(path));
    return this.#statuses.get(path);
  }

  read(path: string): Uint8Array {
    const content = this.#contents.get(path) ?? this.#base.read(path);
    // The search for root modules reads these once before the loader does.
    if (isConfigurationFile(path)) this.#contents.set(path, content);
    return content;
  }

  readChunks(path: string): Iterable<Uint8Array> {
    return this.#base.readChunks(path);
  }

  list(path: string): readonly string[] {
    let names = this.#lists.get(path);
    if (names === undefined) {
      names = this.#base === diskFiles ? [...this.entries(path).keys()] : this.#base.list(path);
      this.#lists.set(path, names);
    }
    return names;
  }

  realPath(path: string): string {
    let real = this.#realPaths.get(path);
    if (real === undefined) {
      if (this.#isAbsent(path)) throw fileFailure("ENOENT");
      const kind = this.#entries.get(dirname(path))?.get(basename(path));
      const isPlain = kind !== undefined && kind !== "link";
      real = isPlain ? join(this.realPath(dirname(path)), basename(path)) : this.#base.realPath(path);
      this.#realPaths.set(path, real);
    }
    return real;
  }

  /** Elsewhere a name may be found in another case than it is listed in. */
  #isAbsent(path: string): boolean {
    const name = basename(path);
    return (
      process.platform === "linux" && !/^\.{0,2}$/.test(name) && this.#entries.get(dirname(path))?.has(name) === false
    );
  }

  entries(folder: string): ReadonlyMap<string, EntryKind> {
    let entries = this.#entries.get(folder);
    if (entries === undefined) {
      entries = entriesOfFolder(this.#base, folder);
      this.#entries.set(folder, entries);
    }
    return entries;
  }
}

/** The disk gives each kind with the listing, which saves two calls for every file of a repository. */
function entriesOnDisk(folder: string): [string, EntryKind][] {
  return onDisk(() => readdirSync(rawPath(folder), { withFileTypes: true }))
    .sort((left, right) => compareText(left.name, right.name))
    .map((entry) => [entry.name, entry.isSymbolicLink() ? "link" : entry.isDirectory() ? "directory" : "file"]);
}

function entriesIn(files: FileSystem, folder: string): [string, EntryKind][] {
  const real = files.realPath(folder);
  return files.list(folder).map((name) => {
    const path = join(real, name);
    if (attempt(() => files.realPath(path)) !== path) return [name, "link"];
    return [name, kindAt(files, path) === "directory" ? "directory" : "file"];
  });
}
