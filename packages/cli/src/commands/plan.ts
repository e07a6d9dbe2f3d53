import { plan } from "@tfwalk/library/index";
import type { Command } from "../command";
import { exitStatus, gather, printDiagnostics } from "../session/findings";
import { runWalk } from "../session/walk";

export const run: Command = async (invocation) => {
  const { flags, stdout } = invocation;
  const walked = await runWalk(invocation, plan);
  const result = { ...walked, ...gather(flags, walked) };

  if (flags.has("json")) {
    const { planDocument } = await import("../render/json/plan");
    await stdout.write(planDocument(result));
  } else {
    const { planLines } = await import("../render/text/plan");
    const view = { full: flags.has("full"), showSensitive: flags.has("show-sensitive") };
    await stdout.print(planLines(result, view));
    await printDiagnostics(invocation, result);
  }
  return exitStatus(result);
};
