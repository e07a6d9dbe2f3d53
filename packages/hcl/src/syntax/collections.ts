import { compact } from "../compact";
import type { Expression, ObjectItem } from "./ast";
import type { Cursor } from "./cursor";
import { readExpression } from "./expression";
import { readFor } from "./for";
import { SKIP_ITEM } from "./log";
import { recover } from "./recovery";

export function readTuple(cursor: Cursor): Expression {
  const { start } = cursor;
  const outerNewlines = cursor.crossBracket(false);
  if (cursor.isKeyword("for")) return readFor(cursor, start, "]", outerNewlines);
  const items: Expression[] = [];
  while (!cursor.sees("]")) {
    items.push(readExpression(cursor));
    if (cursor.accept(",") || cursor.sees("]")) continue;
    const opening = cursor.range(start, start + 1);
    if (cursor.sees("end"))
      cursor.fail("Unterminated tuple constructor expression", "This [ has no closing ].", opening);
    const detail = `Expected a comma, or the ] that closes the list from line ${opening.start.line}.`;
    cursor.unexpected("Missing item separator", detail);
  }
  cursor.crossBracket(outerNewlines);
  return { kind: "tuple", items: compact(items), range: cursor.rangeFrom(start) };
}

export function readObject(cursor: Cursor): Expression {
  const { start, depth } = cursor;
  const outerNewlines = cursor.crossBracket(true);
  cursor.skipNewlines();
  if (cursor.isKeyword("for")) return readFor(cursor, start, "}", outerNewlines);
  const items: ObjectItem[] = [];
  while (!cursor.sees("}")) {
    const itemStart = cursor.start;
    try {
      items.push(readItem(cursor, start));
    } catch (thrown) {
      recover(cursor, thrown, itemStart, depth);
      if (cursor.sees("end")) throw SKIP_ITEM;
    }
    cursor.skipNewlines();
  }
  cursor.crossBracket(outerNewlines);
  return { kind: "object", items: compact(items), range: cursor.rangeFrom(start) };
}

function readItem(cursor: Cursor, objectStart: number): ObjectItem {
  const key = asKey(readExpression(cursor));
  if (!cursor.accept("=") && !cursor.accept(":")) {
    failIfUnterminated(cursor, objectStart);
    if (cursor.sees("newline") || cursor.sees(",")) {
      cursor.unexpected("Missing attribute value", "This key has no value. Write key = value, or use [ ] for a list.");
    }
    const advice = cursor.sees("{") ? " An object cannot hold a block: write key = { … }." : "";
    cursor.unexpected(
      "Missing key/value separator",
      `Expected = after the key. Put a key with spaces in quotes.${advice}`,
    );
  }
  const value = readExpression(cursor);
  if (!cursor.sees("newline") && !cursor.sees("}") && !cursor.accept(",")) {
    failIfUnterminated(cursor, objectStart);
    cursor.unexpected("Missing attribute separator", "Expected a comma, a new line or } after the value.");
  }
  return { key, value };
}

function failIfUnterminated(cursor: Cursor, start: number): void {
  if (!cursor.sees("end")) return;
  cursor.fail("Unterminated object constructor expression", "This { has no closing }.", cursor.range(start, start + 1));
}

/** A bare name stands for itself, even `null` and `true`. */
export function asKey(key: Expression): Expression {
  if (key.kind === "traversal" && key.steps.length === 0) return { kind: "string", value: key.name, range: key.range };
  if (key.kind === "bool") return { kind: "string", value: String(key.value), range: key.range };
  return key.kind === "null" ? { kind: "string", value: "null", range: key.range } : key;
}
