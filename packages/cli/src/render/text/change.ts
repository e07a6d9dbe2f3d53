import { styled, type Line, type Span } from "../../io/line";
import { columnWidth, count } from "./layout";
import { heredocLines, isSame, quote, type ValueTree } from "./value-tree";

const SIGN_STYLES = { "+": "green", "-": "red", "~": "yellow", "?": "cyan", " ": "dim" } as const;

export type Sign = keyof typeof SIGN_STYLES;

/** Where a value stands in a plan's listing. Its lines start with `margin` and a sign. */
export interface Slot {
  readonly margin: string;
  /** Such as `name = `; empty for an element. */
  readonly label: string;
  /** What follows the value, such as a comma. */
  readonly end: string;
  readonly comment?: string | undefined;
  /** The paths below it whose change forces a replacement. */
  readonly forcing?: readonly (readonly (string | number)[])[] | undefined;
}

export function signSpan(sign: Sign): Span {
  return styled(SIGN_STYLES[sign], sign);
}

/** `name = ` for each of `names`, lined up. */
export function labeller(names: Iterable<string>): (name: string) => string {
  const spell = (name: string): string => (/^[\p{L}_][\p{L}\p{N}_-]*$/u.test(name) ? name : quote(name));
  const width = columnWidth(Array.from(names, spell));
  return (name) => `${spell(name).padEnd(width)} = `;
}

/** A whole value under one sign, as OpenTofu lists one that is added or removed. */
export function* signedLines(sign: Sign, tree: ValueTree, slot: Slot): Iterable<Line> {
  const { margin, end } = slot;
  const inline = inlineText(tree);
  if (inline !== undefined) {
    yield firstLine(sign, inline + end, slot);
  } else if (tree.kind === "list") {
    yield firstLine(sign, "[", slot);
    for (const item of tree.items) yield* signedLines(sign, item, elementSlot(slot));
    yield `${margin}  ]${end}`;
  } else if (tree.kind === "object") {
    yield firstLine(sign, "{", slot);
    yield* attributeLines(sign, tree.entries, `${margin}    `);
    yield `${margin}  }${end}`;
  } else {
    yield firstLine(sign, "<<-EOT", slot);
    for (const line of heredocLines(tree.text) ?? []) yield line === "" ? "" : `${margin}      ${line}`;
    yield `${margin}  EOT${end}`;
  }
}

export function* attributeLines(sign: Sign, entries: ReadonlyMap<string, ValueTree>, margin: string): Iterable<Line> {
  const label = labeller(entries.keys());
  for (const [key, part] of entries) yield* signedLines(sign, part, { margin, label: label(key), end: "" });
}

/** The parts in which two values differ. Either may be absent. */
export function* changeLines(before: ValueTree | undefined, after: ValueTree | undefined, slot: Slot): Iterable<Line> {
  if (before === undefined || after === undefined) {
    if (before !== undefined) yield* signedLines("-", before, { ...slot, end: ` -> null${slot.end}` });
    if (after !== undefined) yield* signedLines("+", after, slot);
  } else if (before.kind === "object" && after.kind === "object" && !isSame(before, after)) {
    yield firstLine("~", "{", slot);
    yield* changedAttributes(before.entries, after.entries, `${slot.margin}    `, slot.forcing);
    yield `${slot.margin}  }${slot.end}`;
  } else if (before.kind === "list" && after.kind === "list" && !isSame(before, after)) {
    yield firstLine("~", "[", slot);
    yield* changedElements(before.items, after.items, elementSlot(slot));
    yield `${slot.margin}  ]${slot.end}`;
  } else {
    yield* replacementLines("~", before, after, slot);
  }
}

/** `before -> after`, or one under the other where the old value takes more than a line. */
export function* replacementLines(sign: Sign, before: ValueTree, after: ValueTree, slot: Slot): Iterable<Line> {
  const [old, fresh] = [inlineText(before), inlineText(after)];
  if (before.kind === "hidden" && after.kind === "hidden") {
    yield* signedLines(after.fate === "unsure" ? "?" : sign, after, slot);
  } else if (old !== undefined) {
    yield* signedLines(sign, after, { ...slot, label: `${slot.label}${old} -> ` });
  } else if (fresh !== undefined) {
    yield* signedLines(sign, before, { ...slot, end: ` -> ${fresh}${slot.end}` });
  } else {
    yield* signedLines("-", before, slot);
    yield* signedLines("+", after, slot);
  }
}

export function* changedAttributes(
  before: ReadonlyMap<string, ValueTree>,
  after: ReadonlyMap<string, ValueTree>,
  margin: string,
  forcing: Slot["forcing"] = [],
): Iterable<Line> {
  const keys = [...new Set([...before.keys(), ...after.keys()])].sort();
  const changed = keys.filter((key) => !isSame(before.get(key), after.get(key)));
  const label = labeller(keys);
  for (const key of changed) {
    const [old, fresh] = [before.get(key), after.get(key)];
    const below = forcing.filter(([first]) => first === key).map((path) => path.slice(1));
    // A path into a list is shown at the list, whose elements may be listed in another way.
    const isForcing = below.some(({ length }) => length === 0 || old?.kind !== "object" || fresh?.kind !== "object");
    const slot = { margin, label: label(key), end: "", comment: isForcing ? "forces replacement" : undefined };
    yield* changeLines(old, fresh, { ...slot, forcing: below });
  }
  yield* unchanged(keys.length - changed.length, "attribute", margin);
}

/** Only a common start and end count as unchanged, which keeps the cost linear. */
function* changedElements(before: readonly ValueTree[], after: readonly ValueTree[], slot: Slot): Iterable<Line> {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && isSame(before[head], after[head])) head++;
  let tail = 0;
  while (head + tail < shorter && isSame(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [removed, added] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];

  yield* unchanged(head, "element", slot.margin);
  if (removed.length === added.length) {
    for (const [at, item] of added.entries()) {
      yield* isSame(removed[at], item) ? signedLines(" ", item, slot) : changeLines(removed[at], item, slot);
    }
  } else {
    for (const item of removed) yield* signedLines("-", item, slot);
    for (const item of added) yield* signedLines("+", item, slot);
  }
  yield* unchanged(tail, "element", slot.margin);
}

function unchanged(amount: number, noun: string, margin: string): Line[] {
  return amount === 0 ? [] : [[`${margin}  `, styled("dim", `# (${count(amount, `unchanged ${noun}`)} hidden)`)]];
}

function elementSlot({ margin }: Slot): Slot {
  return { margin: `${margin}    `, label: "", end: "," };
}

function firstLine(sign: Sign, text: string, { margin, label, comment }: Slot): Line {
  return [margin, signSpan(sign), ` ${label}${text}`, comment === undefined ? "" : styled("dim", `  # ${comment}`)];
}

function inlineText(tree: ValueTree): string | undefined {
  switch (tree.kind) {
    case "list":
      return tree.items.length === 0 ? "[]" : undefined;
    case "object":
      return tree.entries.size === 0 ? "{}" : undefined;
    case "string":
      return heredocLines(tree.text) === undefined ? quote(tree.text) : undefined;
    case "unknown":
    case "hidden":
    case "literal":
      return tree.text;
  }
}
