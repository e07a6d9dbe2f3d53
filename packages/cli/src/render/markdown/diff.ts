import { printable, type Line } from "../../io/line";
import { exitStatus, type Findings } from "../findings";
import { diagnosticLines } from "../text/diagnostic";
import { diffLines, failureOf, summaryOf, type TitledDiff } from "../text/diff";
import type { DiffView } from "../text/diff-arguments";
import { gapLines } from "../text/gaps";
import { count } from "../text/layout";

/** GitHub refuses a comment of more than 65,536 characters. This counts bytes, and leaves room for a bot's own text. */
const MOST_BYTES = 60_000;
const LONGEST_LINE = 400;
/** A section of up to this many lines starts unfolded, and so does any that destroys something. */
const UNFOLDED_LINES = 30;
/** What a section takes besides its title and lines. */
const FRAME_BYTES = 160;

interface Section {
  readonly title: string;
  readonly lines: readonly string[];
  readonly destroys: boolean;
}

/** A comment for a pull request. All that comes from the configuration is in a code block or escaped as HTML. */
export function diffComment(diffs: readonly TitledDiff[], own: Findings, view: DiffView): string {
  const sections = diffs
    .map((each) => sectionOf(each, view))
    .sort((left, right) => Number(right.destroys) - Number(left.destroys));
  const notes = [...gapLines(own.gaps, view.full), ...diagnosticLines(own.diagnostics, view.full)].map(plainText);
  if (notes.length > 0) sections.unshift({ title: "Notes on the repository", lines: notes, destroys: false });
  const parts = ["### tfwalk diff\n"];
  if (sections.length === 0) parts.push("No changes: the edit reaches no root module.\n");

  // Each section gets an equal share, and what a short one leaves goes to the others.
  let room = MOST_BYTES;
  const fitting = sections.filter(({ title }) => (room -= Buffer.byteLength(title) + FRAME_BYTES) > MOST_BYTES / 4);
  room = MOST_BYTES - fitting.reduce((sum, { title }) => sum + Buffer.byteLength(title) + FRAME_BYTES, 0);
  const blocks = new Map<Section, string>();
  for (const [index, section] of fitting.toSorted((left, right) => left.lines.length - right.lines.length).entries()) {
    const block = codeBlock(section.lines, room / (fitting.length - index));
    blocks.set(section, block);
    room -= Math.max(Buffer.byteLength(block) - FRAME_BYTES / 2, 0);
  }
  for (const section of fitting) {
    const isOpen = section.destroys || (section.lines.length <= UNFOLDED_LINES && fitting.length <= 5);
    parts.push(
      `<details${isOpen ? " open" : ""}><summary>${section.title}</summary>\n\n${blocks.get(section) ?? ""}\n</details>\n`,
    );
  }
  if (fitting.length < sections.length)
    parts.push(`… and ${count(sections.length - fitting.length, "more deployment")}, for which there is no room.\n`);
  return parts.join("\n");
}

function sectionOf({ title, folder, result }: TitledDiff, view: DiffView): Section {
  const lines = [...diagnosticLines(result.diagnostics, view.full), ...diffLines(result, view, folder)].map(plainText);
  const summary = exitStatus(result) === 0 ? summaryOf(result) : failureOf(result);
  const destroys =
    result.modules.some(({ change }) => change === "removed") ||
    [...result.resources, ...result.deferred].some(
      ({ mode, change, action }) => mode === "managed" && (change === "removed" || action === "replace"),
    );
  return {
    title: `<code>${escaped(title.slice(0, LONGEST_LINE))}</code> ${escaped(summary.slice(0, LONGEST_LINE))}`,
    lines,
    destroys,
  };
}

/** GitHub colours a line by its first character, so the sign goes there. */
function plainText(line: Line): string {
  const text = printable(
    typeof line === "string" ? line : line.map((span) => (typeof span === "string" ? span : span.text)).join(""),
  );
  const signed = text.replace(
    /^( *)([-+~]) /,
    (_, margin: string, sign: string) => `${sign === "~" ? "!" : sign}${margin} `,
  );
  return signed.length > LONGEST_LINE ? `${signed.slice(0, LONGEST_LINE)}…` : signed;
}

/** The fence is longer than any run of backticks inside, so nothing there can close it. */
function codeBlock(lines: readonly string[], bytes: number): string {
  const longest = lines.reduce(
    (most, line) => Math.max(most, ...Array.from(line.matchAll(/`+/g), ([run]) => run.length)),
    2,
  );
  const fence = "`".repeat(longest + 1);
  let room = bytes - 2 * (fence.length - 3);
  const kept = lines.filter((line) => (room -= Buffer.byteLength(line) + 1) >= 0);
  const more = kept.length < lines.length ? [`… and ${count(lines.length - kept.length, "more line")}`] : [];
  return kept.length === 0 ? `${more.join()}\n` : `${fence}diff\n${[...kept, ...more].join("\n")}\n${fence}\n`;
}

function escaped(text: string): string {
  return printable(text).replace(/[&<>"'`@#*_~[\]\\$|]/g, (character) => `&#${character.charCodeAt(0)};`);
}
