import type { Range } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

export function place(range: Range): string {
  return `${range.filename}:${range.start.line}`;
}

/** The first few of `names`, and how many more there are. */
export function abridged(names: readonly string[], shown: number): string {
  if (names.length <= shown + 1) return names.join(", ");
  return `${names.slice(0, shown).join(", ")} and ${names.length - shown} more`;
}

/** Prose that may span lines, with a margin. */
export function indented(text: string, margin: string): string[] {
  if (text.trim() === "") return [];
  const lines = text.trimEnd().split(/\r?\n/);
  return lines.map((line) => (margin + line.replaceAll("\t", "  ")).trimEnd());
}

export function heading(title: string, remark?: string): Line {
  return [styled("bold", `${title}:`), remark === undefined ? "" : ` ${remark}`];
}

/** The sections that hold anything, with an empty line between them. */
export function* sections(parts: Iterable<Iterable<Line>>): Iterable<Line> {
  let isFirstPart = true;
  for (const part of parts) {
    let isFirstLine = true;
    for (const line of part) {
      if (isFirstLine && !isFirstPart) yield "";
      isFirstLine = isFirstPart = false;
      yield line;
    }
  }
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}

/** How many items give each word: `3 pass, 1 fail`. */
export function tally<Item>(items: Iterable<Item>, wordOf: (item: Item) => string): string {
  return [...groupBy(items, wordOf)].map(([word, group]) => `${group.length} ${word}`).join(", ");
}

/** The length of the longest text, for lining up a column. One very long text does not push out all the others. */
export function columnWidth(texts: readonly string[]): number {
  return texts.reduce((width, { length }) => (length > 60 ? width : Math.max(width, length)), 0);
}
