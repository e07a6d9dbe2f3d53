import { formatProviderSource, type ProviderSource } from "@tfwalk/core/addresses/provider";
import type { ProviderContext, ProviderStart } from "@tfwalk/core/providers/provider";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { refusalProblem } from "../../sandbox/outcome";
import { isSystemError } from "../../system-error";
import type { PluginOptions } from "../supplier";
import { findPlugin } from "./discover";

export async function startPlugin(
  source: ProviderSource,
  options: PluginOptions,
  context: ProviderContext,
): Promise<ProviderStart> {
  const name = formatProviderSource(source);
  try {
    const found = await findPlugin(source, options, context);
    if (found.kind === "unavailable") return found;
    if (found.warning !== undefined) context.warn(found.warning);
    return await launch(name, found.executable, context, options.configure === true);
  } catch (error) {
    return failedStart(name, error);
  }
}

/** Throws again what is neither a Refusal nor an error of the system. */
export function failedStart(name: string, error: unknown): Extract<ProviderStart, { kind: "failed" }> {
  if (error instanceof Refusal) return { kind: "failed", problems: [refusalProblem(error)] };
  if (!isSystemError(error)) throw error;
  const detail = `The plugin ${name} could not be started: ${error.message}.`;
  return { kind: "failed", problems: [refusalProblem(new Refusal("Provider plugin failed", detail))] };
}

async function launch(
  name: string,
  executable: string,
  context: ProviderContext,
  configure: boolean,
): Promise<ProviderStart> {
  const { PluginProcess } = await import("./process");
  const process = new PluginProcess(executable, context, { configure });
  let start: ProviderStart | undefined;
  try {
    // Loaded while the plugin starts.
    const { connectToPlugin } = await import("./provider");
    return (start = await connectToPlugin(name, process, context, configure));
  } finally {
    if (start?.kind !== "started") await process.stop();
  }
}
