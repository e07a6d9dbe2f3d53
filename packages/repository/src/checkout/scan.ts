import { dirname, join } from "node:path";
import { configurationFiles } from "@tfwalk/core/config/filenames";
import { unreadable } from "@tfwalk/core/files/source";
import { isWithin } from "@tfwalk/core/files/within";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { isLinkedWorktree, isVariableFile, namesIn, realPathOf } from "../files/paths";
import { perCheckout, type Checkout } from "./checkout";

/** What a folder and all those below it hold. */
export interface Scan {
  /** The folders that hold configuration, with the names of those files. */
  readonly modules: ReadonlyMap<string, readonly string[]>;
  /** The folders that hold a Terragrunt unit's file. */
  readonly units: readonly string[];
  readonly stacks: readonly string[];
  readonly variableFiles: readonly string[];
  /** What the links in other folders lead to. */
  readonly linkedFiles: ReadonlySet<string>;
  /** Every link, with where it leads. */
  readonly links: ReadonlyMap<string, string>;
  readonly diagnostics: readonly Diagnostic[];
}

export const UNIT_FILES = ["terragrunt.hcl.json", "terragrunt.hcl"];
export const STACK_FILE = "terragrunt.stack.hcl";
const SKIPPED = new Set([".git", ".terraform", ".terragrunt-cache", ".terragrunt-stack", "node_modules"]);

/** The whole repository, even where only a part of it was asked about. */
export const scanRepository = perCheckout((checkout) => scanFolders(checkout, checkout.top()));

/** A link is looked into only if it leads out of `top`, and is never searched further, so no loop can form. */
export function scanFolders(checkout: Checkout, top: string): Scan {
  const { files } = checkout;
  const scan = {
    modules: new Map<string, readonly string[]>(),
    units: new Array<string>(),
    stacks: new Array<string>(),
    variableFiles: new Array<string>(),
    linkedFiles: new Set<string>(),
    links: new Map<string, string>(),
    diagnostics: new Array<Diagnostic>(),
  };
  const note = (folder: string, names: readonly string[]): void => {
    const chosen = configurationFiles(names);
    if (chosen.length > 0) scan.modules.set(folder, chosen);
    if (UNIT_FILES.some((name) => names.includes(name))) scan.units.push(folder);
    if (names.includes(STACK_FILE)) scan.stacks.push(folder);
    for (const name of names.filter(isVariableFile)) scan.variableFiles.push(join(folder, name));
  };
  const pending = [top];
  for (const folder of pending) {
    try {
      const entries = files.entries(folder);
      if (folder !== top && entries.has(".git") && isLinkedWorktree(files, folder)) continue;
      note(
        folder,
        [...entries.keys()].filter((name) => entries.get(name) !== "directory"),
      );
      for (const [name, kind] of entries) {
        if (kind === "file" || SKIPPED.has(name)) continue;
        const path = join(folder, name);
        const real = kind === "link" ? realPathOf(files, path) : undefined;
        if (real !== undefined) scan.links.set(path, real);
        if (real === undefined) pending.push(path);
        else if (!isWithin(top, real)) note(path, namesIn(files, path));
        else if (dirname(real) !== folder) scan.linkedFiles.add(real);
      }
    } catch (thrown) {
      scan.diagnostics.push(
        unreadable(thrown, "Failed to read module directory", `The folder ${checkout.nameOf(folder)}`),
      );
    }
  }
  return scan;
}
