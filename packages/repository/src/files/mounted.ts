import { join, relative, sep } from "node:path";
import { isWithin } from "@tfwalk/core/files/within";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { compareText } from "@tfwalk/hcl/values/text";
import { kindAt, LOCK_FILE, namesIn } from "./paths";

/**
 * Shows the folder `onto` as it would be with the files of `from` copied over it. Hidden files are not copied, but
 * for the lock file. The real path of a copy is that of its original.
 */
export function mountedFiles(base: FileSystem, from: string, onto: string): FileSystem {
  if (from === onto) return base;
  const isCopied = (name: string): boolean => !name.startsWith(".") || name === LOCK_FILE;
  const originalOf = (path: string): string | undefined => {
    if (!isWithin(onto, path)) return undefined;
    const inside = relative(onto, path);
    return inside.split(sep).every(isCopied) ? join(from, inside) : undefined;
  };
  const chosen = (path: string): string => {
    const original = originalOf(path);
    const kind = original === undefined ? undefined : kindAt(base, original);
    const isOwn = kind === undefined || (kind === "directory" && kindAt(base, path) === "directory");
    return original === undefined || isOwn ? path : original;
  };
  return {
    status: (path) => base.status(chosen(path)),
    read: (path) => base.read(chosen(path)),
    readChunks: (path) => base.readChunks(chosen(path)),
    realPath: (path) => base.realPath(chosen(path)),
    list(path) {
      const original = originalOf(path);
      const own = base.list(chosen(path));
      if (original === undefined) return own;
      return [...new Set([...own, ...namesIn(base, original).filter(isCopied)])].sort(compareText);
    },
  };
}
