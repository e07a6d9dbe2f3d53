import type { Limits } from "@tfwalk/core/limits";
import type { BuildResult } from "@tfwalk/providers/go/write-built";

/** Builds a Go library into a `.wasm` file beside it. */
export async function buildLibrary(
  path: string,
  env: NodeJS.ProcessEnv,
  given: Partial<Limits> | undefined,
): Promise<BuildResult> {
  const { resolveLimits } = await import("@tfwalk/core/limits");
  const { limits, diagnostics } = resolveLimits(given);
  if (diagnostics.length > 0) return { written: undefined, functions: [], diagnostics };
  const { writeBuiltLibrary } = await import("@tfwalk/providers/go/write-built");
  return writeBuiltLibrary(path, { env, limits, signal: new AbortController().signal });
}
