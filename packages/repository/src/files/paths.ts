import { basename, dirname, join } from "node:path";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { FileStatus, FileSystem } from "@tfwalk/hcl/file-system";

export const LOCK_FILE = ".terraform.lock.hcl";

export function isVariableFile(path: string): boolean {
  return /\.tfvars(\.json)?$/.test(path);
}

/** `path` itself, and then each folder above it. */
export function* upFrom(path: string): Iterable<string> {
  let current = path;
  for (; dirname(current) !== current; current = dirname(current)) yield current;
  yield current;
}

/** Undefined where the file system fails or refuses. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (thrown) {
    if (thrown instanceof ValueError || thrown instanceof Refusal) return undefined;
    throw thrown;
  }
}

/** Follows links as far as the path exists, since a deleted file has no real path of its own. */
export function realPathOf(files: FileSystem, path: string): string {
  for (const existing of upFrom(path)) {
    const real = attempt(() => files.realPath(existing));
    if (real !== undefined) return join(real, path.slice(existing.length));
  }
  return path;
}

/** Follows every link but the last, as git's own paths do. */
export function inRealFolder(files: FileSystem, path: string): string {
  return join(realPathOf(files, dirname(path)), basename(path));
}

/** A variable file that OpenTofu loads from a root module's folder without being told to. */
export function isAutomaticVariableFile(path: string): boolean {
  return /^terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$/.test(basename(path));
}

export function kindAt(files: FileSystem, path: string): FileStatus["kind"] | undefined {
  return attempt(() => files.status(path))?.kind;
}

/** Empty where the folder cannot be listed. */
export function namesIn(files: FileSystem, folder: string): readonly string[] {
  return attempt(() => files.list(folder)) ?? [];
}

/** A folder that `git worktree add` made. It holds a second copy of the repository, not more root modules. */
export function isLinkedWorktree(files: FileSystem, folder: string): boolean {
  const pointer = join(folder, ".git");
  const bytes = kindAt(files, pointer) === "file" ? attempt(() => files.read(pointer)) : undefined;
  return bytes !== undefined && /[\\/]worktrees[\\/][^\\/]+\s*$/.test(Buffer.from(bytes).toString());
}
