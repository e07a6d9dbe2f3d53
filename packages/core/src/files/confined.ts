import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { diskFiles } from "./disk";
import { fileFailure, ifPresent, onDisk } from "./failure";
import { isWithin } from "./within";

const MOST_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

/** The disk, where nothing outside the absolute folder `boundary` is read, listed or even probed. */
export function confinedFiles(boundary: string): FileSystem {
  const root = diskFiles.realPath(boundary);
  // The user may have named the folder through a link, and then so do the paths inside it.
  const follow = (path: string): string | undefined =>
    followInside(root, isWithin(boundary, path) ? root + sep + path.slice(boundary.length) : path);
  const existing = (path: string): string => {
    const real = follow(path);
    if (real === undefined) throw fileFailure("ENOENT");
    return real;
  };
  const regular = (path: string): string => {
    const real = existing(path);
    if (diskFiles.status(real)?.kind === "other") throw new ValueError("it is a pipe or a device");
    return real;
  };
  return {
    status(path) {
      const real = follow(path);
      return real === undefined ? undefined : diskFiles.status(real);
    },
    read: (path) => diskFiles.read(regular(path)),
    readChunks: (path) => diskFiles.readChunks(regular(path)),
    list: (path) => diskFiles.list(existing(path)),
    realPath: existing,
  };
}

/**
 * Resolves a path one name at a time. The system's own `realpath` would follow a link out of `root`, and its answer
 * would tell whether something exists there. Undefined where nothing exists.
 */
function followInside(root: string, path: string): string | undefined {
  let current = parse(path).root;
  const pending = namesIn(path).reverse();
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = name === ".." ? dirname(current) : join(current, name);
    // The folders that lead to the root are real ones, so passing through them needs no look.
    const stats = isWithin(next, root) ? "on the way" : lookInside(root, next);
    if (stats === undefined) return undefined;
    if (stats === "on the way" || !stats.isSymbolicLink()) {
      current = next;
      continue;
    }
    if (++links > MOST_LINKS) throw fileFailure("ELOOP");
    const target = onDisk(() => readlinkSync(next));
    if (isAbsolute(target)) current = parse(target).root;
    for (const part of namesIn(target).reverse()) pending.push(part);
  }
  if (!isWithin(root, current)) throw outside();
  return current;
}

function lookInside(root: string, path: string): { isSymbolicLink(): boolean } | undefined {
  if (!isWithin(root, path)) throw outside();
  return ifPresent(() => lstatSync(path, { throwIfNoEntry: false }));
}

function namesIn(path: string): string[] {
  return path.slice(parse(path).root.length).split(SEPARATOR);
}

function outside(): Refusal {
  return new Refusal(
    "Path outside the confined folder",
    "This path leads out of the folder that --confine names. Move what it needs inside, or confine to a wider folder.",
  );
}
