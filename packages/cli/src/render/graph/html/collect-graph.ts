import type { EdgeReason, GraphListing, Range } from "@tfwalk/library/index";
import { printable } from "../../../io/line";
import type { EdgeRow, ReasonRow, SourceLine, VertexRow, ViewerData } from "../../../viewer/data";
import { packTable } from "../../../viewer/table";
import { labelOf } from "../../drawing";
import { excerptOf, NO_EXCERPT } from "./excerpt";
import type { ListedVertex, PageInput } from "./page-input";
import { valueText } from "./value-text";

export function collectGraph(
  graph: GraphListing,
  input: PageInput,
): Pick<ViewerData, "vertices" | "edges" | "reasons"> {
  const relays = relaysOf(graph);
  const nodes = graph.nodes.filter(({ id }) => !relays.has(id)).sort((a, b) => a.wave - b.wave);
  const numbers = new Map(nodes.map(({ id }, number) => [id, number]));
  const localNames = new Map(nodes.flatMap(({ address, localName }) => (localName ? [[address, localName]] : [])));
  const vertices = nodes.map((node) => vertexRow(node, localNames.get(node.address), input));

  const joined = new Map<number, { from: number; to: number; reasons: EdgeReason[]; isOnLoop: boolean }>();
  for (const edge of graph.edges) {
    const [from, to] = [edge.from, edge.to].map((id) => numbers.get(relays.get(id) ?? id));
    if (from === undefined || to === undefined || relays.get(edge.from) === edge.to) continue;
    const key = from * nodes.length + to;
    const known = joined.get(key);
    const isOnLoop = edge.cycle === true || known?.isOnLoop === true;
    joined.set(key, { from, to, reasons: [...(known?.reasons ?? []), ...edge.reasons], isOnLoop });
  }

  const { reasons, numberOf } = reasonTable();
  const edges = [...joined.values()].flatMap(({ from, to, reasons, isOnLoop }) => {
    // Only the members of a cycle can need each other and share a wave.
    const cycle = isOnLoop ? "loop" : nodes[from]?.wave === nodes[to]?.wave ? "overlap" : "";
    const places = reasons.length === 0 ? [-1] : [...new Set(reasons.map(numberOf))];
    return places.map((reason): EdgeRow => ({ from, to, reason, cycle }));
  });
  return { vertices: packTable(vertices), edges: packTable(edges), reasons: packTable(reasons) };
}

/** The calls of one module repeat its reasons, so each is stored once. */
function reasonTable(): { reasons: ReasonRow[]; numberOf: (reason: EdgeReason) => number } {
  const reasons: ReasonRow[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (reason: EdgeReason): number => {
    const { kind, function: called, note, range } = reason;
    const key = [kind, called, note, range?.filename, range?.startOffset, range?.endOffset].join("\0");
    const number = numbers.get(key) ?? reasons.push(reasonRow(reason)) - 1;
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
function vertexRow(node: ListedVertex, localName: string | undefined, { changes, waves }: PageInput): VertexRow {
  const { id, kind, address, module, wave, bookkeeping, range } = node;
  const change = changes?.get(id);
  // In a change, the plain name of a resource is that of its instance.
  const label = bookkeeping && kind !== "variable" ? id : labelOf(id);
  return {
    label: printable(label),
    alias: localName === undefined ? "" : printable(`provider.${localName}${label.slice(address.length)}`),
    kind: kind === "variable" && label.endsWith(" (validation)") ? "validation" : kind,
    module: printable(kind === "module" ? address : module),
    wave: waves === undefined ? wave : (waves.get(id) ?? 0),
    bookkeeping: bookkeeping ? 1 : 0,
    action: change?.action ?? "",
    remarks: change?.remarks.map(printable).join("\n") ?? "",
    values: change === undefined ? "" : valueText(change.values),
    ...sourceLine(range),
  };
}

function reasonRow({ kind, function: called = "", note = "", range }: EdgeReason): ReasonRow {
  const excerpt = range === undefined ? NO_EXCERPT : excerptOf(range);
  return { kind, function: printable(called), note: printable(note), ...sourceLine(range), ...excerpt };
}

function sourceLine(range: Range | undefined): SourceLine {
  return range === undefined ? { file: "", line: 0 } : { file: printable(range.filename), line: range.start.line };
}
