import { viewGraph, type ApplyGraphResult, type Diagnostic, type ViewOptions } from "@tfwalk/library/index";
import { sliceGraph, wholeListing, type SlicedListing } from "@tfwalk/library/own-process";
import type { Flags } from "../arguments/flags";
import { chooseFormat } from "../arguments/format";
import { UsageError } from "../arguments/usage-error";
import type { Command, Invocation } from "../command";
import { exitStatus, type Findings } from "../render/findings";
import { graphFormats } from "../render/graph/formats";
import type { PageInput } from "../render/graph/html/page-input";
import { gather, printDiagnostics, spoilsGraph } from "../session/findings";
import { chosenGraph, graphType, planGraphOptions } from "../session/graph";
import { loadConfig } from "../session/load";

/** Mermaid refuses to draw more edges than this, unless its host is set up otherwise. */
const MERMAID_EDGES = 500;

export const run: Command = async (invocation) => {
  const { flags, stdout, timings } = invocation;
  const format = chooseFormat(flags, [...graphFormats.keys()]);
  const allEdges = flags.has("all-edges");
  // The viewer lists every edge, and decides for itself which to draw.
  const { built, viewed } = await draw(invocation, !allEdges && format !== "html");
  timings.lap("graph");

  // After a broken configuration, "no such vertex" would only mislead.
  const isWhole = !built.diagnostics.some(spoilsGraph);
  const tooLarge = format === "mermaid" && viewed.edges.length > MERMAID_EDGES ? [tooLargeForMermaid(viewed)] : [];
  const findings = gather(flags, built, isWhole ? { diagnostics: [...viewed.diagnostics, ...tooLarge] } : {});
  // JSON holds the findings itself, and needs no whole listing.
  if (format === "json") {
    const { render } = await import("../render/graph/json");
    await stdout.write(render(viewed, findings, { allEdges }));
    return exitStatus(findings);
  }
  if (isWhole && exitStatus(viewed) === 0) {
    const renderer = await graphFormats.get(format)?.();
    const page = format === "html" ? await pageInput(invocation, built) : undefined;
    await stdout.write(renderer?.render(wholeListing(viewed), findings, { allEdges, page }) ?? []);
  }
  await printDiagnostics(invocation, findings);
  return exitStatus(findings);
};

interface Drawing {
  readonly built: Findings | ApplyGraphResult;
  /** Its diagnostics are those of the selection alone. */
  readonly viewed: SlicedListing & Pick<Findings, "diagnostics">;
}

async function draw(invocation: Invocation, reduce: boolean): Promise<Drawing> {
  const selection = selectionOf(invocation.flags);
  const isApply = graphType(invocation.flags) === "apply";
  if (selection === undefined && !isApply) {
    const options = await planGraphOptions(invocation);
    const built = sliceGraph(await loadConfig(invocation), { ...options, reduce });
    return { built, viewed: { nodes: built.nodes, edges: built.edges, diagnostics: [] } };
  }
  // A depth counts the edges of the whole graph.
  const built = await chosenGraph(invocation, isApply && reduce && selection?.depth === undefined);
  const { graph, diagnostics } = selection
    ? viewGraph(built.graph, { ...selection, reduce })
    : { ...built, diagnostics: [] };
  const nodes = graph.mapNodes((id, attributes) => ({ id, ...attributes }));
  const edges = graph.mapEdges((_key, attributes, from, to) => ({ from, to, ...attributes }));
  return { built, viewed: { nodes, edges, diagnostics } };
}

async function pageInput({ directory, flags }: Invocation, built: Drawing["built"]): Promise<PageInput> {
  if (!("applyOrder" in built)) return { directory, subject: "configuration" };
  const { applyInput } = await import("../render/graph/html/apply-input");
  return applyInput(directory, built, flags.has("show-values"));
}

function selectionOf(flags: Flags): ViewOptions | undefined {
  if (flags.has("depth") && !flags.has("focus")) throw new UsageError("--depth counts from --focus, so give both.");
  if (!flags.has("resources") && !flags.has("focus")) return undefined;
  return { resources: flags.has("resources"), focus: flags.value("focus"), depth: flags.integer("depth", 0) };
}

function tooLargeForMermaid({ edges }: SlicedListing): Diagnostic {
  return {
    severity: "warning",
    code: "drawing-too-large",
    summary: "Drawing too large for Mermaid",
    detail: `It has ${edges.length} edges, and Mermaid draws at most ${MERMAID_EDGES} by default. Narrow it with --resources or --focus.`,
  };
}
