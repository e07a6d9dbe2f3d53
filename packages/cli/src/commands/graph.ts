import { buildGraph, viewGraph } from "@tfwalk/library/index";
import type { Flags } from "../arguments/flags";
import { UsageError } from "../arguments/usage-error";
import type { Command } from "../command";
import { graphFormats } from "../render/graph/formats";
import { exitStatus, gather, printDiagnostics, spoilsGraph } from "../session/findings";
import { buildOptions, loadConfig } from "../session/load";

export const run: Command = async (invocation) => {
  const { flags, stdout, timings } = invocation;
  const format = chooseFormat(flags);
  const [building, viewing] = [buildOptions(flags), viewOptions(flags)];

  const built = buildGraph(await loadConfig(invocation), building);
  timings.lap("graph");
  const viewed = viewGraph(built.graph, viewing);
  timings.lap("view");

  // After a broken configuration, "no such vertex" would only mislead.
  const isWhole = !built.diagnostics.some(spoilsGraph);
  const findings = gather(flags, built, isWhole ? viewed : {});
  if (format === "json" || (isWhole && exitStatus(viewed) === 0)) {
    const renderer = await graphFormats.get(format)?.();
    await stdout.write(renderer?.render(viewed.graph, findings) ?? []);
  }
  if (format !== "json") await printDiagnostics(invocation, findings);
  return exitStatus(findings);
};

function chooseFormat(flags: Flags): string {
  const format = flags.value("format") ?? (flags.has("json") ? "json" : "dot");
  if (flags.has("json") && format !== "json") throw new UsageError(`Give --json or --format ${format}, not both.`);
  return format;
}

function viewOptions(flags: Flags): Parameters<typeof viewGraph>[1] {
  if (flags.has("depth") && !flags.has("focus")) throw new UsageError("--depth counts from --focus, so give both.");
  return {
    reduce: !flags.has("all-edges"),
    resources: flags.has("resources"),
    focus: flags.value("focus"),
    depth: flags.integer("depth", 0),
  };
}
