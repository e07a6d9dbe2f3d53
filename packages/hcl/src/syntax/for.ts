import type { Expression, ForExpression } from "./ast";
import type { Cursor } from "./cursor";
import { readExpression } from "./expression";

export type ForClause = Pick<ForExpression, "keyName" | "valueName" | "collection">;

const INVALID = "Invalid 'for' expression";

/** Reads `key, value in collection`. */
export function readForClause(cursor: Cursor, summary: string): ForClause {
  const first = cursor.expectName(
    summary,
    'Expected a variable name after "for". To use "for" as a key, put it in quotes.',
  );
  const second = cursor.accept(",")
    ? cursor.expectName(summary, "Expected a second variable name after the comma.")
    : undefined;
  if (!cursor.isKeyword("in")) cursor.unexpected(summary, 'Expected "in" after the one or two variable names.');
  cursor.next();
  const collection = readExpression(cursor);
  return { keyName: second === undefined ? undefined : first, valueName: second ?? first, collection };
}

/** Reads from the keyword `for` to the closing bracket, beyond which `outerNewlines` holds again. */
export function readFor(cursor: Cursor, start: number, closer: "]" | "}", outerNewlines: boolean): Expression {
  cursor.newlinesMatter = false;
  cursor.next();
  const { keyName, valueName, collection } = readForClause(cursor, INVALID);
  cursor.expect(":", INVALID, "Expected a colon after the collection, as in [for x in list : x].");
  const first = readExpression(cursor);
  const key = cursor.accept("=>") ? first : undefined;
  const value = key === undefined ? first : readExpression(cursor);
  const group = cursor.accept("...");
  const condition = cursor.isKeyword("if") && cursor.accept("name") ? readExpression(cursor) : undefined;
  if (!cursor.sees(closer)) {
    const advice = cursor.sees("=") ? " Write => between the key and the value." : "";
    cursor.unexpected(INVALID, `Expected "if" or the closing ${closer} here.${advice}`);
  }
  if (closer === "]" && (key !== undefined || group)) {
    cursor.fail(
      INVALID,
      "Only an object has keys and groups. Put the expression in { }, or drop the => and the dots.",
      first.range,
    );
  }
  if (closer === "}" && key === undefined) {
    cursor.fail(
      INVALID,
      "An object needs keys. Write key => value, or put the expression in [ ] for a list.",
      first.range,
    );
  }
  cursor.crossBracket(outerNewlines);
  return { kind: "for", keyName, valueName, collection, key, value, condition, group, range: cursor.rangeFrom(start) };
}
