import type { Range } from "@tfwalk/library/index";
import { printable, styled, type Line, type Style } from "../../io/line";

const LONGEST_LINE = 160;
const LONGEST_LEAD = 60;

/** The first line of a range, with a marker under it. */
export function sourceLines(range: Range, margin: string, marker: Style): Line[] {
  const { line, column } = range.start;
  const text = range.lineText;
  const start = Math.min(column - 1, text.length);
  const end = Math.min(start + range.endOffset - range.startOffset, text.length);

  const from = text.length > LONGEST_LINE ? Math.max(0, start - LONGEST_LEAD) : 0;
  const to = Math.min(from + LONGEST_LINE, text.length);
  const before = (from > 0 ? "…" : "") + display(text.slice(from, start));
  const marked = display(text.slice(start, Math.min(end, to)));
  const after = display(text.slice(end, to)) + (to < text.length ? "…" : "");

  const blank = " ".repeat(String(line).length);
  return [
    [margin, styled("dim", `${line} | `), before, marked, after],
    [margin, styled("dim", `${blank} | `), " ".repeat(width(before)), styled(marker, "^".repeat(width(marked) || 1))],
  ];
}

function display(text: string): string {
  return printable(text.replaceAll("\t", "  ").replace(/•+/g, "•••"));
}

/** The columns that a terminal gives to `text`: none for an accent, and two for an ideograph or an emoji. */
function width(text: string): number {
  const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;
  return text
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .replace(wide, "..")
    .replace(/./gsu, ".").length;
}
