import { lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { diskFiles } from "@tfwalk/core/files/disk";
import { fileFailure, ifPresent, onDisk } from "@tfwalk/core/files/failure";
import { rawPath } from "@tfwalk/core/files/raw-names";
import { isWithin } from "@tfwalk/core/files/within";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { FileStatus, FileSystem } from "@tfwalk/hcl/file-system";
import { compareText } from "@tfwalk/hcl/values/text";
import { entriesOfFolder, type EntryKind, type ListsKinds } from "../files/entries";
import { readBlobs } from "./run";

/** A file or a link among git's objects. */
export interface StoredFile {
  /** The repository or submodule that has the object. */
  readonly repository: string;
  readonly id: string;
  readonly isLink: boolean;
  /** A checkout would give it CRLF line endings, as it gave the working tree's version. */
  readonly getsCrlf?: boolean;
}

/** How a revision differs from the disk. It is plain data, so that it can be sent to a worker thread. */
export interface Revision {
  readonly repository: string;
  /** By absolute path. Null stands for a path that the revision lacks. */
  readonly entries: ReadonlyMap<string, StoredFile | null>;
  /** The objects that have been read so far, by id. */
  readonly blobs: Map<string, Uint8Array>;
}

/** Where a path leads, with every link followed. A folder that only the revision has is not on the disk or stored. */
interface Found {
  readonly path: string;
  readonly isOnDisk: boolean;
  readonly stored?: StoredFile;
}

const MOST_LINKS = 40;

/**
 * Shows a revision where the working tree is, with no checkout. Only what differs comes from git, so what git ignores,
 * such as installed modules, serves every revision.
 */
export function revisionFiles(disk: FileSystem, revision: Revision): FileSystem {
  return revision.entries.size === 0 ? disk : new RevisionFiles(disk, revision);
}

class RevisionFiles implements ListsKinds {
  readonly #disk: FileSystem;
  readonly #revision: Revision;
  /** The folders that lead to stored files, with the names that they gain. */
  readonly #folders = new Map<string, Set<string>>();
  /** The folders that hold an entry of the revision directly. */
  readonly #differing: ReadonlySet<string>;
  readonly #found = new Map<string, Found | undefined>();

  constructor(disk: FileSystem, revision: Revision) {
    this.#disk = disk;
    this.#revision = revision;
    this.#differing = new Set(Array.from(revision.entries.keys(), (file) => dirname(file)));
    for (const [file, stored] of revision.entries) {
      for (let path = file; stored !== null && path !== revision.repository; path = dirname(path)) {
        this.#folders.set(dirname(path), (this.#folders.get(dirname(path)) ?? new Set<string>()).add(basename(path)));
      }
    }
  }

  status(path: string): FileStatus | undefined {
    const found = this.#allowed(path);
    if (found?.stored !== undefined) return { kind: "file", size: this.#content(found.stored).length };
    return found && (found.isOnDisk ? this.#disk.status(found.path) : { kind: "directory", size: 0 });
  }

  read(path: string): Uint8Array {
    const found = this.#existing(path);
    if (found.stored !== undefined) return this.#content(found.stored);
    if (!found.isOnDisk) throw fileFailure("EISDIR");
    return this.#disk.read(found.path);
  }

  readChunks(path: string): Iterable<Uint8Array> {
    const found = this.#existing(path);
    return found.isOnDisk ? this.#disk.readChunks(found.path) : [this.read(path)];
  }

  list(path: string): readonly string[] {
    const folder = this.#existing(path);
    if (folder.stored !== undefined) throw fileFailure("ENOTDIR");
    const onTheDisk = folder.isOnDisk ? this.#disk.list(folder.path) : [];
    const kept = onTheDisk.filter((name) => this.#revision.entries.get(join(folder.path, name)) !== null);
    return [...new Set([...kept, ...(this.#folders.get(folder.path) ?? [])])].sort(compareText);
  }

  entries(path: string): ReadonlyMap<string, EntryKind> {
    const folder = this.#existing(path);
    if (folder.stored !== undefined) throw fileFailure("ENOTDIR");
    const onTheDisk = folder.isOnDisk ? entriesOfFolder(this.#disk, folder.path) : new Map<string, EntryKind>();
    if (!this.#differing.has(folder.path) && !this.#folders.has(folder.path)) {
      // The listing shows which names are no links, so those need no search.
      for (const [name, kind] of onTheDisk) {
        const inside = join(folder.path, name);
        if (kind !== "link") this.#found.set(inside, { path: inside, isOnDisk: true });
      }
      return onTheDisk;
    }
    const kindOf = (name: string): EntryKind => {
      const stored = this.#revision.entries.get(join(folder.path, name));
      if (stored) return stored.isLink ? "link" : "file";
      return (stored === undefined ? onTheDisk.get(name) : undefined) ?? "directory";
    };
    return new Map(this.list(path).map((name) => [name, kindOf(name)]));
  }

  realPath(path: string): string {
    return this.#existing(path).path;
  }

  #existing(path: string): Found {
    const found = this.#allowed(path);
    if (found === undefined) throw fileFailure("ENOENT");
    return found;
  }

  /** A confined disk refuses a path outside its folder, whether or not the answer would come from git. */
  #allowed(path: string): Found | undefined {
    if (this.#disk === diskFiles) return this.#find(resolve(path), 0);
    this.#askDisk(path);
    const found = this.#find(resolve(path), 0);
    if (found !== undefined && found.path !== path) this.#askDisk(found.path);
    return found;
  }

  #askDisk(path: string): void {
    try {
      this.#disk.status(path);
    } catch (thrown) {
      if (!(thrown instanceof ValueError)) throw thrown;
    }
  }

  #find(path: string, links: number): Found | undefined {
    if (!this.#found.has(path)) this.#found.set(path, this.#search(path, links));
    return this.#found.get(path);
  }

  #search(path: string, links: number): Found | undefined {
    if (links > MOST_LINKS) throw fileFailure("ELOOP");
    if (dirname(path) === path || path === this.#revision.repository) return { path, isOnDisk: true };
    const parent = this.#find(dirname(path), links);
    if (parent === undefined || parent.stored !== undefined) return undefined;
    const here = join(parent.path, basename(path));
    const follow = (target: string): Found | undefined => this.#find(resolve(parent.path, target), links + 1);
    const stored = this.#revision.entries.get(here);
    if (stored?.isLink === true) return follow(Buffer.from(this.#content(stored)).toString());
    if (stored) return { path: here, isOnDisk: false, stored };
    const isOnDisk = stored === undefined && parent.isOnDisk;
    const stats = isOnDisk ? ifPresent(() => lstatSync(rawPath(here), { throwIfNoEntry: false })) : undefined;
    if (stats?.isSymbolicLink() === true) return follow(onDisk(() => readlinkSync(rawPath(here))));
    if (stats !== undefined) return { path: here, isOnDisk: true };
    return this.#folders.has(here) && isWithin(this.#revision.repository, here)
      ? { path: here, isOnDisk: false }
      : undefined;
  }

  #content({ repository, id, getsCrlf }: StoredFile): Uint8Array {
    const { blobs } = this.#revision;
    const content = blobs.get(id) ?? readBlobs(repository, [id]).get(id);
    if (content === undefined) throw new ValueError("this clone lacks git's copy of it");
    blobs.set(id, content);
    if (getsCrlf !== true || content.includes(0x0d)) return content;
    return Buffer.from(Buffer.from(content).toString("latin1").replaceAll("\n", "\r\n"), "latin1");
  }
}
