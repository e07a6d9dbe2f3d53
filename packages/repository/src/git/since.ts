import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { diskFiles } from "@tfwalk/core/files/disk";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { isLinkedWorktree } from "../files/paths";
import { commitOf, findBase, type Base } from "./base";
import type { Change, Listed } from "./changes";
import type { Revision, StoredFile } from "./revision-files";
import { git, output, readBlobs, records } from "./run";

type Entries = Map<string, StoredFile | null>;

const MOST_NAMES = 100;
const SMALL_FILE = 200_000;
const MODES = { absent: "000000", link: "120000", submodule: "160000" };
/** What is nearly sure to be read, and so is fetched in one go. */
const CONFIGURATION = /\.(tf|tofu|tfvars|hcl)(\.json)?$/;

/** What differs between the working tree and the merge base of `ref` and HEAD, with untracked files. */
export function changesSince(ref: string, directory: string): Listed {
  try {
    const base = findBase(ref, directory);
    const { repository } = base;
    const leftOut = sparseFiles(repository);
    const entries: Entries = new Map(leftOut);
    const changes = compare(base, entries);
    const blobs = prefetch(repository, [...leftOut, ...entries]);
    const revision = (differing: Entries): Revision => ({ repository, entries: differing, blobs });
    return { listing: { changes, earlier: revision(entries), present: revision(leftOut) }, diagnostics: [] };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { listing: undefined, diagnostics: [thrown.at(undefined)] };
  }
}

/** The files that a sparse checkout leaves out. Throws a Refusal where git fails. */
export function leftOutOf(repository: string): Revision {
  const entries = sparseFiles(repository);
  return { repository, entries, blobs: prefetch(repository, [...entries]) };
}

/** Those of `folders` that git ignores, and where it therefore sees no change. */
export function ignoredByGit(repository: string, folders: readonly string[]): string[] {
  if (folders.length === 0) return [];
  const input = folders.map((folder) => `${folder}\0`).join("");
  // With the index, git would stop at the first folder that is inside a submodule.
  const matching = records(git(repository, ["check-ignore", "--no-index", "-z", "--stdin"], input).stdout);
  const isTracked = (folder: string): boolean => git(folder, ["ls-files", "--error-unmatch", "."]).status === 0;
  return matching.filter((folder) => !isTracked(folder) || existsSync(join(folder, ".git")));
}

/** Adds to `entries` what the base has in place of each change. A renamed file is a deleted one and an added one. */
function compare({ repository, commit }: Base, entries: Entries): Change[] {
  // The tracked files come last and win: a file that was only taken out of the index is in both lists.
  const changes = untrackedPaths(repository).map((path): Change => ({ path }));
  for (const { path } of changes) entries.set(path, null);
  const flags = ["--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=none"];
  const listing = output(repository, ["diff", ...flags, commit, "--"]).toString();
  const differing = [...listing.matchAll(/:(\d+) (\d+) (\w+) [^\0]*\0([^\0]*)\0/gy)];
  const converted = convertedToCrlf(
    repository,
    differing.map((match) => match[4] ?? ""),
  );
  for (const [, was, is, id = "", name = ""] of differing) {
    const path = resolve(repository, name);
    const isSubmodule = was === MODES.submodule || is === MODES.submodule;
    const isAbsentSubmodule = isSubmodule && !existsSync(join(path, ".git"));
    let inside: Change[] = [];
    if (was !== MODES.absent && was !== MODES.submodule) {
      entries.set(path, { repository, id, isLink: was === MODES.link, getsCrlf: converted.has(name) });
    } else if (was === MODES.submodule && !isAbsentSubmodule && commitOf(path, id) !== undefined) {
      inside = compare({ repository: path, commit: id }, entries);
    } else {
      entries.set(path, null);
    }
    // A submodule in which nothing differs may only be behind the commit that is recorded for it.
    const lacksEarlier = was === MODES.submodule && is === MODES.submodule && entries.get(path) === null;
    for (const change of inside.length > 0 ? inside : [{ path, isAbsentSubmodule, lacksEarlier }]) changes.push(change);
  }
  return changes;
}

/** What `init` and Terragrunt leave behind is no change, even where nobody told git to ignore it. */
function untrackedPaths(repository: string): string[] {
  const caches = [".terraform", ".terragrunt-cache", ".terragrunt-stack"].map((name) => `--exclude=${name}/`);
  return records(output(repository, ["ls-files", "-z", "--others", "--exclude-standard", ...caches]))
    .filter((name) => !(name.endsWith("/") && isLinkedWorktree(diskFiles, resolve(repository, name))))
    .map((name) => resolve(repository, name));
}

/** Those of `names` whose line endings git converts in a checkout. Their objects have LF, which is no edit. */
function convertedToCrlf(repository: string, names: readonly string[]): Set<string> {
  if (names.length <= MOST_NAMES && !names.some((name) => mayHoldCr(resolve(repository, name)))) return new Set();
  // A command line has room for only so many names, and with none git lists every file.
  const paths = names.length > MOST_NAMES ? [] : names;
  const lines = records(output(repository, ["--literal-pathspecs", "ls-files", "-z", "--eol", "--", ...paths]));
  const matches = lines
    .map((line) => /^i\/lf +w\/crlf +attr\/([^\t]*)\t(.*)$/s.exec(line))
    .filter((match) => match !== null);
  if (matches.length === 0) return new Set();
  const setting = git(repository, ["config", "--get", "core.autocrlf"]).stdout.toString().trim();
  const convertsAll = /^(true|yes|on|1|input)$/i.test(setting);
  const converts = (attribute = ""): boolean =>
    attribute.startsWith("text") || (convertsAll && attribute.trim() === "");
  return new Set(matches.flatMap(([, attribute, name = ""]) => (converts(attribute) ? name : [])));
}

/** Reading a small file is cheaper than starting git. */
function mayHoldCr(path: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() === true && (stats.size > SMALL_FILE || readFileSync(path).includes(0x0d));
  } catch {
    return true;
  }
}

function sparseFiles(repository: string): Entries {
  const entries: Entries = new Map();
  if (git(repository, ["config", "--bool", "core.sparseCheckout"]).stdout.toString().trim() !== "true") return entries;
  for (const line of records(output(repository, ["ls-files", "-z", "-t", "--stage"]))) {
    const [, mode, id = "", name = ""] = /^S (\d+) (\w+) \d\t(.*)$/s.exec(line) ?? [];
    if (mode === undefined || mode === MODES.submodule) continue;
    entries.set(resolve(repository, name), { repository, id, isLink: mode === MODES.link });
  }
  return entries;
}

function prefetch(repository: string, entries: readonly [string, StoredFile | null][]): Map<string, Uint8Array> {
  const ids = entries.flatMap(([path, stored]) =>
    stored?.repository === repository && (stored.isLink || CONFIGURATION.test(path)) ? stored.id : [],
  );
  return readBlobs(repository, [...new Set(ids)]);
}
