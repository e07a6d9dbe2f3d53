import { relative, resolve, sep } from "node:path";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { git, objectId, output } from "./run";

/** A repository, and the commit that its working tree is compared with. */
export interface Base {
  readonly repository: string;
  readonly commit: string;
}

const FETCH_ADVICE = "Run git fetch --unshallow, or give actions/checkout fetch-depth: 0.";

/** The merge base of `ref` and HEAD. Throws a Refusal where there is none. */
export function findBase(ref: string, directory: string): Base {
  const { repository, superproject } = repositoryOf(directory);
  const recorded = superproject === undefined ? undefined : recordedCommit(superproject, repository, ref);
  return { repository, commit: recorded ?? mergeBase(repository, ref) };
}

function repositoryOf(directory: string): { repository: string; superproject: string | undefined } {
  const flags = ["--show-toplevel", "--show-superproject-working-tree"];
  const { status, stdout, complaint } = git(directory, ["rev-parse", ...flags]);
  if (status !== 0) {
    throw new Refusal("Not in a git repository", `Git says: ${complaint}\nWith no repository, name the changed files.`);
  }
  const [top = "", superproject = ""] = stdout.toString().split("\n");
  const repository = resolve(top);
  if (repository !== directory && git(directory, ["check-ignore", "--quiet", "."]).status === 0) {
    const detail = "Git ignores this folder, so it sees no change there. Name the changed files instead.";
    throw new Refusal("Folder ignored by git", detail);
  }
  return { repository, superproject: superproject === "" ? undefined : resolve(superproject) };
}

/**
 * The commit that a superproject's merge base records for a submodule. Undefined where the superproject does not know
 * `ref`, or where the submodule has not moved and knows `ref` itself: the ref is then the submodule's own.
 */
function recordedCommit(superproject: string, submodule: string, ref: string): string | undefined {
  const commit = commitOf(superproject, ref);
  const base = commit && objectId(superproject, "merge-base", commit, "HEAD");
  if (base === undefined) return undefined;
  const name = relative(superproject, submodule).replaceAll(sep, "/");
  const recorded = objectId(superproject, "rev-parse", "--verify", "--quiet", `${base}:${name}`);
  // A submodule that is new is compared with the empty tree.
  if (recorded === undefined) return output(submodule, ["hash-object", "-t", "tree", "--stdin"], "").toString().trim();
  if (recorded === commitOf(submodule, "HEAD")) return commitOf(submodule, ref) === undefined ? recorded : undefined;
  if (commitOf(submodule, recorded) !== undefined) return recorded;
  const detail = `The submodule ${name} was at ${recorded}, which this clone lacks. ${FETCH_ADVICE}`;
  throw new Refusal("No merge base", detail);
}

/** The ref goes only here, after the options have ended. From then on, git is given object ids. */
export function commitOf(repository: string, ref: string): string | undefined {
  if (ref.includes("\0")) return undefined;
  return objectId(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`);
}

function mergeBase(repository: string, ref: string): string {
  const commit = commitOf(repository, ref);
  const base = commit && objectId(repository, "merge-base", commit, "HEAD");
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
