import type { GraphListing } from "@tfwalk/library/index";
import { printable } from "../../io/line";
import { isGuess } from "../../viewer/guess";
import { ACTION_COLORS, captionOf, CYCLE_COLOR, FUNCTION_COLOR, functionsOn, verticesOnCycles } from "../drawing";

const SHAPES = new Map([
  ["resource", "box"],
  ["data", "cylinder"],
  ["ephemeral", "box"],
  ["provider", "hexagon"],
  ["module", "folder"],
  ["variable", "note"],
]);
const ON_CYCLE = [`color="${CYCLE_COLOR}"`, `fontcolor="${CYCLE_COLOR}"`, "penwidth=3"];
const ON_CALL = [`color="${FUNCTION_COLOR}"`, `fontcolor="${FUNCTION_COLOR}"`, "penwidth=2"];

/** Graphviz refuses a quoted string of more than 16,384 bytes, and a layout with a very wide node. */
const PIECE = /.{1,2000}/gsu;
const LABEL_LINE = /.{1,120}/gsu;

export function* render(graph: GraphListing): Iterable<string> {
  const onCycles = verticesOnCycles(graph);
  yield 'digraph {\n  rankdir="RL"\n  node [fontname="sans-serif"]\n  edge [fontname="sans-serif"]\n';
  for (const node of graph.nodes) {
    const { id, kind, bookkeeping, action } = node;
    const look = [label([captionOf(node)]), `shape=${SHAPES.get(kind) ?? "ellipse"}`];
    const fill = action && ACTION_COLORS[action];
    if (fill !== undefined) look.push("style=filled", `fillcolor="${fill}"`);
    if (bookkeeping) look.push("style=dashed");
    yield `  ${name(id)} [${[...look, ...(onCycles.has(id) ? ON_CYCLE : [])].join(", ")}]\n`;
  }
  for (const edge of graph.edges) {
    const functions = functionsOn(edge);
    const emphasis = edge.cycle ? ON_CYCLE : functions.length > 0 ? ON_CALL : [];
    const look = [...(functions.length > 0 ? [label(functions)] : []), ...emphasis];
    if (isGuess(edge)) look.push("style=dashed");
    yield `  ${name(edge.from)} -> ${name(edge.to)}${look.length > 0 ? ` [${look.join(", ")}]` : ""}\n`;
  }
  yield "}\n";
}

function name(text: string): string {
  return (printable(text).match(PIECE) ?? [""]).map((piece) => `"${escape(piece)}"`).join(" + ");
}

/** In a label, Graphviz also reads HTML entities. */
function label(texts: readonly string[]): string {
  const lines = texts.flatMap((text) => printable(text).match(LABEL_LINE) ?? []);
  return `label="${lines.map((line) => escape(line).replaceAll("&", "&amp;")).join('\\n" + "')}"`;
}

function escape(text: string): string {
  return text.replace(/["\\]/g, "\\$&");
}
