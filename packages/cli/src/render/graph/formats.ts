import type { GraphListing } from "@tfwalk/library/index";
import type { Findings } from "../findings";
import type { PageInput } from "./html/page-input";

/** Gives the text of a graph in pieces, escaped in the way of its format. */
export type GraphRenderer = (
  graph: GraphListing,
  findings: Findings,
  options: { readonly allEdges: boolean; readonly page?: PageInput | undefined },
) => Iterable<string>;

/** The values of `graph --format`. A new one is a row here and a file that exports `render`. */
export const graphFormats = new Map<string, () => Promise<{ readonly render: GraphRenderer }>>([
  ["dot", () => import("./dot")],
  ["html", () => import("./html")],
  ["json", () => import("./json")],
  ["mermaid", () => import("./mermaid")],
]);
