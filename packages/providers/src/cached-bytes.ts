import { createHash } from "node:crypto";
import { mkdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { replaceFile } from "./replace-file";

const DIGEST_LENGTH = 32;

/** An entry starts with the digest of the rest. One that is damaged counts as absent. */
export async function readCachedBytes(path: string): Promise<Uint8Array | undefined> {
  const entry = await readFile(path).catch(() => Buffer.of());
  const bytes = entry.subarray(DIGEST_LENGTH);
  return sha256(bytes).equals(entry.subarray(0, DIGEST_LENGTH)) ? bytes : undefined;
}

export async function writeCachedBytes(path: string, bytes: Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    .then(() => replaceFile(path, Buffer.concat([sha256(bytes), bytes])))
    // A cache that cannot be written costs only time.
    .catch(() => undefined);
}

/** A name that stays the same for as long as the file is untouched. */
export async function identityOfFile(path: string): Promise<string> {
  const { size, ino, mtimeNs, ctimeNs } = await stat(path, { bigint: true });
  return sha256([await realpath(path), size, ino, mtimeNs, ctimeNs].join()).toString("hex");
}

export function sha256(data: string | Uint8Array): Buffer {
  return createHash("sha256").update(data).digest();
}
