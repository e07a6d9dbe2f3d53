import type { Diagnostic, Gap } from "@tfwalk/library/index";
import type { Flags } from "../arguments/flags";
import type { Invocation } from "../command";
import { isError, type Findings } from "../render/findings";
import { gapWithHint, withHint } from "./hints";

/** Joins the findings of a run's stages. With `--strict`, any gap adds an error. */
export function gather(flags: Flags, ...stages: readonly Partial<Findings>[]): Findings {
  const diagnostics = stages.flatMap((stage) => stage.diagnostics ?? []).map(withHint);
  const gaps = stages.flatMap((stage) => stage.gaps ?? []).map(gapWithHint);
  const [first] = gaps;
  if (first !== undefined && flags.has("strict")) diagnostics.push(incompleteAnswer(first, gaps.length));
  return { diagnostics, gaps };
}

function incompleteAnswer(first: Gap, count: number): Diagnostic {
  const gaps = count === 1 ? "one" : `${count}, starting`;
  const detail = `--strict allows no gap, and this answer has ${gaps} at ${first.subject}. ${first.detail}`;
  return { severity: "error", code: "incomplete-answer", summary: "Incomplete answer", detail };
}

/** A graph with a cycle is whole. After any other error it may lack parts, and would give wrong answers. */
export function spoilsGraph(diagnostic: Diagnostic): boolean {
  return isError(diagnostic) && diagnostic.code !== "cycle";
}

export async function printDiagnostics({ flags, stderr }: Invocation, { diagnostics }: Findings): Promise<void> {
  if (diagnostics.length === 0) return;
  const { diagnosticLines } = await import("../render/text/diagnostic");
  await stderr.print(diagnosticLines(diagnostics, flags.has("full")));
}
