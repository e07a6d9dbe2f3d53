import { compact } from "../compact";
import { formatPlace } from "../diagnostics/range";
import type { Attribute, Block, Body } from "./ast";
import type { Cursor } from "./cursor";
import { readEverydayAttribute } from "./everyday";
import { addEverydayBlocks } from "./everyday-block";
import { readExpression } from "./expression";
import { recover } from "./recovery";
import { readQuoted } from "./template";

/** A body that is still being read. */
export class Items {
  readonly attributes: Attribute[] = [];
  readonly blocks: Block[] = [];
  /** Made once there are too many attributes to search. */
  byName: Map<string, Attribute> | undefined = undefined;
}

const SEARCHABLE_ATTRIBUTES = 16;

const DEFINITION_REQUIRED = "Argument or block definition required";

/** Reads up to `closer` or the end of the text. Fills `items` as it goes, so they outlive a parser that stops. */
export function readItems(cursor: Cursor, items: Items, closer: "}" | "end"): void {
  const { depth } = cursor;
  for (;;) {
    cursor.skipNewlines();
    if (depth === 0) readEverydayBlocks(cursor, items);
    if (cursor.sees(closer) || cursor.sees("end")) return;
    const { start } = cursor;
    try {
      readItem(cursor, items);
    } catch (thrown) {
      recover(cursor, thrown, start, depth);
    }
  }
}

function readEverydayBlocks(cursor: Cursor, { blocks }: Items): void {
  const end = addEverydayBlocks(blocks, cursor.source, cursor.start, cursor.nesting, cursor.skimmedTypes);
  if (end === cursor.start) return;
  cursor.resumeAt(end);
  cursor.skipNewlines();
}

function readItem(cursor: Cursor, items: Items): void {
  if (cursor.token !== "name") failAtItemStart(cursor);
  const { start } = cursor;
  const name = cursor.word();
  cursor.next();
  if (cursor.accept("=")) {
    readAttribute(cursor, items, name, start);
    if (!atLineEnd(cursor)) failAfterAttribute(cursor);
  } else if (cursor.sees("{") || cursor.sees('"') || cursor.sees("name")) {
    items.blocks.push(readBlock(cursor, name, start));
    if (!atLineEnd(cursor))
      cursor.unexpected("Missing newline after block definition", "Start a new line after a block's closing brace.");
  } else {
    failAfterName(cursor, start);
  }
}

function atLineEnd(cursor: Cursor): boolean {
  return cursor.token === "newline" || cursor.token === "end";
}

function findAttribute(items: Items, name: string): Attribute | undefined {
  const { attributes } = items;
  if (attributes.length === 0) return undefined;
  if (attributes.length <= SEARCHABLE_ATTRIBUTES) return attributes.find((attribute) => attribute.name === name);
  return (items.byName ??= new Map(attributes.map((attribute) => [attribute.name, attribute]))).get(name);
}

function readAttribute(cursor: Cursor, items: Items, name: string, start: number): void {
  const earlier = findAttribute(items, name);
  if (earlier !== undefined) {
    const detail = `"${name}" is already set at ${formatPlace(earlier.range)}. Remove one of the two.`;
    cursor.log.report("Attribute redefined", detail, cursor.range(start, start + name.length));
  }
  let attribute: Attribute | undefined;
  try {
    attribute = readEveryday(cursor, name, start) ?? {
      name,
      expression: readExpression(cursor),
      range: cursor.rangeFrom(start),
    };
  } finally {
    // An argument with a broken value is still there, or its block would be blamed for lacking it.
    if (earlier === undefined) {
      items.attributes.push((attribute ??= brokenAttribute(cursor, name, start)));
      items.byName?.set(name, attribute);
    }
  }
}

function readEveryday(cursor: Cursor, name: string, start: number): Attribute | undefined {
  if (cursor.token === "newline") return undefined;
  const nesting = cursor.nesting - cursor.depth;
  const attribute = readEverydayAttribute(cursor.source, name, start, cursor.start, nesting, cursor.isSkimming);
  if (attribute !== undefined) cursor.resumeAt(attribute.range.endOffset);
  return attribute;
}

function brokenAttribute(cursor: Cursor, name: string, start: number): Attribute {
  const range = cursor.rangeFrom(start);
  return { name, expression: { kind: "invalid", range }, range };
}

