import { join, resolve } from "node:path";
import { isWithin } from "@tfwalk/core/files/within";
import type { Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Checkout } from "../checkout/checkout";
import { kindAt, namesIn } from "../files/paths";
import type { Listing } from "../git/changes";
import { leftOutOf } from "../git/since";

// A checkout need not hold all of its repository.

/** No changes, and the files that a sparse checkout leaves out. Undefined where the checkout is whole. */
export function sparseListing(checkout: Checkout): Listing | undefined {
  const repository = checkout.nearestHolding(checkout.directory, [".git"]);
  if (repository === undefined) return undefined;
  // Most checkouts show that they are whole with no need to start git.
  const kindOf = (name: string): string | undefined => kindAt(checkout.files, join(repository, name));
  if (kindOf(".git") === "directory" && kindOf(".git/info/sparse-checkout") === undefined) return undefined;
  try {
    const present = leftOutOf(repository);
    return present.entries.size === 0 ? undefined : { changes: [], present };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return undefined;
  }
}

/** A gap for each submodule under the folder that was asked about which is not checked out. */
export function absentSubmodules(checkout: Checkout): Gap[] {
  const repository = checkout.nearestHolding(checkout.directory, [".git"]);
  const source = repository === undefined ? undefined : checkout.source(join(repository, ".gitmodules"));
  if (repository === undefined || !(source instanceof SourceFile)) return [];
  const detail = "This submodule is not checked out, so any root module in it is not seen.";
  return Array.from(source.text.matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm), ([, name = ""]) =>
    resolve(repository, name),
  )
    .filter((path) => isWithin(checkout.directory, path) && namesIn(checkout.files, path).length === 0)
    .map((path) => ({ kind: "absent-submodule", subject: checkout.nameOf(path), detail }));
}
