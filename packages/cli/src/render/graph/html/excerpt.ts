import type { Range } from "@tfwalk/library/index";
import { printable } from "../../../io/line";
import type { Excerpt } from "../../../viewer/data";

const LONGEST_LEAD = 80;
const LONGEST_REST = 160;

/** The first line of a range, cut to a length that a panel can show. */
export function excerptOf(range: Range): Excerpt {
  const line = range.lineText;
  const quote = (from: number, to: number): string =>
    printable(line.slice(from, to).replaceAll("\t", "  ").replace(/•+/g, "•••"));
  const start = range.start.column - 1;
  const to = Math.min(line.length, start + LONGEST_REST);
  const end = Math.min(start + range.endOffset - range.startOffset, to);
  // One line of JSON may hold a whole module.
  if (range.filename.endsWith(".json")) return ["… ", quote(start, end), " …"];

  const before = quote(Math.max(0, start - LONGEST_LEAD), start).trimStart();
  return [
    start > LONGEST_LEAD ? `…${before}` : before,
    quote(start, end),
    quote(end, to) + (to < line.length ? "…" : ""),
  ];
}
