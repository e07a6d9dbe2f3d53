import { isAbsolute, join, resolve } from "node:path";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Traced } from "./traced";

/** Where a unit's module comes from. */
export type Source =
  | { readonly kind: "local"; readonly folder: string }
  /** A revision of a repository on this machine. Unless it is pinned, it follows what is committed to `folder`. */
  | { readonly kind: "revision"; readonly folder: string; readonly isPinned: boolean }
  | { readonly kind: "remote" | "unknown" };

const REMOTE =
  /^([a-z\d]+::|[a-z][a-z\d+.-]+:\/\/|[^/@]+@[^/]+:|(github\.com|gitlab\.com|bitbucket\.org|[^/]+\.(amazonaws|googleapis)\.com)\/)/i;
/** A commit, or a tag that looks like a version. */
const PINNED = /(^|&)ref=([\da-f]{7,64}|v?\d+\.\d[^&]*)(&|$)/;

/**
 * A source that is a local folder in one job and remote in the others counts as that folder when deciding what is
 * affected, since it is the only one that a change here can reach.
 */
export function unitSourceOf(written: Traced | undefined, unit: string, isForAnyJob: boolean): Source {
  const source = parseUnitSource(written?.value, unit);
  const forms = source.kind === "unknown" && isForAnyJob ? (written?.alternatives?.() ?? []) : [];
  const near = forms.map((form) => parseUnitSource(form, unit)).filter(({ kind }) => kind !== "remote");
  return forms.length === 0 || near.length > 1 ? source : (near[0] ?? { kind: "remote" });
}

/** Where a module of a git repository would lie if that were the one at `top`. Undefined where its revision is pinned. */
export function followedFolder(source: string, top: string): string | undefined {
  const [location = "", query = ""] = source.split("?");
  const isGit = /^(git::|git@|(github\.com|bitbucket\.org)\/)/.test(location);
  const folder = /[^:/]\/\/(.+)$/.exec(location)?.[1];
  return isGit && folder !== undefined && !PINNED.test(query) ? join(top, folder) : undefined;
}

/** With no source, the unit's own folder is the module. */
function parseUnitSource(written: Value | undefined, unit: string): Source {
  if (written === undefined || written.kind === "null") return { kind: "local", folder: unit };
  if (written.kind !== "string") {
    const isRemote =
      written.kind === "unknown" &&
      /^(git::(https?|ssh|git@)|git@|tfr:|https?:|github\.com)/.test(written.refinements.prefix ?? "");
    return { kind: isRemote ? "remote" : "unknown" };
  }
  const [location = "", query = ""] = written.value.split("?");
  const path = location.replace(/^git::/, "").replace(/^file:(:|\/\/)/, "");
  const isRevision = location.startsWith("git::");
  if (REMOTE.test(path) && !isAbsolute(path)) return { kind: "remote" };
  const folder = resolve(unit, join(...path.split("//")));
  return isRevision ? { kind: "revision", folder, isPinned: PINNED.test(query) } : { kind: "local", folder };
}
