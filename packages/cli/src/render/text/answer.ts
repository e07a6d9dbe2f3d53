import type { ValueReport } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { heredocLines, notesOn, quote, treeOf, type ValueTree } from "./value-tree";

type Type = ValueReport["type"];

/** A value as `tofu console` prints it. The notes are kept apart, so that stdout holds only the value. */
export function answerLines(report: ValueReport, showSensitive: boolean): { value: Iterable<Line>; notes: Line[] } {
  return {
    value: valueLines(treeOf(report, showSensitive), report.type, { margin: "", prefix: "", suffix: "" }),
    notes: notesOn(report).map((note) => [styled("dim", `# ${note}`)]),
  };
}

/** What surrounds a value: the indentation, the text before it, and the text after it. */
interface Frame {
  readonly margin: string;
  readonly prefix: string;
  readonly suffix: string;
}

function* valueLines(tree: ValueTree, type: Type | undefined, frame: Frame): Iterable<Line> {
  const { margin, prefix, suffix } = frame;
  if (tree.kind === "list" || tree.kind === "object") {
    yield* collectionLines(tree, type, frame);
    return;
  }
  const heredoc = tree.kind === "string" ? heredocLines(tree.text) : undefined;
  if (heredoc === undefined) {
    yield margin + prefix + scalarText(tree, type) + suffix;
    return;
  }
  yield `${margin}${prefix}<<${margin === "" ? "" : "-"}EOT`;
  for (const line of heredoc) yield margin + line;
  yield `${margin}EOT${suffix}`;
}

function scalarText({ kind, text }: Extract<ValueTree, { text: string }>, type: Type | undefined): string {
  if (kind === "string") return quote(text);
  const conversion = kind === "literal" && text === "null" ? conversionTo(type) : undefined;
  return conversion === undefined ? text : `${conversion}(null)`;
}

function* collectionLines(
  tree: Exclude<ValueTree, { text: string }>,
  type: Type | undefined,
  { margin, prefix, suffix }: Frame,
): Iterable<Line> {
  const conversion = conversionTo(type);
  const brackets = tree.kind === "list" ? (["[", "]"] as const) : (["{", "}"] as const);
  const [open, close] = conversion === undefined ? brackets : [`${conversion}(${brackets[0]}`, `${brackets[1]})`];
  const parts = tree.kind === "list" ? [...tree.items.entries()] : [...tree.entries];
  if (parts.length === 0) {
    yield margin + prefix + open + close + suffix;
    return;
  }
  yield margin + prefix + open;
  for (const [key, part] of parts) {
    const around = typeof key === "number" ? { prefix: "", suffix: "," } : { prefix: `${quote(key)} = `, suffix: "" };
    yield* valueLines(part, typeOfPart(type, key), { margin: `${margin}  `, ...around });
  }
  yield margin + close + suffix;
}

/** The function that gives a literal this type, where the literal alone would have another. */
function conversionTo(type: Type | undefined): string | undefined {
  const kind = typeof type === "object" ? type[0] : type;
  return kind === undefined || ["dynamic", "tuple", "object"].includes(kind) ? undefined : `to${kind}`;
}

function typeOfPart(type: Type | undefined, key: string | number): Type | undefined {
  if (typeof type !== "object") return undefined;
  if (type[0] === "tuple") return type[1][Number(key)];
  return type[0] === "object" ? type[1][key] : type[1];
}
