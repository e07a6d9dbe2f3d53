import type { ValueSource } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { count, heading, place, sections } from "./layout";
import { quote, treeOf, type ValueTree } from "./value-tree";

export interface ExplainStyle {
  readonly isFull: boolean;
  readonly showSensitive: boolean;
}

const VALUE_WIDTH = 72;
const INPUTS_SHOWN = 12;
/** Past this depth the margin stops growing, or a long chain would print the square of its length. */
const DEEPEST_MARGIN = 40;

export function explanationLines(sources: readonly ValueSource[], style: ExplainStyle): Iterable<Line> {
  return sections([treeLines(sources, style), unknownLines(sources)]);
}

interface Row {
  /** A source's index, or the text for those that are left out. */
  readonly item: number | string;
  readonly margin: string;
  readonly isLast: boolean;
  readonly depth: number;
}

function* treeLines(sources: readonly ValueSource[], style: ExplainStyle): Iterable<Line> {
  const shown = new Set<ValueSource>();
  const pending: Row[] = [{ item: 0, margin: "", isLast: true, depth: 0 }];
  for (let row = pending.pop(); row !== undefined; row = pending.pop()) {
    const { item, margin, isLast, depth } = row;
    const branch = styled("dim", depth === 0 ? "" : margin + (isLast ? "└─ " : "├─ "));
    if (typeof item === "string") yield [branch, item];
    const source = typeof item === "number" ? sources[item] : undefined;
    if (source === undefined) continue;
    const [only, other] = source.inputs;
    // An expression that only names a value would repeat that value's line.
    if (item === 0 && only !== undefined && other === undefined && sources[only]?.address === source.address) {
      pending.push({ ...row, item: only });
      continue;
    }
    const isRepeat = shown.has(source) && source.inputs.length > 0;
    shown.add(source);
    yield [
      branch,
      styled("bold", source.address),
      ` = ${valueText(source, style)}`,
      styled("dim", remarks(source, isRepeat)),
    ];
    const inner = depth === 0 || depth > DEEPEST_MARGIN ? margin : margin + (isLast ? "   " : "│  ");
    const items = isRepeat ? [] : folded(source.inputs, style);
    for (const [at, each] of items.toReversed().entries())
      pending.push({ item: each, margin: inner, isLast: at === 0, depth: depth + 1 });
  }
}

function folded(inputs: readonly number[], { isFull }: ExplainStyle): readonly (number | string)[] {
  if (isFull || inputs.length <= INPUTS_SHOWN + 1) return inputs;
  return [
    ...inputs.slice(0, INPUTS_SHOWN),
    `… and ${count(inputs.length - INPUTS_SHOWN, "more value")}, which --full lists`,
  ];
}

function remarks({ range, note, keysOnly }: ValueSource, isRepeat: boolean): string {
  const all = [
    range && place(range),
    note?.replace(/^is /, ""),
    keysOnly ? "only its keys or length" : undefined,
    isRepeat ? "see above" : undefined,
  ];
  const given = all.filter((remark) => remark !== undefined);
  return given.length === 0 ? "" : `  # ${given.join(", ")}`;
}

function valueText({ value }: ValueSource, { isFull, showSensitive }: ExplainStyle): string {
  let text = "";
  for (const piece of pieces(treeOf(value, showSensitive))) {
    text += piece;
    if (!isFull && text.length > VALUE_WIDTH)
      return `${text.slice(0, VALUE_WIDTH - 1).replace(/[\ud800-\udbff]$/, "")}…`;
  }
  return text;
}

function* pieces(tree: ValueTree): Iterable<string> {
  if (tree.kind !== "list" && tree.kind !== "object") {
    yield tree.kind === "string" ? quote(tree.text) : tree.text;
    return;
  }
  const parts = tree.kind === "list" ? [...tree.items.entries()] : [...tree.entries];
  const [open, close] = tree.kind === "list" ? ["[", "]"] : parts.length === 0 ? ["{", "}"] : ["{ ", " }"];
  yield open;
  for (const [at, [key, part]] of parts.entries()) {
    if (at > 0) yield ", ";
    if (typeof key === "string") yield `${/^[a-z_][\w-]*$/i.test(key) ? key : quote(key)} = `;
    yield* pieces(part);
  }
  yield close;
}

function* unknownLines(sources: readonly ValueSource[]): Iterable<Line> {
  const causes = sources.filter(({ causesUnknown }) => causesUnknown);
  if (causes.length > 0) yield heading("Unknown because");
  yield* new Set(
    causes.map(
      ({ address, value: { unknownFrom } }) => `  ${address} ${unknownFrom?.reason ?? "is decided during apply"}`,
    ),
  );
}
