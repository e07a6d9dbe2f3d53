import { validate } from "@tfwalk/library/index";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { validateDocument } from "../render/json/validate";
import { validateLines } from "../render/text/validate";
import { gather, printDiagnostics } from "../session/findings";
import { loadConfig } from "../session/load";

export const run: Command = async (invocation) => {
  const { flags, stdout, timings } = invocation;
  const result = await validate(await loadConfig(invocation), {
    schemaFile: flags.value("schema"),
    askProviders: flags.has("ask-providers"),
    providers: flags.has("provider") ? await (await import("../session/provider-modules")).definedProviders(flags) : {},
    pluginDirectories: flags.values("plugin-dir"),
  });
  timings.lap("validate");
  const findings = gather(flags, result);

  if (flags.has("json")) await stdout.write(validateDocument(findings));
  else {
    await stdout.print(validateLines(findings, flags.has("full")));
    await printDiagnostics(invocation, findings);
  }
  return exitStatus(findings);
};
