import { join, relative, resolve, sep } from "node:path";
import type { ProviderContext } from "@tfwalk/core/providers/provider";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import { isLibraryName, type LibraryFile } from "./library-file";
import type { FetchOptions } from "./remote";
import { parseSource } from "./source";

/** The file that a source names, or the libraries in the folder that it names. Throws a ValueError or a Refusal. */
export async function readLibrary(
  text: string,
  context: ProviderContext,
  options: FetchOptions,
): Promise<LibraryFile[]> {
  const source = parseSource(text);
  if (source.kind === "local") return readLocal(resolve(context.directory, source.path), context);
  const { readRemote } = await import("./remote");
  return readRemote(source, context, options);
}

function readLocal(path: string, context: ProviderContext): LibraryFile[] {
  const { files } = context;
  try {
    if (files.status(path)?.kind !== "directory") return [readFile(path, context)];
    const names = files.list(path).filter(isLibraryName);
    if (names.length === 0) throw new ValueError("the folder has no .js or .ts file");
    return names.map((name) => readFile(join(path, name), context));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    throw new ValueError(`${nameOf(path, context)} cannot be read: ${error.message}. Check the library's source.`);
  }
}

function readFile(path: string, context: ProviderContext): LibraryFile {
  const { fileSize } = context.limits;
  const name = nameOf(path, context);
  const status = context.files.status(path);
  if (status?.kind !== "file") throw new ValueError(status === undefined ? "it does not exist" : "it is not a file");
  if (status.size > fileSize) throw limitExceeded("fileSize", fileSize, `The library ${name}`);
  return { name, bytes: context.files.read(path) };
}

function nameOf(path: string, { directory }: ProviderContext): string {
  return relative(directory, path).split(sep).join("/") || ".";
}
