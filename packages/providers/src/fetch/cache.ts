import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { replaceFile } from "../replace-file";
import { digestOf } from "./checksum";
import type { LibraryFile } from "./library-file";
import type { RemoteSource } from "./source";

/** A new layout gets a new folder, so that versions of tfwalk can share a cache. */
const LAYOUT = "v1";

/** Where a source is kept: one JSON object, from each file's name to its bytes in base64. */
export function cacheEntryPath(source: RemoteSource, context: ProviderContext, cachePath: string | undefined): string {
  const folder =
    firstSet(cachePath, context.env.FUNC_CACHE_PATH) ?? join(userCache(context.env), "tfwalk", "libraries");
  return resolve(context.directory, folder, LAYOUT, `${digestOf("sha256", identityOf(source, context))}.json`);
}

/** Leaves out a user name and password, so that an entry outlives a token. */
function identityOf(source: RemoteSource, { directory }: ProviderContext): string {
  if (source.kind === "http") return JSON.stringify([source.label, new URL(source.url).search, source.checksum]);
  return JSON.stringify([source.url.startsWith(".") ? directory : "", source.label, source.ref, source.checksum]);
}

export function userCache(env: ProviderContext["env"]): string {
  const home = firstSet(env.HOME) ?? homedir();
  const usual = process.platform === "darwin" ? join(home, "Library", "Caches") : join(home, ".cache");
  return firstSet(env.XDG_CACHE_HOME, env.LOCALAPPDATA) ?? usual;
}

function firstSet(...choices: (string | undefined)[]): string | undefined {
  return choices.find((choice) => choice !== undefined && choice !== "");
}

/** An entry that is damaged or cannot be read counts as absent. A Refusal passes through. */
export function readCacheEntry(path: string, { files }: ProviderContext): LibraryFile[] | undefined {
  try {
    if (files.status(path)?.kind !== "file") return undefined;
    const entry: unknown = JSON.parse(new TextDecoder().decode(files.read(path)));
    const pairs = Object.entries(entry ?? {});
    if (pairs.length === 0 || !pairs.every((pair): pair is [string, string] => typeof pair[1] === "string")) {
      return undefined;
    }
    return pairs.map(([name, base64]) => ({ name, bytes: Buffer.from(base64, "base64") }));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof ValueError) return undefined;
    throw error;
  }
}

export async function writeCacheEntry(path: string, library: readonly LibraryFile[]): Promise<void> {
  const entry = Object.fromEntries(library.map(({ name, bytes }) => [name, Buffer.from(bytes).toString("base64")]));
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await replaceFile(path, JSON.stringify(entry));
}
