import { openEvaluator, type Explanation } from "@tfwalk/library/index";
import { UsageError } from "../arguments/usage-error";
import type { Command } from "../command";
import { exitStatus } from "../render/findings";
import { explainDocument } from "../render/json/explain";
import { explanationLines } from "../render/text/explain";
import { sections } from "../render/text/layout";
import { gather, printDiagnostics } from "../session/findings";
import { runWalk } from "../session/walk";

export const run: Command = async (invocation) => {
  const { flags, stdout } = invocation;
  const expressions = flags.values("expression");
  if (expressions.length === 0) throw new UsageError("Give the expression to explain, as in -e output.url.");
  const module = flags.value("module");
  const evaluator = await runWalk(invocation, (config, options) => openEvaluator(config, { ...options, module }));
  const explanations: (Explanation & { readonly expression: string })[] = [];
  try {
    for (const expression of evaluator.usable ? expressions : [])
      explanations.push({ expression, ...(await evaluator.explain(expression)) });
  } finally {
    await evaluator.close();
  }

  // Only the gaps of the answers count, and a deferral that matters to one is in its tree.
  const diagnostics = evaluator.diagnostics.filter(({ code }) => code !== "instances-deferred");
  const findings = gather(flags, { diagnostics }, ...explanations);
  if (flags.has("json")) {
    await stdout.write(explainDocument(explanations, findings));
  } else {
    const style = { isFull: flags.has("full"), showSensitive: flags.has("show-sensitive") };
    await stdout.print(sections(explanations.map(({ sources }) => explanationLines(sources, style))));
    await printDiagnostics(invocation, findings);
  }
  return exitStatus(findings);
};
