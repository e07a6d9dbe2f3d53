import type { GraphListing } from "@tfwalk/library/index";
import { printable } from "../../../io/line";
import type { ViewerData } from "../../../viewer/data";
import type { Findings } from "../../findings";
import { place } from "../../text/layout";

/** The details stay out: they may quote a value, or a module's address with its credentials. */
export function collectFindings(
  graph: GraphListing,
  { diagnostics, gaps }: Findings,
): Pick<ViewerData, "notices" | "opaqueModules"> {
  const warnings = diagnostics.filter(({ severity }) => severity === "warning");
  const lines = [
    ...warnings.map(({ summary, range }) => (range === undefined ? summary : `${summary} (${place(range)})`)),
    ...gaps.map(({ kind, subject }) => `Not known in full: ${subject} (${kind})`),
  ];
  // A gap stands for one module block, which may be at many addresses.
  const blocks = new Set(gaps.flatMap(({ kind, range }) => (kind === "opaque-module" && range) || []));
  const opaqueModules = graph.nodes.flatMap(({ kind, address, range }) =>
    kind === "module" && range && blocks.has(range) ? printable(address) : [],
  );
  return { notices: [...new Set(lines)].map(printable), opaqueModules };
}
