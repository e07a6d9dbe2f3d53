import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { cacheEntryPath, readCacheEntry, writeCacheEntry } from "./cache";
import { digestOf } from "./checksum";
import { fetchFromGit } from "./git";
import { download } from "./http";
import { NotFetched, type LibraryFile } from "./library-file";
import { reasonOf, withoutCredentials } from "./reason";
import type { RemoteSource } from "./source";

export interface FetchOptions {
  readonly allowFetch: boolean;
  /** The provider block's `cache_path`. */
  readonly cachePath: string | undefined;
  /** Milliseconds that fetching one library may take. */
  readonly timeout?: number;
}

const DEFAULT_TIMEOUT = 60_000;

/** The cached copy if there is one, with or without `allowFetch`, so that a library never changes between runs. */
export async function readRemote(
  source: RemoteSource,
  context: ProviderContext,
  options: FetchOptions,
): Promise<LibraryFile[]> {
  const entryPath = cacheEntryPath(source, context, options.cachePath);
  const cached = readCached(source, entryPath, context);
  if (cached !== undefined && checksumFault(source, cached) === undefined) return cached;
  if (!options.allowFetch) {
    throw new NotFetched(
      `${source.label} is not in the cache, and fetching is off. Allow fetching once; later runs use the cached copy.`,
    );
  }
  const library = await fetchLibrary(source, context, options.timeout ?? DEFAULT_TIMEOUT);
  const fault = checksumFault(source, library);
  if (fault !== undefined) throw new Refusal("Function library fails its checksum", fault);
  await writeCacheEntry(entryPath, library).catch((error: unknown) => {
    const detail = `${source.label} will have to be fetched again: ${reasonOf(error)}. Set cache_path or FUNC_CACHE_PATH to a folder that can be written.`;
    context.warn({ severity: "warning", summary: "Function library not cached", detail });
  });
  return library;
}

function readCached(source: RemoteSource, entryPath: string, context: ProviderContext): LibraryFile[] | undefined {
  try {
    return readCacheEntry(entryPath, context);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const advice =
      "Point cache_path or FUNC_CACHE_PATH at a folder that may be read, and allow fetching once to fill it.";
    throw new Refusal(error.summary, `The cache for ${source.label} cannot be used. ${error.message} ${advice}`);
  }
}

async function fetchLibrary(source: RemoteSource, context: ProviderContext, timeout: number): Promise<LibraryFile[]> {
  const deadline = AbortSignal.timeout(timeout);
  const signal = AbortSignal.any([context.signal, deadline]);
  try {
    if (source.kind === "git") return await fetchFromGit(source, context, signal);
    return await download(source, context.limits.fileSize, signal);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const reason = deadline.aborted ? `it took more than ${timeout / 1000} seconds` : reasonOf(error);
    throw new NotFetched(`${source.label} could not be fetched: ${withoutCredentials(reason, source.url)}.`);
  }
}

function checksumFault({ checksum, label }: RemoteSource, [file, another]: readonly LibraryFile[]): string | undefined {
  if (checksum === undefined) return undefined;
  if (file === undefined || another !== undefined) return `${label} is a folder, but ?checksum= is for one file.`;
  const digest = digestOf(checksum.algorithm, file.bytes);
  if (digest === checksum.digest) return undefined;
  return `${label} has the checksum ${checksum.algorithm}:${digest}, not the one in its source, so it was not loaded. Find out why it changed before you update ?checksum=.`;
}
