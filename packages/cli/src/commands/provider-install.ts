import { realpathSync } from "node:fs";
import { installProviders } from "@tfwalk/library/provider-commands";
import type { Flags } from "../arguments/flags";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { printDiagnostics } from "../session/findings";
import { loadConfig } from "../session/load";
import { loadDefinition, providerOptions } from "../session/provider-modules";

const NOTHING_TO_INSTALL =
  "This configuration requires none of opentofu/lua, opentofu/go and valentindeaconu/func. For your own provider, give --provider SOURCE=FILE.";

export const run: Command = async (invocation) => {
  const { flags, stdout } = invocation;
  const named = providerOptions(flags);
  // A mistake is easier to read now than from inside OpenTofu.
  for (const { file } of named) if (file !== undefined) await loadDefinition(file);
  const { installed, diagnostics } = await installProviders(await loadConfig(invocation), {
    embeddedCommand: (source) => serveCommand(source, flags),
    providers: Object.fromEntries(
      named.map(({ source, file }) => [source, file === undefined ? null : serveCommand(`${source}=${file}`, flags)]),
    ),
  });

  const status = exitStatus({ diagnostics });
  await stdout.print(installed.map(({ source, version, folder }) => `Installed ${source} ${version} in ${folder}`));
  if (status === 0) await stdout.print([installed.length === 0 ? NOTHING_TO_INSTALL : 'Now run "tofu init".']);
  await printDiagnostics(invocation, { diagnostics, gaps: [] });
  return status;
};

/** By absolute paths, so that it does not depend on the PATH of whoever runs OpenTofu. */
function serveCommand(provider: string, flags: Flags): string[] {
  return [
    process.execPath,
    realpathSync(process.argv[1] ?? ""),
    ...["provider", "serve", `--provider=${provider}`],
    ...(flags.has("allow-fetch") ? ["--allow-fetch"] : []),
    ...flags.values("limit").map((setting) => `--limit=${setting}`),
  ];
}
