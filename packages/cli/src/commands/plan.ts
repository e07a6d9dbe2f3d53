import { plan, planAsTofuJson } from "@tfwalk/library/index";
import { chooseFormat } from "../arguments/format";
import { UsageError } from "../arguments/usage-error";
import type { Command, Invocation } from "../command";
import { exitStatus } from "../render/findings";
import { gather, printDiagnostics } from "../session/findings";
import { runWalk } from "../session/walk";

export const run: Command = async (invocation) => {
  const { flags, stdout } = invocation;
  const format = chooseFormat(flags, ["text", "json", "tofu-json"]);
  if (format === "tofu-json") return printTofuJson(invocation);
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
      destroy: !flags.has("destroy") ? undefined : flags.has("state") || flags.has("plan") ? "state" : "no-state",
    } as const;
    await stdout.print(planLines(result, view));
    await printDiagnostics(invocation, result);
  }
  return exitStatus(result);
};

/** Other tools read this document, so it is printed only for a whole plan, and all else goes to stderr. */
async function printTofuJson(invocation: Invocation): Promise<0 | 1> {
  const { flags, stdout, stderr } = invocation;
  if (flags.has("plan")) throw new UsageError("--plan takes that document already, so give another --format.");
  const { document, ...found } = await runWalk(invocation, planAsTofuJson);
  const findings = gather(flags, found);
  const [{ exactJson }, { gapLines }] = await Promise.all([
    import("../render/json/value"),
    import("../render/text/gaps"),
  ]);
  if (document !== undefined && exitStatus(findings) === 0) await stdout.write([exactJson(document), "\n"]);
  if (document !== undefined) await stderr.print(gapLines(findings.gaps, flags.has("full")));
  await printDiagnostics(invocation, findings);
  return exitStatus(findings);
}
