import type { EdgeReason, GraphListing, VertexAttributes } from "@tfwalk/library/index";
import { printable } from "../io/line";
import { labelOf } from "../render/graph/drawing";
import { place } from "../render/text/layout";
import type { Findings } from "../session/findings";
import type { EdgeData, ReasonData, VertexData, ViewerData } from "./data";
import { excerptOf } from "./excerpt";

export function collectGraph(graph: GraphListing): Pick<ViewerData, "vertices" | "edges" | "reasons"> {
  const vertices: VertexData[] = [];
  const numbers = new Map<string, number>();
  const relays = relaysOf(graph);
  const localNames = new Map(
    graph.nodes.map(({ address, localName }) => [address, localName] as const).filter(([, name]) => name),
  );
  for (const { id, ...attributes } of graph.nodes) {
    if (!relays.has(id))
      numbers.set(id, vertices.push(vertexData(id, attributes, localNames.get(attributes.address))) - 1);
  }

  // The calls of one module repeat its reasons, so each is stored once.
  const reasons: ReasonData[] = [];
  const reasonNumbers = new Map<string, number>();
  const numberOf = (reason: EdgeReason): number => {
    const key = JSON.stringify([reason.kind, reason.function, reason.note, reason.range]);
    const number = reasonNumbers.get(key) ?? reasons.push(reasonData(reason)) - 1;
    reasonNumbers.set(key, number);
    return number;
  };

  const edges = new Map<string, EdgeData>();
  for (const { from: source, to: target, ...attributes } of graph.edges) {
    const [from, to] = [source, target].map((id) => numbers.get(relays.get(id) ?? id));
    if (from === undefined || to === undefined || relays.get(source) === target) continue;
    const key = `${from} ${to}`;
    const [, , known = [], cycle = attributes.cycle] = edges.get(key) ?? [];
    const all = [...new Set([...known, ...attributes.reasons.map(numberOf)])];
    edges.set(key, cycle ? [from, to, all, cycle] : [from, to, all]);
  }
  return { vertices, edges: [...edges.values()], reasons };
}

/**
 * A variable with no validation still has a second vertex, which only hands its value on. Drawn, it would stand
 * between the variable and every user. This maps each such vertex to the variable's first.
 */
function relaysOf(graph: GraphListing): Map<string, string> {
  const relays = new Map<string, string>();
  const variables = new Map(graph.nodes.filter(({ kind }) => kind === "variable").map((node) => [node.id, node]));
  for (const { from, to } of graph.edges) {
    const source = variables.get(from);
    if (source?.bookkeeping === true && from !== to && source.address === variables.get(to)?.address)
      relays.set(from, to);
  }
  return relays;
}

/** It holds no source text: the line of a declaration may hold a variable's default. */
function vertexData(id: string, attributes: VertexAttributes, localName: string | undefined): VertexData {
  const { kind, address, module, wave, bookkeeping, range } = attributes;
  const label = labelOf(id);
  const name =
    localName === undefined
      ? label.slice(module && label.startsWith(`${module}.`) ? module.length + 1 : 0)
      : `provider.${localName}${label.slice(address.length)}`;
  return {
    label: printable(label),
    name: printable(name),
    kind,
    module: printable(kind === "module" ? address : module),
    wave,
    bookkeeping,
    place: range && printable(place(range)),
  };
}

function reasonData({ kind, function: called, note, range }: EdgeReason): ReasonData {
  return {
    kind,
    function: called && printable(called),
    note: note && printable(note),
    place: range && printable(place(range)),
    excerpt: range && excerptOf(range),
  };
}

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
