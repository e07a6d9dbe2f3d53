import { resolve } from "node:path";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { confinedFiles } from "../files/confined";
import { diskFiles } from "../files/disk";
import { emptyFolder } from "../files/memory";
import { unreadable } from "../files/source";

/** The root module's folder, and the file system that holds it. */
export interface RootFolder {
  /** Absolute, and through no link, so that `..` means what it does to the system. */
  readonly directory: string;
  readonly files: FileSystem;
  /** Why it cannot be used. The file system is then empty. */
  readonly failure?: Diagnostic;
}

const UNREADABLE = "Failed to read module directory";

export function folderInMemory(name: string): RootFolder {
  const directory = resolve(name);
  return { directory, files: emptyFolder(directory) };
}

/** `name` and `confine` are as the user wrote them. */
export function folderOnDisk(name: string, confine: string | undefined): RootFolder {
  const failed = (failure: Diagnostic): RootFolder => ({ ...folderInMemory(name), failure });
  let files = diskFiles;
  try {
    if (confine !== undefined) files = confinedFiles(resolve(confine));
  } catch (thrown) {
    return failed(unreadable(thrown, "Invalid confined folder", `The folder ${confine ?? ""}`));
  }
  try {
    const kind = files.status(resolve(name))?.kind;
    if (kind === "directory") return { directory: files.realPath(resolve(name)), files };
    return failed(
      kind === undefined
        ? error("Folder not found", `There is no folder ${name}. Name the folder that holds the .tf files.`)
        : error("Not a folder", `${name} is a file, but a configuration is a whole folder. Name the folder instead.`),
    );
  } catch (thrown) {
    return failed(unreadable(thrown, UNREADABLE, `The folder ${name}`));
  }
}

export function listRoot(files: FileSystem, directory: string, name: string): readonly string[] | Diagnostic {
  try {
    return files.list(directory);
  } catch (thrown) {
    return unreadable(thrown, UNREADABLE, `The folder ${name}`);
  }
}

/** `names` is the folder's listing. */
export function noConfiguration(name: string, names: readonly string[]): Diagnostic {
  const terragrunt = names.find((entry) => /^terragrunt(\.stack)?\.hcl(\.json)?$/.test(entry));
  if (terragrunt === undefined) {
    const detail = `The folder ${name} holds no .tf or .tofu file, nor their JSON forms. Name the folder of a root module.`;
    return error("No configuration files", detail);
  }
  const detail = `The folder ${name} holds ${terragrunt} and no .tf file. Terragrunt's files are read only from the disk.`;
  return error("Terragrunt configuration is not supported", detail);
}
