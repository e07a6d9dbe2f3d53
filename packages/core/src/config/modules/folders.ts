import { isAbsolute, resolve, sep } from "node:path";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { filenameOf, unreadable } from "../../files/source";
import type { LoadContext } from "../context";
import type { Module } from "../model";
import { readModule, type Folder } from "../read-module";
import { parseModuleAddress } from "./address";
import type { FetchedModules } from "./fetched";

export interface LoadedFolder extends Folder {
  readonly module: Module;
}

/** Its diagnostic has no range, since that is the caller's. */
export interface FolderFailure {
  readonly isMissing: boolean;
  readonly diagnostic: Diagnostic;
}

const UNREADABLE = "Unreadable module directory";

/** Reads each module's folder once, however often it is called. */
export class Folders {
  readonly #context: LoadContext;
  readonly #fetched: FetchedModules | undefined;
  readonly #report: (diagnostics: readonly Diagnostic[]) => void;
  readonly #byDirectory = new Map<string, LoadedFolder>();
  readonly #byRelativePath = new Map<LoadedFolder, Map<string, LoadedFolder | FolderFailure>>();
  readonly #sizes = new Map<LoadedFolder, number>();

  constructor(
    context: LoadContext,
    root: LoadedFolder,
    report: (diagnostics: readonly Diagnostic[]) => void,
    fetched: FetchedModules | undefined,
  ) {
    this.#fetched = fetched;
    this.#context = context;
    this.#report = report;
    this.#byDirectory.set(root.directory, root);
  }

  /** As in OpenTofu, `path.module` of a local module is where its links lead. */
  local(parent: LoadedFolder, path: string): LoadedFolder | FolderFailure {
    const known = this.#byRelativePath.get(parent) ?? new Map<string, LoadedFolder | FolderFailure>();
    const nameOf = (real: string): string =>
      isAbsolute(parent.directory) ? real.replaceAll(sep, "/") : filenameOf(this.#context.directory, real) || ".";
    const folder = known.get(path) ?? this.#open(resolve(parent.path, path), nameOf);
    this.#byRelativePath.set(parent, known.set(path, folder));
    return folder;
  }

  installed(directory: string): LoadedFolder | FolderFailure {
    const portable = directory.replaceAll("\\", "/");
    return this.#open(resolve(this.#context.directory, portable), () => portable);
  }

  /**
   * The fewest vertices that a call of this folder adds, by following the calls whose source is a plain local path.
   * It takes one step for each folder, where building takes one for each call.
   */
  leastVertices(folder: LoadedFolder, depthLeft: number): number {
    let size = this.#sizes.get(folder);
    if (size !== undefined) return size;
    size = ownVertices(folder.module);
    // Set early, so that a module that reaches itself ends the count.
    this.#sizes.set(folder, size);
    for (const { source } of depthLeft > 0 ? folder.module.moduleCalls.values() : []) {
      const address = source.kind === "string" ? parseModuleAddress(source.value) : undefined;
      const child = address?.kind === "local" ? this.local(folder, address.path) : undefined;
      if (child !== undefined && "module" in child) size += this.leastVertices(child, depthLeft - 1);
    }
    this.#sizes.set(folder, size);
    return size;
  }

  #open(path: string, nameOf: (real: string) => string): LoadedFolder | FolderFailure {
    const { files, directory } = this.#context;
    const what = `The folder ${filenameOf(directory, path)}`;
    try {
      const kind = files.status(path)?.kind;
      if (kind !== "directory") {
        const cause = kind === undefined ? "does not exist" : "is a file, but a module is a folder";
        return { isMissing: true, diagnostic: error(UNREADABLE, `${what} ${cause}. Check the source.`) };
      }
      const real = files.realPath(path);
      return this.#byDirectory.get(nameOf(real)) ?? this.#read({ path: real, directory: nameOf(real) });
    } catch (thrown) {
      return { isMissing: false, diagnostic: unreadable(thrown, UNREADABLE, what) };
    }
  }

  #read(folder: Folder): LoadedFolder {
    const context = this.#fetched?.contextFor(folder.path) ?? this.#context;
    const { module, diagnostics } = readModule(context, folder, context.files.list(folder.path));
    this.#report(diagnostics);
    const loaded = { ...folder, module };
    this.#byDirectory.set(folder.directory, loaded);
    return loaded;
  }
}

export function ownVertices({ variables, locals, outputs, resources, moduleCalls, checks }: Module): number {
  return locals.size + outputs.size + resources.size + 2 * (variables.size + moduleCalls.size + checks.size);
}
