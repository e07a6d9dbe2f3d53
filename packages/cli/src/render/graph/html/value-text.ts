import { printable, type Line } from "../../../io/line";

/** The spaces that line up the values of a block, which would wrap in a narrow panel. */
const PADDING = /^( *[-+~ ] (?:"(?:\\.|[^"\\])*"|[^\s"]+)) +(?== )/;

/** A plan's lines for the panel, with no margin. Each starts with a character of its own: its sign, or a space. */
export function valueText(lines: Iterable<Line>): string {
  const rows = Array.from(lines, (line) => {
    // A plain string, such as a line of a heredoc, has no sign, whatever it starts with.
    if (typeof line === "string") return { sign: " ", text: line };
    const text = line.map((span) => (typeof span === "string" ? span : span.text)).join("");
    return { sign: /^ *([-+~]) /.exec(text)?.[1] ?? " ", text: text.replace(PADDING, "$1 ") };
  });
  const margin = rows.reduce((least, { text }) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  return rows.map(({ sign, text }) => sign + printable(text.slice(margin))).join("\n");
}
