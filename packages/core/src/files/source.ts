import { relative, resolve, sep } from "node:path";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { FileSystem } from "@tfwalk/hcl/file-system";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { Limits } from "../limits";
import { confinedFiles, entryInto } from "./confined";
import { diskFiles } from "./disk";
import { fileFailure } from "./failure";
import type { HeldFiles } from "./overlay";

interface Place {
  readonly files: FileSystem;
  readonly held: HeldFiles;
  readonly directory: string;
  readonly boundary: string | undefined;
  readonly limits: Limits;
}

/** The limits that count the bytes of a file. */
type SizeLimit = Extract<keyof Limits, "fileSize" | "readSize">;

const PLAIN_PATH = /^\w[\w.-]*(?:\/\w[\w.-]*)*$/;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** How ranges and messages name a path: relative to the root module, with forward slashes. */
export function filenameOf(directory: string, path: string): string {
  // Most paths are made by adding to the directory, and `relative` is slow.
  const rest = path.startsWith(directory + sep) ? path.slice(directory.length + 1) : "";
  return PLAIN_PATH.test(rest) ? rest : relative(directory, path).replaceAll(sep, "/");
}

export function readSource(
  config: Pick<Place, "files" | "directory" | "limits">,
  path: string,
): SourceFile | Diagnostic {
  const { files, limits } = config;
  return toSource(filenameOf(config.directory, path), () => {
    const status = files.status(path);
    if (status === undefined) throw fileFailure("ENOENT");
    if (status.kind === "directory") throw fileFailure("EISDIR");
    if (status.kind === "other") throw new ValueError("it is a pipe or a device");
    checkSize(status.size, limits, "fileSize");
    return files.read(path);
  });
}

export function readSourceIfPresent(
  config: Pick<Place, "files" | "directory" | "limits">,
  path: string,
): SourceFile | Diagnostic | undefined {
  try {
    if (config.files.status(path) === undefined) return undefined;
  } catch (thrown) {
    return unreadable(thrown, "Failed to read file", `The file ${filenameOf(config.directory, path)}`);
  }
  return readSource(config, path);
}

/**
 * Reads a file that the user named in an option, relative to the working directory. Unlike a file that a configuration
 * names, it may be a pipe, and it may lie outside a confined folder. One inside that folder is as little trusted as
 * the rest of it, so its links must not lead out.
 */
export function readOptionFile(
  config: Pick<Place, "held" | "boundary" | "directory" | "limits">,
  path: string,
  limit: SizeLimit,
): SourceFile | Diagnostic {
  const absolute = resolve(path);
  return toSource(filenameOf(config.directory, absolute), () => {
    const held = config.held.get(absolute);
    if (held === null) throw fileFailure("ENOENT");
    const chunks: Uint8Array[] = [];
    let size = 0;
    for (const chunk of held === undefined ? chunksOf(absolute, config.boundary) : [held]) {
      checkSize((size += chunk.length), config.limits, limit);
      chunks.push(Buffer.from(chunk));
    }
    return Buffer.concat(chunks);
  });
}

export function decodeSource(
  filename: string,
  bytes: Uint8Array,
  limits: Limits,
  limit: SizeLimit,
): SourceFile | Diagnostic {
  return toSource(filename, () => {
    checkSize(bytes.length, limits, limit);
    return bytes;
  });
}

/** The diagnostic for what a file system threw. `what` starts a sentence: "The folder infra". */
export function unreadable(thrown: unknown, summary: string, what: string, range?: Range): Diagnostic {
  if (thrown instanceof Refusal) {
    return { ...thrown.at(range), detail: `${what} was not read. ${thrown.message}` };
  }
  if (thrown instanceof ValueError) return error(summary, `${what} cannot be read: ${thrown.message}.`, range);
  throw thrown;
}

function chunksOf(path: string, boundary: string | undefined): Iterable<Uint8Array> {
  const inside = boundary === undefined ? undefined : entryInto(boundary, path);
  if (boundary === undefined || inside === undefined) return diskFiles.readChunks(path);
  return confinedFiles(boundary).readChunks(inside);
}

function checkSize(size: number, limits: Limits, limit: SizeLimit): void {
  if (size > limits[limit]) throw limitExceeded(limit, limits[limit], "Its size in bytes");
}

function toSource(filename: string, read: () => Uint8Array): SourceFile | Diagnostic {
  let bytes: Uint8Array;
  try {
    bytes = read();
  } catch (thrown) {
    return unreadable(thrown, "Failed to read file", `The file ${filename}`);
  }
  try {
    return new SourceFile(filename, utf8.decode(bytes));
  } catch {
    return notUtf8(filename, bytes);
  }
}

function notUtf8(filename: string, bytes: Uint8Array): Diagnostic {
  const text = Buffer.from(bytes).toString();
  const at = Math.max(text.indexOf("\ufffd"), 0);
  const detail =
    `The file ${filename} is not valid UTF-8. It may have been saved as UTF-16, as PowerShell's ">" does, or in a ` +
    "legacy encoding such as Windows-1252. Save it again as UTF-8.";
  const range = new Range(new SourceFile(filename, text), at, at + 1);
  return { ...error("Invalid character encoding", detail, range), hideSource: true };
}
