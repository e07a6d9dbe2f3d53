import { resolve } from "node:path";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { fileFailure } from "./failure";
import type { HeldFiles } from "./overlay";

function missing(): never {
  throw fileFailure("ENOENT");
}

/** Holds nothing but one empty folder. With an overlay on it, a configuration lives wholly in memory. */
export function emptyFolder(directory: string): FileSystem {
  return {
    status: (path) => (resolve(path) === directory ? { kind: "directory", size: 0 } : undefined),
    read: missing,
    readChunks: missing,
    list: (path) => (resolve(path) === directory ? [] : missing()),
    realPath: (path) => (resolve(path) === directory ? directory : missing()),
  };
}

/** `files` has paths relative to `directory`. */
export function holdFiles(directory: string, files: Readonly<Record<string, string | Uint8Array | null>>): HeldFiles {
  return new Map(
    Object.entries(files).map(([path, content]) => [
      resolve(directory, path),
      typeof content === "string" ? Buffer.from(content) : content,
    ]),
  );
}
