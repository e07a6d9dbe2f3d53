import { saveProviderSchemas } from "@tfwalk/library/provider-commands";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { printDiagnostics } from "../session/findings";
import { loadConfig } from "../session/load";

export const run: Command = async (invocation) => {
  const { flags, stdout } = invocation;
  const { providers, filename, diagnostics } = await saveProviderSchemas(await loadConfig(invocation), {
    providers: flags.has("provider") ? await (await import("../session/provider-modules")).definedProviders(flags) : {},
    pluginDirectories: flags.values("plugin-dir"),
  });

  const status = exitStatus({ diagnostics });
  const lines = providers.map(
    ({ source, version = "(development override)", types }) =>
      `  ${source} ${version}: ${types} ${types === 1 ? "type" : "types"}`,
  );
  if (status === 0)
    await stdout.print([`Wrote ${filename}${lines.length === 0 ? ", although no plugin is in use." : ":"}`, ...lines]);
  await printDiagnostics(invocation, { diagnostics, gaps: [] });
  return status;
};
