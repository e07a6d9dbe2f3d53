import { affected, affectedRoots, type Cause } from "@tfwalk/library/index";
import type { Flags } from "../arguments/flags";
import { UsageError } from "../arguments/usage-error";
import type { Command, Invocation } from "../command";
import type { Line } from "../io/line";
import { affectedDocument, rootsDocument } from "../render/json/affected";
import type { Pieces } from "../render/json/document";
import { affectedLines, rootLines } from "../render/text/affected";
import { gapLines } from "../render/text/gaps";
import { sections } from "../render/text/layout";
import { exitStatus, type Findings } from "../render/findings";
import { gather, printDiagnostics } from "../session/findings";
import { buildOptions, loadConfig, repositoryOptions } from "../session/load";

interface Answer {
  readonly findings: Findings;
  readonly document: Pieces;
  readonly lines: Iterable<Line>;
  readonly causes: readonly Cause[];
}

export const run: Command = async (invocation) => {
  const { flags, stdout, timings } = invocation;
  const { findings, document, lines, causes } = await (flags.has("recursive") ? ofRoots : ofNodes)(invocation);
  timings.lap("trace");
  if (flags.has("json")) {
    await stdout.write(document);
  } else {
    // An opaque module has a warning of its own.
    const gaps = findings.gaps.filter(({ kind }) => kind !== "opaque-module");
    // After an error, an answer that names no file would add only a guess.
    const isWorthPrinting =
      exitStatus(findings) === 0 ||
      causes.some(({ file }) => file !== undefined) ||
      causes.some(({ kind }) => kind === "upstream");
    if (isWorthPrinting) await stdout.print(sections([lines, gapLines(gaps, flags.has("full"))]));
    await printDiagnostics(invocation, findings);
  }
  return exitStatus(findings);
};

async function ofNodes(invocation: Invocation): Promise<Answer> {
  const { flags } = invocation;
  const options = { ...changeOptions(flags), ...buildOptions(flags) };
  const result = await affected(await loadConfig(invocation), options);
  const findings = gather(flags, result);
  const lines = affectedLines(result, flags.has("full"));
  return { findings, document: affectedDocument(result, findings), lines, causes: result.causes };
}

async function ofRoots(invocation: Invocation): Promise<Answer> {
  const { flags, directory } = invocation;
  const result = await affectedRoots(directory, { ...repositoryOptions(invocation), ...changeOptions(flags) });
  const findings = gather(flags, result);
  const causes = result.roots.flatMap((root) => root.causes);
  const lines = rootLines(result, flags.has("full"));
  return { findings, document: rootsDocument(result, findings), lines, causes };
}

function changeOptions(flags: Flags): { files: string[]; since: undefined } | { files: undefined; since: string } {
  const since = flags.value("since");
  if (flags.has("files") === (since !== undefined)) throw new UsageError("Give either --files or --since.");
  return since === undefined ? { files: flags.values("files"), since } : { files: undefined, since };
}
