import { spawnSync } from "node:child_process";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";

/** Set inside a git hook, where they would make git take the wrong folder for the top of the repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX)$/;
/** A folder that is committed to look like a repository must not bring settings of its own. */
const SETTINGS = ["safe.bareRepository=explicit", "core.fsmonitor=false", "diff.autoRefreshIndex=true"];
const OBJECT_ID = /^[\da-f]{40,64}$/;

export interface GitResult {
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly complaint: string;
}

export function git(cwd: string, args: readonly string[], input?: string): GitResult {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  const result = spawnSync("git", [...settings, ...args], { cwd, env, input, maxBuffer: 2 ** 30 });
  if (result.error !== undefined) {
    const detail = `Git could not be run (${result.error.message}). Install it, or name the changed files.`;
    throw new Refusal("Git failed", detail);
  }
  return { status: result.status, stdout: result.stdout, complaint: result.stderr.toString().trim() };
}

/** Throws a Refusal where git fails. */
export function output(cwd: string, args: readonly string[], input?: string): Buffer {
  const { status, stdout, complaint } = git(cwd, args, input);
  if (status !== 0) throw new Refusal("Git failed", `The changes could not be listed. Git says: ${complaint}`);
  return stdout;
}

/** The records of a command that was given `-z`. */
export function records(listing: Buffer): string[] {
  return listing.toString().split("\0").slice(0, -1);
}

/** Undefined where the command prints anything but one object id. */
export function objectId(cwd: string, ...args: string[]): string | undefined {
  return OBJECT_ID.exec(git(cwd, args).stdout.toString().trim())?.[0];
}

/** One process for all. Each answer is a line `ID TYPE SIZE` and the content, or else the line `ID missing`. */
export function readBlobs(repository: string, ids: readonly string[]): Map<string, Uint8Array> {
  const blobs = new Map<string, Uint8Array>();
  if (ids.length === 0) return blobs;
  const answers = output(repository, ["cat-file", "--batch"], ids.map((id) => `${id}\n`).join(""));
  let at = 0;
  for (const id of ids) {
    const start = answers.indexOf("\n", at) + 1;
    const [, , size] = answers.toString("utf8", at, start).split(" ");
    if (size !== undefined) blobs.set(id, answers.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return blobs;
}
