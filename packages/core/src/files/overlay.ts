import { basename, dirname, resolve } from "node:path";
import type { FileStatus, FileSystem } from "@tfwalk/hcl/file-system";
import { compareText } from "@tfwalk/hcl/values/text";
import { fileFailure } from "./failure";

/** Contents by absolute path. Null stands for a deleted file. */
export type HeldFiles = ReadonlyMap<string, Uint8Array | null>;

/** Shows `base` as it would be if the held files were saved. */
export function overlayFiles(base: FileSystem, held: HeldFiles): FileSystem {
  return held.size === 0 ? base : new Overlay(base, held);
}

class Overlay implements FileSystem {
  readonly #base: FileSystem;
  readonly #held: HeldFiles;
  /** The folders that lead to held files, with the names that they gain. */
  readonly #folders = new Map<string, Set<string>>();

  constructor(base: FileSystem, held: HeldFiles) {
    this.#base = base;
    this.#held = held;
    for (const [path, content] of held) if (content !== null) this.#addToFolders(path);
  }

  status(path: string): FileStatus | undefined {
    const content = this.#held.get(resolve(path));
    if (content !== undefined) return content === null ? undefined : { kind: "file", size: content.length };
    return this.#folders.has(resolve(path)) ? { kind: "directory", size: 0 } : this.#base.status(path);
  }

  read(path: string): Uint8Array {
    return this.#contentOf(path) ?? this.#base.read(path);
  }

  readChunks(path: string): Iterable<Uint8Array> {
    const content = this.#contentOf(path);
    return content === undefined ? this.#base.readChunks(path) : [content];
  }

  list(path: string): readonly string[] {
    const added = this.#folders.get(resolve(path)) ?? [];
    const names = new Set([...(this.#isOnlyHere(path) ? [] : this.#base.list(path)), ...added]);
    return [...names].filter((name) => this.#held.get(resolve(path, name)) !== null).sort(compareText);
  }

  realPath(path: string): string {
    return this.#isOnlyHere(path) ? resolve(path) : this.#base.realPath(path);
  }

  #contentOf(path: string): Uint8Array | undefined {
    const content = this.#held.get(resolve(path));
    if (content === null) throw fileFailure("ENOENT");
    if (content === undefined && this.#folders.has(resolve(path))) throw fileFailure("EISDIR");
    return content;
  }

  #isOnlyHere(path: string): boolean {
    const isHere = this.#folders.has(resolve(path)) || this.#held.get(resolve(path)) != null;
    return isHere && this.#base.status(path) === undefined;
  }

  #addToFolders(file: string): void {
    for (let path = file; dirname(path) !== path; path = dirname(path)) {
      const names = this.#folders.get(dirname(path)) ?? new Set();
      this.#folders.set(dirname(path), names.add(basename(path)));
    }
  }
}
