import { buildGraph, viewGraph, type ViewOptions } from "@tfwalk/library/index";
import type { Flags } from "../arguments/flags";
import { UsageError } from "../arguments/usage-error";
import type { Command } from "../command";
import { graphFormats } from "../render/graph/formats";
import { exitStatus, gather, printDiagnostics, spoilsGraph } from "../session/findings";
import { buildOptions, loadConfig } from "../session/load";

export const run: Command = async (invocation) => {
  const { flags, stdout, timings } = invocation;
  const format = chooseFormat(flags);
  const [options, selection] = [buildOptions(flags), selectionOf(flags)];
  const allEdges = flags.has("all-edges");
  // The viewer lists every edge, and decides for itself which to draw.
  const reduce = !allEdges && format !== "html";
  const config = await loadConfig(invocation);

  // Reducing while building saves a second graph, but a selection needs every edge to choose from.
  const built = buildGraph(config, { ...options, reduce: reduce && selection === undefined });
  const viewed = selection ? viewGraph(built.graph, { ...selection, reduce }) : { graph: built.graph, diagnostics: [] };
  timings.lap("graph");

  // After a broken configuration, "no such vertex" would only mislead.
  const isWhole = !built.diagnostics.some(spoilsGraph);
  const findings = gather(flags, built, isWhole ? viewed : {});
  if (format === "json" || (isWhole && exitStatus(viewed) === 0)) {
    const renderer = await graphFormats.get(format)?.();
    await stdout.write(renderer?.render(viewed.graph, findings, { allEdges }) ?? []);
  }
  if (format !== "json") await printDiagnostics(invocation, findings);
  return exitStatus(findings);
};

function chooseFormat(flags: Flags): string {
  const format = flags.value("format") ?? (flags.has("json") ? "json" : "dot");
  if (flags.has("json") && format !== "json") throw new UsageError(`Give --json or --format ${format}, not both.`);
  return format;
}

function selectionOf(flags: Flags): ViewOptions | undefined {
  if (flags.has("depth") && !flags.has("focus")) throw new UsageError("--depth counts from --focus, so give both.");
  if (!flags.has("resources") && !flags.has("focus")) return undefined;
  return { resources: flags.has("resources"), focus: flags.value("focus"), depth: flags.integer("depth", 0) };
}
