import { listFunctions } from "@tfwalk/library/index";
import type { Command } from "../command";
import { functionsDocument } from "../render/json/functions";
import { functionCatalogLines } from "../render/text/functions";
import { exitStatus } from "../render/findings";
import { gather, printDiagnostics } from "../session/findings";
import { runWalk } from "../session/walk";

export const run: Command = async (invocation) => {
  const { flags, stdout } = invocation;
  const listed = await runWalk(invocation, listFunctions);
  const findings = gather(flags, listed);

  if (flags.has("json")) {
    await stdout.write(functionsDocument(listed.functions, findings));
  } else {
    if (listed.functions.length > 0) await stdout.print(functionCatalogLines(listed.functions, flags.has("full")));
    else if (exitStatus(findings) === 0) await stdout.print(["This configuration has no provider functions."]);
    await printDiagnostics(invocation, findings);
  }
  return exitStatus(findings);
};
