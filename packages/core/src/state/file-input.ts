import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Config } from "../config/model";
import { decodeSource, readOptionFile } from "../files/source";

/** A path, relative to the working directory, or the text itself, which may be given as bytes. */
export type FileInput = string | { readonly filename: string; readonly text: string | Uint8Array };

export function openFileInput(
  config: Config,
  input: FileInput,
  limit: "fileSize" | "readSize",
): SourceFile | Diagnostic {
  if (typeof input === "string") return readOptionFile(config, input, limit);
  const { filename, text } = input;
  return typeof text === "string" ? new SourceFile(filename, text) : decodeSource(filename, text, config.limits, limit);
}
