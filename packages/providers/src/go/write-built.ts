import { resolve } from "node:path";
import { readOptionFile } from "@tfwalk/core/files/source";
import { error, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { replaceFile } from "../replace-file";
import { ScriptLog } from "../sandbox/log";
import { isSystemError } from "../system-error";
import { buildGo, type BuildContext } from "./build";
import { loadGoLibrary } from "./library";

export interface BuildResult {
  /** The path of the `.wasm` file, unless there is an error. */
  readonly written: string | undefined;
  readonly functions: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Builds a Go library into a `.wasm` file beside it, which needs no Go to be used. */
export async function writeBuiltLibrary(path: string, context: BuildContext): Promise<BuildResult> {
  const written = path.replace(/(\.go)?$/i, ".wasm");
  const source = readOptionFile(
    { held: new Map(), boundary: undefined, directory: resolve(), limits: context.limits },
    path,
    "fileSize",
  );
  const failed = (diagnostic: Diagnostic): BuildResult => ({
    written: undefined,
    functions: [],
    diagnostics: [diagnostic],
  });
  if ("severity" in source) return failed(source);
  try {
    const bytes = await buildGo({ name: source.filename, bytes: Buffer.from(source.text) }, context);
    const { functions, problems } = await loadGoLibrary({ name: written, bytes }, context, {
      allowBuild: false,
      log: new ScriptLog(),
    });
    await replaceFile(written, bytes);
    return {
      written,
      functions: [...functions.keys()],
      diagnostics: problems.map(({ summary, detail }) => warning(summary, detail)),
    };
  } catch (thrown) {
    if (thrown instanceof Refusal) return failed(thrown.at(undefined));
    if (thrown instanceof ValueError) return failed(error("Failed to evaluate Go code", thrown.message));
    if (!isSystemError(thrown)) throw thrown;
    return failed(error("Failed to write file", `${written} cannot be written: ${thrown.message}.`));
  }
}
