import { spawnSync } from "node:child_process";
import { basename, resolve } from "node:path";
import { error } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { isConfigurationFile } from "@tfwalk/core/config/filenames";
import { ChangeSet, type Change, type Listing } from "./changes";
import { isVariableFile, LOCK_FILE } from "./paths";

/** Set inside a git hook, where they would make git take the wrong folder for the top of the repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX)$/;
/** A folder that is committed to look like a repository must not bring settings of its own. */
const SETTINGS = ["safe.bareRepository=explicit", "core.fsmonitor=false", "diff.autoRefreshIndex=true"];
const OBJECT_ID = /^[\da-f]{40,64}$/;
const NO_OBJECT = /^0+$/;
const FETCH_ADVICE = "Run git fetch --unshallow, or give actions/checkout fetch-depth: 0.";

/** What differs between the working tree and the merge base of `ref` and HEAD, with untracked files. */
export function changesSince(ref: string, directory: string, files: FileSystem): Listing {
  try {
    const repository = repositoryOf(directory);
    const tracked = trackedChanges(repository, mergeBase(repository, ref));
    // The tracked ones come last and win: a file that was only taken out of the index is in both lists.
    const changes = new ChangeSet([...untrackedFiles(repository), ...tracked], files, repository);
    return { changes, diagnostics: [] };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { changes: undefined, diagnostics: [error(thrown.summary, thrown.message)] };
  }
}

function repositoryOf(directory: string): string {
  const { status, stdout, complaint } = git(directory, ["rev-parse", "--show-toplevel"]);
  if (status !== 0) {
    throw new Refusal("Not in a git repository", `Git says: ${complaint}\nWith no repository, use --files.`);
  }
  const repository = resolve(stdout.toString().replace(/\n$/, ""));
  if (repository !== directory && git(directory, ["check-ignore", "--quiet", "."]).status === 0) {
    throw new Refusal("Folder ignored by git", "Git ignores this folder, so it sees no change there. Use --files.");
  }
  return repository;
}

function mergeBase(repository: string, ref: string): string {
  const objectId = (...args: string[]): string | undefined =>
    OBJECT_ID.exec(git(repository, args).stdout.toString().trim())?.[0];
  // The ref goes only here, after the options have ended. From then on, git is given object ids.
  const commit = ref.includes("\0")
    ? undefined
    : objectId("rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);
  const base = commit && objectId("merge-base", commit, "HEAD");
  if (base !== undefined) return base;

  const isShallow = output(repository, ["rev-parse", "--is-shallow-repository"]).toString().trim() === "true";
  const advice = isShallow ? `This is a shallow clone. ${FETCH_ADVICE}` : undefined;
  if (commit === undefined) {
    const usual = "Check its spelling, or fetch it. In CI, a branch is often known only as origin/NAME.";
    throw new Refusal("Unknown git ref", `The repository has no commit "${ref}". ${advice ?? usual}`);
  }
  const usual = "Name the branch that this one started from.";
  throw new Refusal("No merge base", `HEAD and "${ref}" have no commit in common. ${advice ?? usual}`);
}

/** A renamed file is a deleted one and an added one. */
function trackedChanges(repository: string, base: string): Change[] {
  const flags = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=none"];
  const listing = output(repository, ["diff", ...flags, base, "--"]).toString();
  const entries = Array.from(listing.matchAll(/:\d+ \d+ (\w+) [^\0]*\0([^\0]*)\0/gy), ([, id = "", name = ""]) => ({
    id,
    path: resolve(repository, name),
  }));
  const compared = entries.filter(({ path }) => isCompared(path));
  const texts = readBlobs(repository, [...new Set(compared.map(({ id }) => id))]);
  const before = (id: string): Change["before"] => (NO_OBJECT.test(id) ? null : texts.get(id));
  return entries.map(({ id, path }) => (isCompared(path) ? { path, before: before(id) } : { path }));
}

/** What `init` leaves in `.terraform` is no change, even where nobody told git to ignore it. */
function untrackedFiles(repository: string): Change[] {
  const listing = output(repository, ["ls-files", "-z", "--others", "--exclude-standard", "--exclude=.terraform/"]);
  const names = listing.toString().split("\0").slice(0, -1);
  return names.map((name) => ({ path: resolve(repository, name), before: isCompared(name) ? null : undefined }));
}

function isCompared(path: string): boolean {
  return isConfigurationFile(path) || isVariableFile(path) || basename(path) === LOCK_FILE;
}

/** One process for all. Each answer is a line `ID TYPE SIZE` and the content, or else the line `ID missing`. */
function readBlobs(repository: string, ids: readonly string[]): Map<string, string> {
  const texts = new Map<string, string>();
  const stored = ids.filter((id) => !NO_OBJECT.test(id));
  const answers = output(repository, ["cat-file", "--batch"], stored.map((id) => `${id}\n`).join(""));
  let at = 0;
  for (const id of stored) {
    const start = answers.indexOf("\n", at) + 1;
    const [, , size] = answers.toString("utf8", at, start).split(" ");
    if (size !== undefined) texts.set(id, answers.toString("utf8", start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return texts;
}

function output(cwd: string, args: readonly string[], input?: string): Buffer {
  const { status, stdout, complaint } = git(cwd, args, input);
  if (status !== 0) throw new Refusal("Git failed", `The changes could not be listed. Git says: ${complaint}`);
  return stdout;
}

function git(
  cwd: string,
  args: readonly string[],
  input?: string,
): { status: number | null; stdout: Buffer; complaint: string } {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  const result = spawnSync("git", [...settings, ...args], { cwd, env, input, maxBuffer: 2 ** 28 });
  if (result.error !== undefined) {
    throw new Refusal("Git failed", `Git could not be run (${result.error.message}). Install it, or use --files.`);
  }
  return { status: result.status, stdout: result.stdout, complaint: result.stderr.toString().trim() };
}
