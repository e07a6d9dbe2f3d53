import { plan } from "@tfwalk/library/index";
import { chooseFormat } from "../arguments/format";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { gather, printDiagnostics } from "../session/findings";
import { runWalk } from "../session/walk";

export const run: Command = async (invocation) => {
  const { flags, stdout } = invocation;
  const format = chooseFormat(flags, ["text", "json"]);
  // A provider says which of its values are secrets, so then the text can show the others unasked.
  const showsChanges = format === "text" && flags.has("ask-providers");
  const walked = await runWalk(invocation, (config, options) =>
    plan(config, showsChanges ? { ...options, showValues: true } : options),
  );
  const result = { ...walked, ...gather(flags, walked) };

  if (format === "json") {
    const { planDocument } = await import("../render/json/plan");
    await stdout.write(planDocument(result));
  } else {
    const { planLines } = await import("../render/text/plan");
    const view = {
      full: flags.has("full"),
      onlyChanges: flags.has("changes"),
      showArguments: flags.has("show-values"),
      showSensitive: flags.has("show-sensitive"),
    };
    await stdout.print(planLines(result, view));
    await printDiagnostics(invocation, result);
  }
  return exitStatus(result);
};
