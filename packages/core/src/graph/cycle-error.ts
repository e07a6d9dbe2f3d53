import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import type { GraphNode } from "../nodes/capabilities";
import type { Edge, EdgeReason } from "./graph";

const NAMED_MEMBERS = 12;
const EXPLAINED_LINKS = 60;
const QUOTED_CHARACTERS = 160;
const REMOVE_ONE = "Remove one of its dependencies:";

/** `advice` takes the place of the usual advice, and follows the loop. */
export function cycleError(
  members: readonly GraphNode[],
  loop: readonly Edge[],
  advice?: readonly string[],
): Diagnostic {
  const names = members.map(({ id }) => id);
  const unnamed = names.length - NAMED_MEMBERS;
  const summary = `Cycle: ${names.slice(0, NAMED_MEMBERS).join(", ")}${unnamed > 0 ? `, and ${unnamed} more` : ""}`;
  const unexplained = loop.length - EXPLAINED_LINKS;
  const lines = [
    `Nothing on this loop can start, since each step waits for the next${advice === undefined ? `. ${REMOVE_ONE}` : ":"}`,
    "",
    ...loop.slice(0, EXPLAINED_LINKS).flatMap(explain),
    ...(unexplained > 0 ? [`  … and ${unexplained} more edges, which the graph marks.`] : []),
    ...(advice === undefined ? [] : ["", ...advice]),
  ];
  const reasons = loop.flatMap((edge) => edge.reasons);
  return error(summary, lines.join("\n"), (reasons.find(isWritten) ?? reasons.find(({ range }) => range))?.range);
}

function isWritten({ kind }: EdgeReason): boolean {
  return kind === "reference" || kind === "depends-on" || kind === "provider-function";
}

function explain({ from, to, reasons }: Edge): string[] {
  const lines = [`  ${from} waits for ${to}`];
  // An edge goes only when all its reasons do, so a few are worth showing.
  const shown = reasons.slice(0, 3).flatMap(({ range, note }) => [range && quoteSource(range), note]);
  for (const line of new Set(shown)) if (line !== undefined) lines.push(`    ${line}`);
  if (reasons.length > 3) lines.push(`    … and ${reasons.length - 3} more reasons`);
  return lines;
}

/** One line of a JSON file can hold the whole configuration, secrets included, so there only the range is shown. */
function quoteSource(range: Range): string {
  const { lineText, start, startOffset, endOffset } = range;
  const fits = lineText.trim().length <= QUOTED_CHARACTERS && !range.filename.endsWith(".json");
  const end = start.column - 1 + Math.min(endOffset - startOffset, QUOTED_CHARACTERS);
  const quoted = fits ? lineText.trim() : lineText.slice(start.column - 1, end);
  // A masked secret has a bullet for each character, which would give away its length.
  return `${formatPlace(range)}: ${quoted.replace(/•+/g, "•••")}`;
}
