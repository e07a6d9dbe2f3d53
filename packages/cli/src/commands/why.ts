import { why, type WhyResult } from "@tfwalk/library/index";
import type { Command } from "../command";
import { whyDocument } from "../render/json/why";
import { whyLines } from "../render/text/why";
import { exitStatus } from "../render/findings";
import { gather, printDiagnostics, spoilsGraph } from "../session/findings";
import { chosenGraph } from "../session/graph";

export const run: Command = async (invocation) => {
  const { flags, operands, stdout, timings } = invocation;
  const [from = "", to = ""] = operands;
  const built = await chosenGraph(invocation, false);
  timings.lap("graph");
  const isWhole = !built.diagnostics.some(spoilsGraph);
  const chain: WhyResult = isWhole ? why(built.graph, from, to) : { edges: [], reversed: false, diagnostics: [] };
  timings.lap("search");

  const answer = { from, to, edges: chain.edges, reversed: chain.reversed };
  const findings = gather(flags, built, chain);
  if (flags.has("json")) {
    await stdout.write(whyDocument(answer, findings));
  } else {
    if (isWhole && exitStatus(chain) === 0) await stdout.print(whyLines({ ...answer, ...chain.widenedTo }));
    await printDiagnostics(invocation, findings);
  }
  return exitStatus(findings);
};
