import { buildGraph } from "../api/build-graph";
import { load } from "../api/load";

export const BUILT_IN = 'provider["terraform.io/builtin/terraform"]';
export const REQUIRES_BUILT_IN = `terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
`;

/** Builds the graph of some files, or of one text as main.tf. */
export async function graphOf(source, options = {}, loading = {}) {
  const files = typeof source === "string" ? { "main.tf": source } : source;
  return buildGraph(await load({ files, env: {}, ...loading }), options);
}

export const edgeLines = (graph) => graph.mapEdges((_key, _attributes, from, to) => `${from} -> ${to}`).sort();

/** One line for each diagnostic: its severity, summary and place. */
export const briefly = (diagnostics) =>
  diagnostics.map(({ severity, summary, range }) => `${severity}: ${summary}${range ? ` @${range.start.line}` : ""}`);

/** All that a vertex waits for, however indirectly. */
export function dependenciesOf(graph, id) {
  const reached = new Set(graph.outNeighbors(id));
  for (const vertex of reached) for (const next of graph.outNeighbors(vertex)) reached.add(next);
  return reached;
}

export const block = (header, ...lines) => `${header} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
export const locals = (...lines) => block("locals", ...lines);
export const output = (name, value) => block(`output "${name}"`, `value = ${value}`);
export const resource = (name, ...lines) => block(`resource "terraform_data" "${name}"`, ...lines);
export const call = (name, source, ...lines) => block(`module "${name}"`, `source = "${source}"`, ...lines);
