// Builds the tree of a tape. It reads from the end, so each node comes before its parts, and those come last to first.
import { NONE } from "../compact";
import { Range, SourceFile } from "../diagnostics/range";
import type {
  BinaryExpression,
  BinaryOperator,
  CallExpression,
  Expression,
  ObjectItem,
  StaticStep,
  Step,
  Traversal,
} from "./ast";
import * as tape from "./tape";
import { unescaped } from "./template-text";

let source = new SourceFile("", "");
let text = "";
let entries = tape.NO_SHEET;
let at = 0;
let mentions: readonly Range[] = NONE;
let mentionsLeft = 0;
/** Where the step that was read last begins. */
let stepStart = 0;

export function readTree(file: SourceFile, { sheet, end, mentions: ranges }: tape.Tape): Expression {
  source = file;
  text = file.text;
  entries = sheet;
  at = end;
  mentions = ranges;
  mentionsLeft = ranges.length;
  const tree = readNode();
  entries = tape.NO_SHEET;
  return tree;
}

/** A name that no `for` binds, or a call with a namespace. */
export type Mention = Traversal | Pick<CallExpression, "kind" | "name" | "range">;

/** Builds no other node. Each attribute step has the range of the whole, since nothing is ever said of one alone. */
export function readMentions(file: SourceFile, { sheet, start, mentions: ranges }: tape.Tape): readonly Mention[] {
  source = file;
  text = file.text;
  entries = sheet;
  const read = new Array<Mention>(ranges.length);
  for (let entry = start, count = 0; count < read.length; entry += tape.ENTRY_SIZE) {
    const kind = sheet[entry];
    if (kind === tape.MENTION) {
      at = entry;
      const range = ranges[count] as Range;
      read[count++] = readTraversal(range, sheet[entry + 3] as number, range);
    } else if (kind === tape.WORD && sheet[entry + 3] === tape.HAS_NAMESPACE) {
      const range = ranges[count] as Range;
      read[count++] = { kind: "call", name: text.slice(range.startOffset, sheet[entry + 2]), range };
    }
  }
  return read;
}

function readNode(): Expression {
  const kind = entries[(at -= tape.ENTRY_SIZE)] as number;
  const start = entries[at + 1] as number;
  const end = entries[at + 2] as number;
  const detail = entries[at + 3] as number;
  switch (kind) {
    case tape.MENTION:
      return readTraversal(mentions[--mentionsLeft] as Range, detail);
    case tape.BOUND_NAME:
      return readTraversal(new Range(source, start, end), detail);
    case tape.STRING:
      return { kind: "string", value: unescaped(text.slice(start + 1, end - 1)), range: new Range(source, start, end) };
    case tape.TEXT:
      return { kind: "string", value: unescaped(text.slice(start, end)), range: new Range(source, start, end) };
    case tape.NUMBER:
      return { kind: "number", digits: text.slice(start, end), range: new Range(source, start, end) };
    case tape.CALL:
    case tape.EXPANDING_CALL: {
      const args = readNodes(detail);
      const name = readWord();
      const isMention = entries[at + 3] === tape.HAS_NAMESPACE;
      const range = isMention ? (mentions[--mentionsLeft] as Range) : new Range(source, start, end);
      return { kind: "call", name, args, expandLast: kind === tape.EXPANDING_CALL, range };
    }
    case tape.TEMPLATE:
      return { kind: "template", parts: readNodes(detail), unwrap: detail === 1, range: new Range(source, start, end) };
    default:
      return readRarerNode(kind, detail, new Range(source, start, end));
  }
}

function readRarerNode(kind: number, detail: number, range: Range): Expression {
  switch (kind) {
    case tape.TRUE:
    case tape.FALSE:
      return { kind: "bool", value: kind === tape.TRUE, range };
    case tape.TUPLE:
      return { kind: "tuple", items: readNodes(detail), range };
    case tape.OBJECT:
      return { kind: "object", items: readObjectItems(detail), range };
    case tape.ACCESS: {
      const steps = readSteps(detail);
      return { kind: "access", source: readNode(), steps, range };
    }
    case tape.BINARY: {
      const rest = readOperations(detail);
      return { kind: "binary", first: readNode(), rest, range };
    }
    case tape.CONDITIONAL: {
      const whenFalse = readNode();
      const whenTrue = readNode();
      return { kind: "conditional", condition: readNode(), whenTrue, whenFalse, range };
    }
    case tape.NOT:
    case tape.NEGATION:
      return { kind: "unary", operator: kind === tape.NOT ? "!" : "-", operand: readNode(), range };
    case tape.PARENTHESES:
      return { kind: "parentheses", inner: readNode(), range };
    case tape.FOR:
      return readFor(detail, range);
    default:
      return { kind: "null", range };
  }
}

function readNodes(count: number): readonly Expression[] {
  const nodes = new Array<Expression>(count);
  for (let index = count - 1; index >= 0; index--) nodes[index] = readNode();
  return nodes;
}

function readWord(): string {
  at -= tape.ENTRY_SIZE;
  return text.slice(entries[at + 1], entries[at + 2]);
}

function readTraversal(range: Range, stepCount: number, ofAttributes?: Range): Traversal {
  const steps = readSteps(stepCount, ofAttributes) as readonly StaticStep[];
  const nameEnd = stepCount === 0 ? range.endOffset : stepStart;
  return { kind: "traversal", name: text.slice(range.startOffset, nameEnd), steps, range };
}

function readSteps(count: number, ofAttributes?: Range): readonly Step[] {
  const steps = new Array<Step>(count);
  for (let index = count - 1; index >= 0; index--) {
    const kind = entries[(at -= tape.ENTRY_SIZE)];
    const start = entries[at + 1] as number;
    const end = entries[at + 2] as number;
    if (kind === tape.ATTRIBUTE_STEP) {
      const range = ofAttributes ?? new Range(source, start, end);
      steps[index] = { kind: "attribute", name: text.slice(start + 1, end), range };
    } else if (kind === tape.INDEX_STEP) {
      steps[index] = { kind: "index", key: readNode(), range: new Range(source, start, end) };
    } else {
      steps[index] = {
        kind: "splat",
        each: readSteps(entries[at + 3] as number),
        range: new Range(source, start, end),
      };
    }
    stepStart = start;
  }
  return steps;
}

function readObjectItems(count: number): readonly ObjectItem[] {
  const items = new Array<ObjectItem>(count);
  for (let index = count - 1; index >= 0; index--) {
    const value = readNode();
    items[index] = { key: readNode(), value };
  }
  return items;
}

function readOperations(count: number): BinaryExpression["rest"] {
  const operations = new Array<BinaryExpression["rest"][number]>(count);
  for (let index = count - 1; index >= 0; index--) {
    const operand = readNode();
    operations[index] = { operator: readWord() as BinaryOperator, operand };
  }
  return operations;
}

function readFor(flags: number, range: Range): Expression {
  const condition = (flags & tape.HAS_CONDITION) === 0 ? undefined : readNode();
  const value = readNode();
  const key = (flags & tape.HAS_KEY) === 0 ? undefined : readNode();
  const collection = readNode();
  const valueName = readWord();
  const keyName = (flags & tape.HAS_KEY_NAME) === 0 ? undefined : readWord();
  const group = (flags & tape.HAS_GROUP) !== 0;
  return { kind: "for", keyName, valueName, collection, key, value, condition, group, range };
}
