import { mkdir, readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { ModulePackage } from "@tfwalk/core/config/modules/supply";
import { replaceFile } from "../../replace-file";
import { userCache } from "../cache";
import { digestOf } from "../checksum";
import type { FetchContext } from "./context";

// An entry is one file: a line with the SHA-256 of the rest, a line of JSON, and the bytes of each file in its order.

export interface Fetched {
  readonly content: ModulePackage;
  /** The module's folder inside the package, where a server named one. */
  readonly path: string;
}

interface Index {
  readonly path: string;
  readonly files: readonly (readonly [name: string, size: number])[];
  readonly links: readonly (readonly [name: string, target: string])[];
}

/** A new layout gets a new folder, so that versions of tfwalk can share a cache. */
const LAYOUT = "v1";
const DIGEST_LENGTH = 64;

/** Gives the entry for something that never changes, and fetches it first where that is absent or damaged. */
export async function throughCache(
  identity: string,
  context: FetchContext,
  fetch: () => Promise<Fetched>,
): Promise<Fetched> {
  const path = resolve(userCache(context.env), "tfwalk", "modules", LAYOUT, digestOf("sha256", identity));
  const entry = await readFile(path).catch(() => undefined);
  // An entry past the limit is fetched again, so that it is refused as it would be with no cache.
  const cached = entry === undefined || entry.length > context.limits.moduleSize ? undefined : decode(entry);
  if (cached !== undefined) return cached;
  const fetched = await fetch();
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await replaceFile(path, encode(fetched), 0o600);
  } catch {
    // A cache that cannot be written costs only the next run's time.
  }
  return fetched;
}

function encode({ content: { files, links }, path }: Fetched): Buffer {
  const index: Index = { path, files: Array.from(files, ([name, { length }]) => [name, length]), links: [...links] };
  const rest = Buffer.concat([Buffer.from(`${JSON.stringify(index)}\n`), ...files.values()]);
  return Buffer.concat([Buffer.from(`${digestOf("sha256", rest)}\n`), rest]);
}

function decode(entry: Buffer): Fetched | undefined {
  const rest = entry.subarray(DIGEST_LENGTH + 1);
  if (entry.toString("latin1", 0, DIGEST_LENGTH) !== digestOf("sha256", rest)) return undefined;
  let offset = rest.indexOf("\n") + 1;
  const { path, files, links } = JSON.parse(rest.toString("utf8", 0, offset)) as Index;
  const contents = new Map(files.map(([name, size]) => [name, rest.subarray(offset, (offset += size))]));
  return { content: { files: contents, links: new Map(links) }, path };
}
