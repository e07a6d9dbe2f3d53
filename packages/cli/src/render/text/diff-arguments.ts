import type { ArgumentDiff, DiffValue } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { count } from "./layout";
import { quote, treeOf, type ValueTree } from "./value-tree";

export interface DiffView {
  readonly full: boolean;
  readonly showSensitive: boolean;
}

const LONGEST_VALUE = 160;
const SHOWN_LINES = 12;
const MARGIN = "    ";

/** One difference: `path: before -> after`, or the lines that differ in a longer text. */
export function argumentLines({ path, before, after, certain }: ArgumentDiff, view: DiffView): Line[] {
  const label = path === "" ? "value" : path;
  const [old, fresh] = [before, after].map((side) => side && inline(side, view));
  if (old === undefined || fresh === undefined) {
    return [
      [MARGIN, old === undefined ? styled("green", "+") : styled("red", "-"), ` ${label} = ${old ?? fresh ?? "null"}`],
    ];
  }
  const start = [MARGIN, styled("yellow", "~"), ` ${label}`];
  const [earlier, later] = [before, after].map((side) => side && textOf(side, view));
  if (earlier !== undefined && later !== undefined && earlier !== later && (earlier + later).includes("\n")) {
    return [[...start, ":"], ...editedText(earlier, later, view)];
  }
  if (old !== fresh) return [[...start, `: ${old} -> ${fresh}`, certain ? "" : styled("dim", "  (may be the same)")]];
  if (earlier !== undefined && later !== undefined && earlier !== later)
    return [[...start, `: ${aroundEdit(earlier, later)} -> ${aroundEdit(later, earlier)}`]];
  return [[...start, `: ${fresh}`, styled("dim", `  (${whatDiffers(before, after, certain)})`)]];
}

/** For two values that print alike. */
function whatDiffers(before: DiffValue | undefined, after: DiffValue | undefined, certain: boolean): string {
  const [old, fresh] = [before, after].map((side) =>
    side?.unknown === true || side?.sensitive === true ? undefined : [side?.type].flat()[0],
  );
  const how = certain ? "changes" : "may change";
  return typeof old === "string" && typeof fresh === "string" && old !== fresh ? `${how} from ${old} to ${fresh}` : how;
}

/** Undefined unless it is text that may be shown, with an expression in place of each unknown part. */
function textOf(value: DiffValue, { showSensitive }: DiffView): string | undefined {
  const tree = treeOf(value, showSensitive);
  if (tree.kind === "string") return tree.text;
  return value.expression?.startsWith('"') === true ? value.expression.slice(1, -1) : undefined;
}

function inline(value: DiffValue, { full, showSensitive }: DiffView): string {
  const expressions = new Map(value.unknownParts?.map(({ path, origin }) => [path.join("\0"), origin.subject]));
  const write = (tree: ValueTree, path: readonly string[]): string => {
    switch (tree.kind) {
      case "string":
        return quote(tree.text);
      case "list":
        return `[${tree.items.map((item, index) => write(item, [...path, String(index)])).join(", ")}]`;
      case "object": {
        const set = [...tree.entries].filter(([, part]) => part.kind !== "literal" || part.text !== "null");
        const members = set.map(
          ([key, part]) => `${/^[\w-]+$/.test(key) ? key : quote(key)} = ${write(part, [...path, key])}`,
        );
        return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
      }
      case "unknown":
        return (
          value.expression ??
          expressions.get(path.join("\0")) ??
          value.unknownFrom?.subject ??
          tree.text
        ).replaceAll("\n", "\\n");
      default:
        return tree.text;
    }
  };
  const text = write(treeOf(value, showSensitive), []);
  return full || text.length <= LONGEST_VALUE ? text : `${text.slice(0, LONGEST_VALUE)}…`;
}

/** For two long strings that start alike. */
function aroundEdit(text: string, other: string): string {
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const start = Math.max(same - 20, 0);
  return quote(`…${text.slice(start, start + LONGEST_VALUE / 2)}…`);
}

/** The lines that only one side has, or else all of those between the common start and end. It takes linear time. */
function editedText(before: string, after: string, { full }: DiffView): Line[] {
  const [old, fresh] = [before.split("\n"), after.split("\n")];
  let [head, tail] = [0, 0];
  const shorter = Math.min(old.length, fresh.length);
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)];
  const [gone, come] = [without(removed, added), without(added, removed)];
  const isReordered = gone.length + come.length === 0;
  const signed = (lines: readonly string[], sign: "-" | "+"): Line[] => {
    const shown = full || lines.length <= SHOWN_LINES + 1 ? lines : lines.slice(0, SHOWN_LINES);
    const more =
      shown.length < lines.length
        ? [`${MARGIN}${MARGIN}  … and ${count(lines.length - shown.length, "more line")}`]
        : [];
    return [
      ...shown.map((line): Line => [
        MARGIN + MARGIN,
        styled(sign === "-" ? "red" : "green", `${sign} ${line.replaceAll("\t", "  ")}`),
      ]),
      ...more,
    ];
  };
  return [...signed(isReordered ? removed : gone, "-"), ...signed(isReordered ? added : come, "+")];
}

function without(lines: readonly string[], others: readonly string[]): string[] {
  const spare = new Map<string, number>();
  for (const line of others) spare.set(line, (spare.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const left = spare.get(line) ?? 0;
    spare.set(line, left - 1);
    return left <= 0;
  });
}
