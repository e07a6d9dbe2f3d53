import { readdirSync, statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { gitIn, type Git, type GitContext } from "./git-process";
import { isLibraryName, type LibraryFile } from "./library-file";
import type { GitSource } from "./source";

/** A repository may hold more than is wanted of it, so its download may be this many times the limit. */
const REPOSITORY_ALLOWANCE = 8;
const SIZE_CHECK_INTERVAL = 100;
/** A line of `ls-tree -l` for a regular file. Links and submodules have other modes. */
const FILE_ENTRY = /^100\d{3} blob (\w+) +(\d+)\t(.+)$/;

/** Reads files straight from git's objects. With no checkout, no hook, filter or link of the repository takes effect. */
export function fetchFromGit(source: GitSource, context: ProviderContext, signal: AbortSignal): Promise<LibraryFile[]> {
  const { env, directory, limits } = context;
  const limit = { name: "fileSize", bytes: limits.fileSize } as const;
  return withCommit(source, { env, directory, limit }, signal, (git, commit) =>
    readFiles(git, commit, source, limit.bytes),
  );
}

/** Fetches one commit into a temporary bare repository, which lasts until `read` is done. */
export async function withCommit<Result>(
  source: GitSource,
  context: GitContext,
  signal: AbortSignal,
  read: (git: Git, commit: string, repository: string) => Promise<Result>,
): Promise<Result> {
  const { limit } = context;
  const repository = await mkdtemp(join(tmpdir(), "tfwalk-git-"));
  const tooLarge = new AbortController();
  const checkSize = (): void => {
    if (downloadedSize(repository) <= limit.bytes * REPOSITORY_ALLOWANCE) return;
    const what = `The repository of ${source.label}, even divided by ${REPOSITORY_ALLOWANCE},`;
    tooLarge.abort(limitExceeded(limit.name, limit.bytes, what));
  };
  const git = gitIn(repository, context, AbortSignal.any([signal, tooLarge.signal]));
  let sizeCheck: NodeJS.Timeout | undefined;
  try {
    await git("init", "--quiet", "--bare", "--template=");
    sizeCheck = setInterval(checkSize, SIZE_CHECK_INTERVAL);
    const commit = await fetchCommit(git, source);
    checkSize();
    return await read(git, commit, repository);
  } finally {
    clearInterval(sizeCheck);
    await rm(repository, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function fetchCommit(git: Git, { url, ref }: GitSource): Promise<string> {
  const fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
  try {
    await git(...fetch, "--depth=1", "--", url, ref);
    return "FETCH_HEAD";
  } catch (error) {
    // A server gives no commit by a short name, and some give none by its full name. Then it takes the whole history.
    if (!/^[\da-f]{4,64}$/i.test(ref)) throw error;
    await git(...fetch, "--", url, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*");
    return ref;
  }
}

async function readFiles(git: Git, commit: string, source: GitSource, maxSize: number): Promise<LibraryFile[]> {
  const { path, label } = source;
  const paths = path === "" ? [] : [path, `${path}/`];
  const listing = await git("ls-tree", "-z", "-l", "--full-tree", commit, "--", ...paths);
  const files: LibraryFile[] = [];
  let total = 0;
  for (const line of listing.toString().split("\0")) {
    const [, object, size, name = ""] = FILE_ENTRY.exec(line) ?? [];
    if (object === undefined || (name !== path && !isLibraryName(name))) continue;
    total += Number(size);
    if (total > maxSize) throw limitExceeded("fileSize", maxSize, `The library ${label}`);
    const bytes = await git("cat-file", "blob", object);
    files.push({ name: label + (path === "" ? `//${name}` : name.slice(path.length)), bytes });
  }
  if (files.length === 0) throw new Error("the repository has no such file, nor a folder of .js or .ts files there");
  return files;
}

function downloadedSize(repository: string): number {
  const folder = join(repository, "objects", "pack");
  const sizes = readdirSync(folder).map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
  return sizes.reduce((total, size) => total + size, 0);
}
