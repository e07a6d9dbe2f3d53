import { lstatSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, parse, sep } from "node:path";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { diskFiles } from "./disk";
import { fileFailure, ifPresent, onDisk } from "./failure";
import { rawPath } from "./raw-names";
import { asFolder, isWithin } from "./within";

const MOST_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[\\/]/;

/** The disk, where nothing outside the absolute folder `boundary` is read, listed or even probed. */
export function confinedFiles(boundary: string): FileSystem {
  const root = diskFiles.realPath(boundary);
  // The user may have named the folder through a link, and then so do the paths inside it.
  const realPathOf = (path: string): string | undefined =>
    followInside(root, isWithin(boundary, path) ? root + sep + path.slice(boundary.length) : path);
  const existing = (path: string): string => {
    const real = realPathOf(path);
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
      const real = realPathOf(path);
      return real === undefined ? undefined : diskFiles.status(real);
    },
    read: (path) => diskFiles.read(regular(path)),
    readChunks: (path) => diskFiles.readChunks(regular(path)),
    list: (path) => diskFiles.list(existing(path)),
    realPath: existing,
  };
}

/**
 * Follows an absolute path until it first names something inside `boundary`, and gives the rest of it from there.
 * Undefined for a path that never does.
 */
export function entryInto(boundary: string, path: string): string | undefined {
  const root = diskFiles.realPath(boundary);
  const look: Look = (next) => {
    return next !== root && isWithin(root, next)
      ? "stop"
      : ifPresent(() => lstatSync(rawPath(next), { throwIfNoEntry: false }));
  };
  const reached = follow(path, look);
  return reached !== undefined && reached.startsWith(asFolder(root)) ? reached : undefined;
}

/**
 * The system's own `realpath` would follow a link out of `root`, and its answer would tell whether something exists
 * there. Undefined where nothing exists.
 */
function followInside(root: string, path: string): string | undefined {
  // The folders that lead to the root are real ones, so passing through them needs no look.
  const real = follow(path, (next) => (isWithin(next, root) ? "pass" : lookInside(root, next)));
  if (real !== undefined && !isWithin(root, real)) throw outside();
  return real;
}

type Look = (path: string) => { isSymbolicLink(): boolean } | "pass" | "stop" | undefined;

/** Resolves a path one name at a time. Where `look` says to stop, the rest is left as it is written. */
function follow(path: string, look: Look): string | undefined {
  let current = parse(path).root;
  const pending = namesIn(path).reverse();
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = name === ".." ? dirname(current) : join(current, name);
    const stats = look(next);
    if (stats === undefined) return undefined;
    if (stats === "stop") return [next, ...pending.reverse()].join(sep);
    if (stats === "pass" || !stats.isSymbolicLink()) {
      current = next;
      continue;
    }
    if (++links > MOST_LINKS) throw fileFailure("ELOOP");
    const target = onDisk(() => readlinkSync(rawPath(next)));
    if (isAbsolute(target)) current = parse(target).root;
    for (const part of namesIn(target).reverse()) pending.push(part);
  }
  return current;
}

function lookInside(root: string, path: string): { isSymbolicLink(): boolean } | undefined {
  if (!isWithin(root, path)) throw outside();
  return ifPresent(() => lstatSync(rawPath(path), { throwIfNoEntry: false }));
}

function namesIn(path: string): string[] {
  return path.slice(parse(path).root.length).split(SEPARATOR);
}

function outside(): Refusal {
  return new Refusal(
    "Path outside the confined folder",
    "This path leads out of the confined folder. Move what it needs inside, or confine to a wider folder.",
  );
}
