import type { DependencyGraph } from "@tfwalk/core/graph/graph";
import { viewGraph as view, type ViewOptions, type ViewResult } from "@tfwalk/core/queries/view";
import { why as explain, type WhyResult } from "@tfwalk/core/queries/why";
import { checkGraph } from "../arguments/graph";
import { checkOptions, flag, isText, number, text, type Shapes } from "../arguments/shape";

export type { ViewOptions, ViewResult, WhyResult };

const viewShapes: Shapes<ViewOptions> = { reduce: flag, resources: flag, focus: text, depth: number };

/** A smaller graph, for drawing. */
export function viewGraph(graph: DependencyGraph, options: ViewOptions = {}): ViewResult {
  checkGraph(graph);
  checkOptions("viewGraph()", options, viewShapes);
  return view(graph, options);
}

/** Explains why `from` waits for `to`. Each is a plain address or a vertex name. */
export function why(graph: DependencyGraph, from: string, to: string): WhyResult {
  checkGraph(graph);
  if (![from, to].every(isText)) throw new TypeError("Expected two addresses, as strings.");
  return explain(graph, from, to);
}
