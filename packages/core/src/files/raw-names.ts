import { readdirSync } from "node:fs";
import { sep } from "node:path";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";

const UNDECODED = "\ufffd";

/**
 * Node and git both show a byte that is not UTF-8 as U+FFFD, and the disk has no such name. This finds the bytes again.
 * Throws a ValueError where two names show alike.
 */
export function rawPath(path: string): string | Buffer {
  if (!path.includes(UNDECODED)) return path;
  const [first = "", ...names] = path.split(sep);
  return names.reduce((folder, name) => {
    const inside = Buffer.concat([folder, Buffer.from(sep)]);
    return Buffer.concat([inside, name.includes(UNDECODED) ? rawName(inside, name) : Buffer.from(name)]);
  }, Buffer.from(first));
}

function rawName(folder: Buffer, shown: string): Buffer {
  const [raw = Buffer.from(shown), other] = readdirSync(folder, "buffer").filter((name) => name.toString() === shown);
  if (other !== undefined) throw new ValueError("its name is not UTF-8, and cannot be told from another. Rename it");
  return raw;
}
