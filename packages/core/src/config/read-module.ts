import { join } from "node:path";
import { hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { filenameOf, readSource } from "../files/source";
import { importLibraries } from "./libraries/module-imports";
import { Decoder } from "../decoding/decoder";
import { fileSchema } from "./blocks/schema";
import { checkModule } from "./check-module";
import type { LoadContext } from "./context";
import { configurationFiles, isOverrideFile } from "./filenames";
import type { Module } from "./model";
import { ModuleDraft } from "./module-draft";
import { parseSource, type Folder, type ParsedFile, type ReadModule } from "./parse-cache";
import { hideSecretDefaults } from "./secrets";

export type { Folder };

/** `names` is the listing of the folder. */
export function readModule(context: LoadContext, folder: Folder, names: readonly string[]): ReadModule {
  return context.cache.module(folder, () => decodeModule(context, folder, names));
}

function decodeModule(context: LoadContext, folder: Folder, names: readonly string[]): ReadModule {
  const files = configurationFiles(names).flatMap((name) => {
    const path = join(folder.path, name);
    const parsed = parseConfiguration(context, path);
    return parsed === undefined ? [] : { ...parsed, name, path };
  });
  const incomplete = files.some(({ diagnostics }) => hasErrors(diagnostics));
  const bodies = files.flatMap(({ body }) => body ?? []);
  const { libraries, constants, diagnostics: importDiagnostics } = importLibraries(context, folder.path, bodies);
  const draft = new ModuleDraft();
  const reports = files.map(({ name, body, diagnostics }) => {
    const decoder = new Decoder(constants, isOverrideFile(name));
    if (body !== undefined) draft.addFile(body, decoder);
    // After a syntax error, decoding would wrongly report missing arguments and overrides with no original.
    return hasErrors(diagnostics) || (incomplete && decoder.isOverride)
      ? diagnostics
      : [...diagnostics, ...decoder.diagnostics].sort(byPlace);
  });
  const filenames = files.map(({ path }) => filenameOf(context.directory, path));
  const module = draft.finish({ directory: folder.directory, filenames, files: bodies, incomplete, libraries });
  const diagnostics = [...importDiagnostics, ...reports.flat(), ...(incomplete ? [] : checkModule(module))];
  return { module, diagnostics: hideSecretDefaults(diagnostics, bodies) };
}

export function emptyModule(directory: string, incomplete: boolean): Module {
  return new ModuleDraft().finish({ directory, filenames: [], files: [], incomplete, libraries: new Map() });
}

/** Undefined for a folder that has the name of a file. */
function parseConfiguration(context: LoadContext, path: string): ParsedFile | undefined {
  const parsed = context.cache.get(path, () =>
    parseSource(readSource(context, path), path.endsWith(".json") ? fileSchema : undefined, context.limits),
  );
  return parsed.body === undefined && isFolder(context, path) ? undefined : parsed;
}

function isFolder({ files }: LoadContext, path: string): boolean {
  try {
    return files.status(path)?.kind === "directory";
  } catch {
    // Reading it has failed in the same way, and that diagnostic stands.
    return false;
  }
}

function byPlace(left: Diagnostic, right: Diagnostic): number {
  return (left.range?.startOffset ?? 0) - (right.range?.startOffset ?? 0);
}
