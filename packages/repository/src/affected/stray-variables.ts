import { dirname } from "node:path";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { configurationFiles } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import type { ChangeSet } from "./changes";
import { attempt, isVariableFile, upFrom } from "./paths";

/** Changed variable files such as `../envs/prod.tfvars`, which only a `-var-file` at deployment ties to a root module. */
export class StrayVariableFiles {
  /** Each with the nearest folder above it that holds configuration. */
  readonly #files: readonly { readonly path: string; readonly owner: string | undefined }[];

  constructor(changes: ChangeSet, files: FileSystem) {
    const holdsConfiguration = (folder: string): boolean =>
      configurationFiles(attempt(() => files.list(folder)) ?? []).length > 0;
    this.#files = changes.all
      .filter(({ path }) => isVariableFile(path))
      .map(({ path }) => ({ path, owner: [...upFrom(dirname(path))].find(holdsConfiguration) }));
  }

  /** Those outside the root module in `directory` that do not belong to a module beside it. */
  mayServe(directory: string): string[] {
    return this.#files
      .filter(({ path, owner }) => !isWithin(directory, path) && (owner === undefined || isWithin(owner, directory)))
      .map(({ path }) => path);
  }
}
