import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { compareText } from "@tfwalk/hcl/values/text";
import { identityOfFile } from "../../cached-bytes";
import { userCache } from "../../fetch/cache";
import { replaceFile } from "../../replace-file";

/** A smaller file is hashed in less time than a plugin takes to start. */
const REMEMBERED_SIZE = 8 * 2 ** 20;

type Context = Pick<ProviderContext, "env" | "signal">;

/** The `h1:` hash of an unpacked plugin, as a lock file has it. */
export async function packageHash(folder: string, context: Context): Promise<string> {
  const names = (await readdir(folder, { recursive: true })).map((name) => name.replaceAll(sep, "/"));
  const summary = createHash("sha256");
  for (const name of names.sort(compareText)) {
    const path = join(folder, name);
    if ((await stat(path)).isFile()) summary.update(`${await fileHash(path, context)}  ${name}\n`);
  }
  return `h1:${summary.digest("base64")}`;
}

/** A cloud provider takes seconds to hash, so the answer is kept for as long as the file stays untouched. */
async function fileHash(path: string, { env, signal }: Context): Promise<string> {
  if ((await stat(path)).size < REMEMBERED_SIZE) return hashContents(path, signal);
  const entry = join(userCache(env), "tfwalk", "plugin-hashes", "v1", await identityOfFile(path));
  const remembered = await readFile(entry, "utf8").catch(() => "");
  if (/^[\da-f]{64}$/.test(remembered)) return remembered;
  const hash = await hashContents(path, signal);
  await mkdir(dirname(entry), { recursive: true, mode: 0o700 })
    .then(() => replaceFile(entry, hash))
    // A cache that cannot be written costs only time.
    .catch(() => undefined);
  return hash;
}

async function hashContents(path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { signal, highWaterMark: 2 ** 20 })) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
