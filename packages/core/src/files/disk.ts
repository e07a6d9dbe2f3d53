import { closeSync, constants, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import type { FileStatus, FileSystem } from "@tfwalk/hcl/file-system";
import { compareText } from "@tfwalk/hcl/values/text";
import { ifPresent, onDisk } from "./failure";
import { rawPath } from "./raw-names";

const CHUNK_SIZE = 2 ** 20;

/** Callers ask for `status` first, for the size, and so never open a pipe or a device. */
export const diskFiles: FileSystem = {
  status(path: string): FileStatus | undefined {
    const stats = ifPresent(() => statSync(rawPath(path), { throwIfNoEntry: false }));
    if (stats === undefined) return undefined;
    return { kind: stats.isFile() ? "file" : stats.isDirectory() ? "directory" : "other", size: stats.size };
  },
  read: (path) => onDisk(() => readFileSync(rawPath(path))),
  readChunks,
  list: (path) => onDisk(() => readdirSync(rawPath(path))).sort(compareText),
  realPath: (path) => onDisk(() => realpathSync.native(rawPath(path))),
};

function* readChunks(path: string): Iterable<Uint8Array> {
  const descriptor = onDisk(() => openSync(rawPath(path), constants.O_RDONLY));
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_SIZE);
    const next = (): number => onDisk(() => readSync(descriptor, buffer));
    for (let length = next(); length > 0; length = next()) yield buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}
