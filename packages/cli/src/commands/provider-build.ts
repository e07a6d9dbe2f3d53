import { defaultLimits } from "@tfwalk/library/index";
import { buildLibrary } from "@tfwalk/library/provider-commands";
import { parseLimits } from "../arguments/limits";
import { UsageError } from "../arguments/usage-error";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { printDiagnostics } from "../session/findings";

export const run: Command = async (invocation) => {
  const {
    flags,
    operands: [path = ""],
    host,
    stdout,
  } = invocation;
  if (!/\.go$/i.test(path)) throw new UsageError(`provider build takes a .go file, not "${path}".`);
  const { written, functions, diagnostics } = await buildLibrary(
    path,
    host.env,
    parseLimits(flags.values("limit"), defaultLimits),
  );
  if (written !== undefined)
    await stdout.print([`Wrote ${written}, which offers ${functions.join(", ") || "no function"}.`]);
  await printDiagnostics(invocation, { diagnostics, gaps: [] });
  return exitStatus({ diagnostics });
};
