import type { GraphListing } from "@tfwalk/library/index";
import { printable } from "../../io/line";
import { isGuess } from "../../viewer/guess";
import { ACTION_COLORS, captionOf, CYCLE_COLOR, FUNCTION_COLOR, functionsOn, verticesOnCycles } from "../drawing";

const BRACKETS = new Map([
  ["resource", ["[", "]"]],
  ["data", ["[(", ")]"]],
  ["ephemeral", ["[", "]"]],
  ["provider", ["{{", "}}"]],
  ["module", ["[[", "]]"]],
]);

export function* render(graph: GraphListing): Iterable<string> {
  const onCycles = verticesOnCycles(graph);
  // Names are only ever labels, since an identifier cannot be escaped.
  const identifiers = new Map(graph.nodes.map(({ id }, index) => [id, `n${index}`]));
  const identify = (id: string): string => identifiers.get(id) ?? "";

  yield "flowchart RL\n";
  for (const node of graph.nodes) {
    const { id, kind, action } = node;
    const [open = "(", close = ")"] = BRACKETS.get(kind) ?? [];
    yield `  ${identify(id)}${open}${label(captionOf(node))}${close}${onCycles.has(id) ? ":::cycle" : ""}\n`;
    const fill = action && ACTION_COLORS[action];
    if (fill !== undefined) yield `  style ${identify(id)} fill:${fill},color:#000\n`;
  }

  const calls: number[] = [];
  const cycles: number[] = [];
  let index = 0;
  for (const edge of graph.edges) {
    const functions = functionsOn(edge);
    const emphasised = edge.cycle ? cycles : functions.length > 0 ? calls : undefined;
    emphasised?.push(index);
    const text = functions.length > 0 ? `|${label(functions.join(", "))}|` : "";
    const arrow = emphasised !== undefined ? "==>" : isGuess(edge) ? "-.->" : "-->";
    yield `  ${identify(edge.from)} ${arrow}${text} ${identify(edge.to)}\n`;
    index++;
  }

  if (calls.length > 0) yield `  linkStyle ${calls.join(",")} stroke:${FUNCTION_COLOR},stroke-width:2px\n`;
  if (cycles.length > 0) {
    yield `  linkStyle ${cycles.join(",")} stroke:${CYCLE_COLOR},stroke-width:3px\n`;
    yield `  classDef cycle stroke:${CYCLE_COLOR},stroke-width:3px\n`;
  }
}

/** Mermaid reads HTML, Markdown, icons and mathematics in a label, so all but the plainest characters become entities. */
function label(text: string): string {
  const unsafe = /[^\p{L}\p{N} .,/()[\]_:-]|(?<!:):(?!:)|_(?![\p{L}\p{N}])|(?<![\p{L}\p{N}])_/gu;
  return `"${printable(text).replace(unsafe, (character) => `#${character.codePointAt(0) ?? 0};`)}"`;
}
