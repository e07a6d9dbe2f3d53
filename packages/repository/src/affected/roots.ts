import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import type { Block } from "@tfwalk/hcl/syntax/ast";
import { configurationFiles } from "@tfwalk/core/config/filenames";
import { parseModuleAddress } from "@tfwalk/core/config/modules/address";
import type { RootFolder } from "@tfwalk/core/config/root-folder";
import { onDisk } from "@tfwalk/core/files/failure";
import { unreadable } from "@tfwalk/core/files/source";
import { isWithin } from "@tfwalk/core/files/within";
import { attempt, realPathOf } from "./paths";
import type { PieceReader } from "./piece-reader";

/** A folder that holds configuration. */
export interface Candidate {
  readonly path: string;
  readonly realPath: string;
  /** It has a `backend` or `cloud` block, which makes it a root module even if another calls it. */
  readonly keepsState: boolean;
  /** Another folder names it in a module's `source`. */
  readonly isCalled: boolean;
}

const SKIPPED = new Set([".git", ".terraform", ".terragrunt-cache", "node_modules"]);

export function findCandidates(
  { directory, files }: RootFolder,
  reader: PieceReader,
): { candidates: Candidate[]; diagnostics: Diagnostic[] } {
  const { folders, diagnostics } = configurationFolders(directory, files, reader);
  const called = new Set<string>();
  const found = [...folders].map(([path, names]) => {
    const realPath = realPathOf(files, path);
    const pieces = names.flatMap((name) => reader.now(join(realPath, name)) ?? []);
    const blocks = pieces.flatMap(({ syntax }) => ("type" in syntax ? syntax : []));
    for (const source of blocks.flatMap(localSource)) called.add(realPathOf(files, resolve(realPath, source)));
    return { path, realPath, keepsState: blocks.some(({ type }) => type === "backend" || type === "cloud") };
  });
  return { candidates: found.map((folder) => ({ ...folder, isCalled: called.has(folder.realPath) })), diagnostics };
}

/** A link is looked into only if it leads out of `top`, and is never searched further, so no loop can form. */
function configurationFolders(
  top: string,
  files: FileSystem,
  reader: PieceReader,
): { folders: Map<string, readonly string[]>; diagnostics: Diagnostic[] } {
  const folders = new Map<string, readonly string[]>();
  const diagnostics: Diagnostic[] = [];
  const note = (path: string, names: readonly string[]): void => {
    const chosen = configurationFiles(names);
    if (chosen.length > 0) folders.set(path, chosen);
  };
  const pending = [top];
  for (const folder of pending) {
    try {
      const entries = onDisk(() => readdirSync(folder, { withFileTypes: true }));
      note(
        folder,
        entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name),
      );
      for (const entry of entries.filter(({ name }) => !SKIPPED.has(name))) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) pending.push(path);
        else if (entry.isSymbolicLink() && !isWithin(top, realPathOf(files, path))) {
          note(path, attempt(() => files.list(path)) ?? []);
        }
      }
    } catch (thrown) {
      diagnostics.push(unreadable(thrown, "Failed to read module directory", `The folder ${reader.nameOf(folder)}`));
    }
  }
  return { folders, diagnostics };
}

function localSource({ type, body }: Block): string[] {
  const source = type === "module" ? body.attributes.find(({ name }) => name === "source")?.expression : undefined;
  const address = source?.kind === "string" ? parseModuleAddress(source.value) : undefined;
  return address?.kind === "local" ? [address.path] : [];
}
