import type { Range } from "@tfwalk/library/index";
import { printable } from "../../../io/line";
import type { Excerpt } from "../../../viewer/data";

const LONGEST_LEAD = 80;
const LONGEST_REST = 160;

export const NO_EXCERPT: Excerpt = { text: "", start: 0, length: 0 };

/** The first line of a range, cut to a length that a panel can show. */
export function excerptOf(range: Range): Excerpt {
  const line = range.lineText;
  const quote = (from: number, to: number): string =>
    printable(line.slice(from, to).replaceAll("\t", "  ").replace(/•+/g, "•••"));
  const start = range.start.column - 1;
  // The references on a line that is quoted whole share one copy of it in the page.
  const isShort = line.length <= LONGEST_LEAD + LONGEST_REST;
  const from = isShort ? 0 : Math.max(0, start - LONGEST_LEAD);
  const to = isShort ? line.length : Math.min(line.length, start + LONGEST_REST);
  const end = Math.min(start + range.endOffset - range.startOffset, to);
  // One line of JSON may hold a whole module.
  if (range.filename.endsWith(".json")) return joined("… ", quote(start, end), " …");

  const before = (from > 0 ? "…" : "") + quote(from, start).trimStart();
  return joined(before, quote(start, end), quote(end, to) + (to < line.length ? "…" : ""));
}

function joined(before: string, marked: string, after: string): Excerpt {
  return { text: before + marked + after, start: before.length, length: marked.length };
}
