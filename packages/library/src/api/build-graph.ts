import type { Config as Model } from "@tfwalk/core/config/model";
import type { BuiltGraph } from "@tfwalk/core/graph/built";
import type { DependencyGraph } from "@tfwalk/core/graph/graph";
import { listVertices, type GraphListing } from "@tfwalk/core/graph/listing";
import { publish } from "@tfwalk/core/graph/publish";
import { hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { build, type BuildOptions } from "@tfwalk/transformers/build";
import { buildShapes } from "../arguments/options";
import { checkOptions, flag, type Shapes } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export type { BuildOptions, GraphListing };

export interface GraphOptions extends BuildOptions {
  /** Drop each edge that a longer path implies. It gives what `viewGraph` would, without building the whole graph first. */
  readonly reduce?: boolean | undefined;
}

export interface GraphResult {
  /** After an error, as much of the graph as could be built. */
  readonly graph: DependencyGraph;
  /** Those of loading included. What would fail only a plan, such as an undeclared reference, is a warning. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

const graphShapes: Shapes<GraphOptions> = { ...buildShapes, reduce: flag };

/** OpenTofu's dependency graph, as a graphology graph. No plugin or script is started. */
export function buildGraph(config: Config, options: GraphOptions = {}): GraphResult {
  const model = modelOf(config);
  checkOptions("buildGraph()", options, graphShapes);
  const built = build(model, options);
  const { graph, diagnostics } = publish(built, options.reduce === true);
  return { graph, ...findingsOf(model, built, diagnostics) };
}

/** The graph of `buildGraph` as plain arrays. It is quicker to make, for a program that only reads through it. */
export function listGraph(config: Config, options: GraphOptions = {}): GraphListing & Omit<GraphResult, "graph"> {
  const model = modelOf(config);
  checkOptions("listGraph()", options, graphShapes);
  const built = build(model, options);
  const { nodes, edges, diagnostics } = listVertices(built.graph.vertices, options.reduce === true);
  return { nodes, edges, ...findingsOf(model, built, diagnostics) };
}

function findingsOf(model: Model, built: BuiltGraph, cycles: readonly Diagnostic[]): Omit<GraphResult, "graph"> {
  // What failed to load is missing from the graph, so anything said about the graph would mostly be an echo.
  const ofGraph = hasErrors(model.diagnostics) ? [] : [...built.diagnostics, ...cycles, ...planWarnings(built)];
  return { diagnostics: [...model.diagnostics, ...ofGraph], gaps: [...model.gaps, ...built.gaps] };
}

function planWarnings({ faults, doubts }: BuiltGraph): Diagnostic[] {
  return distinct([...new Set([...faults.values()].flat()), ...doubts]).map((fault) => ({
    ...fault,
    severity: "warning",
  }));
}
