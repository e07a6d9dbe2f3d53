import type { DependencyGraph } from "@tfwalk/core/graph/graph";
import type { GraphListing, SlicedListing } from "@tfwalk/core/graph/listing";
import { publish } from "@tfwalk/core/graph/publish";
import type { FileInput } from "@tfwalk/core/state/file-input";
import { listPlanGraph, slicePlanGraph } from "@tfwalk/engine/plan-graph";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { BuildOptions } from "@tfwalk/transformers/build";
import { buildShapes, fileInput } from "../arguments/options";
import { checkOptions, flag, text, type Shapes } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export type { BuildOptions, GraphListing };

export interface GraphOptions extends BuildOptions {
  /** Drop each edge that a longer path implies. It gives what `viewGraph` would, without building the whole graph first. */
  readonly reduce?: boolean | undefined;
  /** Adds what only this state holds, as `tofu graph` does. Like that, it ignores `moved` blocks. */
  readonly state?: FileInput | undefined;
  /** Provider schemas, in place of the configuration's own `tfwalk.schema.json`. */
  readonly schemaFile?: string | undefined;
}

export interface GraphResult {
  /** After an error, as much of the graph as could be built. */
  readonly graph: DependencyGraph;
  /** Those of loading included. What would fail only a plan, such as an undeclared reference, is a warning. */
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

const graphShapes: Shapes<GraphOptions> = { ...buildShapes, reduce: flag, state: fileInput, schemaFile: text };

/** OpenTofu's dependency graph, as a graphology graph. No plugin or script is started. */
export function buildGraph(config: Config, options: GraphOptions = {}): GraphResult {
  const model = modelOf(config);
  checkOptions("buildGraph()", options, graphShapes);
  const { listing, assumedEdges, diagnostics, gaps } = cloneable(listPlanGraph(model, options));
  return { graph: publish(listing, assumedEdges), diagnostics, gaps };
}

/** The graph of `buildGraph` as plain arrays. It is quicker to make, for a program that only reads through it. */
export function listGraph(config: Config, options: GraphOptions = {}): GraphListing & Omit<GraphResult, "graph"> {
  const model = modelOf(config);
  checkOptions("listGraph()", options, graphShapes);
  const { listing, diagnostics, gaps } = cloneable(listPlanGraph(model, options));
  return { ...listing, diagnostics, gaps };
}

/** As `listGraph`, for the command line. */
export function sliceGraph(config: Config, options: GraphOptions): SlicedListing & Omit<GraphResult, "graph"> {
  const { listing, diagnostics, gaps } = slicePlanGraph(modelOf(config), options);
  return { ...listing, diagnostics, gaps };
}
