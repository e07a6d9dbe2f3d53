import {
  buildGraph,
  listGraph,
  viewGraph,
  type GraphListing,
  type GraphResult,
  type ViewOptions,
} from "@tfwalk/library/index";
import type { Flags } from "../arguments/flags";
import { UsageError } from "../arguments/usage-error";
import type { Command } from "../command";
import { graphFormats } from "../render/graph/formats";
import { exitStatus, gather, printDiagnostics, spoilsGraph, type Findings } from "../session/findings";
import { buildOptions, loadConfig } from "../session/load";

export const run: Command = async (invocation) => {
  const { flags, stdout, timings } = invocation;
  const format = chooseFormat(flags);
  const [options, selection] = [buildOptions(flags), selectionOf(flags)];
  const allEdges = flags.has("all-edges");
  // The viewer lists every edge, and decides for itself which to draw.
  const reduce = !allEdges && format !== "html";
  const config = await loadConfig(invocation);

  const { built, viewed } = selection
    ? selectFrom(buildGraph(config, options), { ...selection, reduce })
    : whole(listGraph(config, { ...options, reduce }));
  timings.lap("graph");

  // After a broken configuration, "no such vertex" would only mislead.
  const isWhole = !built.diagnostics.some(spoilsGraph);
  const findings = gather(flags, built, isWhole ? viewed : {});
  if (format === "json" || (isWhole && exitStatus(viewed) === 0)) {
    const renderer = await graphFormats.get(format)?.();
    await stdout.write(renderer?.render(viewed, findings, { allEdges }) ?? []);
  }
  if (format !== "json") await printDiagnostics(invocation, findings);
  return exitStatus(findings);
};

interface Drawing {
  readonly built: Findings;
  /** Its diagnostics are those of the selection alone. */
  readonly viewed: GraphListing & Pick<Findings, "diagnostics">;
}

function whole(built: GraphListing & Findings): Drawing {
  return { built, viewed: { nodes: built.nodes, edges: built.edges, diagnostics: [] } };
}

function selectFrom(built: GraphResult, selection: ViewOptions): Drawing {
  const { graph, diagnostics } = viewGraph(built.graph, selection);
  const nodes = graph.mapNodes((id, attributes) => ({ id, ...attributes }));
  const edges = graph.mapEdges((_key, attributes, from, to) => ({ from, to, ...attributes }));
  return { built, viewed: { nodes, edges, diagnostics } };
}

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
