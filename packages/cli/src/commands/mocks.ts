import { suggestMocks } from "@tfwalk/library/index";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { printable } from "../io/line";
import { json, jsonDocument, jsonList } from "../render/json/document";
import { gather, printDiagnostics } from "../session/findings";
import { runWalk } from "../session/walk";

export const run: Command = async (invocation) => {
  const { flags, stdout, stderr } = invocation;
  const result = await runWalk(invocation, suggestMocks);
  const { text, stubs, unmockable } = result;
  const findings = gather(flags, result);
  if (flags.has("json")) {
    const members = { stubs: jsonList(stubs, json), unmockable: jsonList(unmockable, json), text: [json(text)] };
    await stdout.write(jsonDocument(members, findings));
  } else {
    // Tabs and line breaks stay, since the text is a file.
    await stdout.write([text.replace(/[^\t\n]+/g, printable)]);
    if (stubs.length + unmockable.length === 0 && exitStatus(result) === 0)
      await stderr.print(["Nothing blocks instances, so no stub is needed."]);
    await printDiagnostics(invocation, findings);
  }
  return exitStatus(findings);
};
