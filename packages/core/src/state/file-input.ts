import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import type { Config } from "../config/model";
import { readOptionFile } from "../files/source";

/** A path, relative to the working directory, or the text itself. */
export type FileInput = string | { readonly filename: string; readonly text: string };

export function openFileInput(
  config: Config,
  input: FileInput,
  limit: "fileSize" | "readSize",
): SourceFile | Diagnostic {
  return typeof input === "string" ? readOptionFile(config, input, limit) : new SourceFile(input.filename, input.text);
}
