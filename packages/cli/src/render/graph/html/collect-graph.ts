import type { EdgeReason, GraphListing, VertexAttributes } from "@tfwalk/library/index";
import { printable } from "../../../io/line";
import type { EdgeData, ReasonData, VertexData, ViewerData } from "../../../viewer/data";
import { labelOf } from "../../drawing";
import { place } from "../../text/layout";
import { excerptOf } from "./excerpt";

export function collectGraph(graph: GraphListing): Pick<ViewerData, "vertices" | "edges" | "reasons"> {
  const relays = relaysOf(graph);
  const nodes = graph.nodes.filter(({ id }) => !relays.has(id));
  const numbers = new Map(nodes.map(({ id }, number) => [id, number]));
  const localNames = new Map(nodes.flatMap(({ address, localName }) => (localName ? [[address, localName]] : [])));
  const vertices = nodes.map((node) => vertexData(node.id, node, localNames.get(node.address)));

  const { reasons, numberOf } = reasonTable();
  const edges = new Map<string, EdgeData>();
  for (const edge of graph.edges) {
    const [from, to] = [edge.from, edge.to].map((id) => numbers.get(relays.get(id) ?? id));
    if (from === undefined || to === undefined || relays.get(edge.from) === edge.to) continue;
    const key = `${from} ${to}`;
    const [, , known = [], cycle = edge.cycle] = edges.get(key) ?? [];
    const all = [...new Set([...known, ...edge.reasons.map(numberOf)])];
    edges.set(key, cycle ? [from, to, all, cycle] : [from, to, all]);
  }
  return { vertices, edges: [...edges.values()], reasons };
}

/** The calls of one module repeat its reasons, so each is stored once. */
function reasonTable(): { reasons: ReasonData[]; numberOf: (reason: EdgeReason) => number } {
  const reasons: ReasonData[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (reason: EdgeReason): number => {
    const key = JSON.stringify([reason.kind, reason.function, reason.note, reason.range]);
    const number = numbers.get(key) ?? reasons.push(reasonData(reason)) - 1;
    numbers.set(key, number);
    return number;
  };
  return { reasons, numberOf };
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
