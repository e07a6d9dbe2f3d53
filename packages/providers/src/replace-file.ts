import { mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** Renames a finished file into place, so that no reader sees half of it. */
export async function replaceFile(path: string, content: string | Uint8Array, mode = 0o666): Promise<void> {
  const staging = await mkdtemp(`${path}.`);
  try {
    await writeFile(join(staging, "new"), content, { mode });
    await rename(join(staging, "new"), path);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