function readBlock(cursor: Cursor, type: string, start: number): Block {
  const labels: string[] = [];
  while (!cursor.sees("{")) labels.push(readLabel(cursor));
  const range = cursor.rangeFrom(start);
  if (cursor.depth === 0) cursor.isSkimming = cursor.skimmedTypes?.has(type) === true;
  const outerReach = cursor.descend();
  const body = readBlockBody(cursor);
  cursor.ascend(outerReach);
  return { type, labels: compact(labels), body, range };
}

function readLabel(cursor: Cursor): string {
  if (!cursor.sees('"')) {
    let detail = "Expected a label in quotes, or the { that opens the block.";
    if (cursor.sees("=")) detail = "A block takes no = before its {, and an argument's name is one word.";
    if (cursor.sees("newline")) detail = "A block's { must be on its first line. For an argument, write name = value.";
    return cursor.expectName("Invalid block definition", detail);
  }
  const label = readQuoted(cursor);
  if (label.kind === "string") return label.value;
  return cursor.fail(
    "Invalid string literal",
    "A label is fixed text, with no ${…} or %{…}. For many blocks, use for_each.",
    label.range,
  );
}

function readBlockBody(cursor: Cursor): Body {
  const { start } = cursor;
  const earlierErrors = cursor.log.errorCount;
  const items = new Items();
  cursor.next();
  if (atLineEnd(cursor) || cursor.sees("}")) readItems(cursor, items, "}");
  else readOnlyAttribute(cursor, items);
  // After an error in the block, its brace may have been skipped along with the broken item.
  if (!cursor.accept("}") && cursor.log.errorCount === earlierErrors) {
    const detail = "This { has no closing }. The one that is missing may belong to something inside the block.";
    cursor.log.report("Unclosed configuration block", detail, cursor.range(start, start + 1));
  }
  return { attributes: compact(items.attributes), blocks: compact(items.blocks), range: cursor.rangeFrom(start) };
}

/** Reads the inside of a block that is written on one line. */
function readOnlyAttribute(cursor: Cursor, items: Items): void {
  if (!cursor.sees("name")) failAtItemStart(cursor);
  const { start } = cursor;
  const name = cursor.word();
  cursor.next();
  const advice =
    "A block on one line holds one argument and its closing brace. For more, start a new line after the {.";
  if (cursor.sees("{") || cursor.sees('"') || cursor.sees("name"))
    cursor.unexpected("Argument definition required", advice);
  if (!cursor.accept("=")) failAfterName(cursor, start);
  readAttribute(cursor, items, name, start);
  if (!cursor.sees("}") && !cursor.sees("end")) cursor.unexpected("Invalid single-argument block definition", advice);
}

function failAtItemStart(cursor: Cursor): never {
  if (cursor.sees('"'))
    cursor.unexpected("Invalid argument name", "Write the name of an argument or a block type without quotes.");
  let detail = "Expected name = value, or a block.";
  if (cursor.sees("}")) detail = "This } closes nothing. Remove it, or look for a missing { above.";
  if (cursor.sees("{"))
    detail = "A block's { goes on the line with its type. If this is JSON, end the file's name with .json.";
  if (cursor.text.startsWith("/*", cursor.start)) detail = "This comment has no closing */.";
  if (/^(<{7}|={7}|>{7})/.test(cursor.text.slice(cursor.start, cursor.start + 7)))
    detail = "This marks a merge conflict. Resolve it first.";
  cursor.unexpected(DEFINITION_REQUIRED, detail);
}

function failAfterName(cursor: Cursor, start: number): never {
  const detail = cursor.sees(":")
    ? "Set an argument with =, not with a colon."
    : "After a name comes = and a value, or a block's labels and {, on the same line.";
  cursor.unexpected(DEFINITION_REQUIRED, detail, cursor.rangeFrom(start));
}

function failAfterAttribute(cursor: Cursor): never {
  if (cursor.sees(","))
    cursor.unexpected(
      "Unexpected comma after argument",
      "Remove the comma, and put each argument on a line of its own.",
    );
  const advice = cursor.sees("}")
    ? "Put the } on a line of its own."
    : "Check for a missing operator or quote, or start a new line.";
  cursor.unexpected("Missing newline after argument", `The value is complete before this. ${advice}`);
}
