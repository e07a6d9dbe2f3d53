import type { Limits } from "@tfwalk/library/index";
import { serveProvider } from "@tfwalk/library/provider-commands";
import { UsageError } from "../arguments/usage-error";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { printDiagnostics } from "../session/findings";
import { loadDefinition, providerOptions } from "../session/provider-modules";

export const run: Command = async (invocation) => {
  const { flags } = invocation;
  const [{ source, file } = { source: "opentofu/lua", file: undefined }, second] = providerOptions(flags);
  if (second !== undefined) throw new UsageError("A plugin serves one provider, so give --provider once.");
  const diagnostics = await serveProvider(file === undefined ? source : () => loadDefinition(file), {
    allowFetch: flags.has("allow-fetch"),
    limits: flags.has("limit") ? await limitsFrom(flags.values("limit")) : undefined,
  });
  await printDiagnostics(invocation, { diagnostics, gaps: [] });
  return exitStatus({ diagnostics });
};

/** Imported on demand, because one plan starts a plugin three times. */
async function limitsFrom(settings: readonly string[]): Promise<Partial<Limits> | undefined> {
  const [{ defaultLimits }, { parseLimits }] = await Promise.all([
    import("@tfwalk/library/index"),
    import("../arguments/limits"),
  ]);
  return parseLimits(settings, defaultLimits);
}
