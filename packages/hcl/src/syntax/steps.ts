import { compact } from "../compact";
import type { Expression, Literal, StaticStep, Step } from "./ast";
import type { Cursor } from "./cursor";
import { readExpression } from "./expression";
import { isStatic } from "./static";

const NUMBER = /^\d+(\.\d*)?(e[+-]?\d+)?$/i;

export function readNumber(cursor: Cursor): Literal {
  const digits = cursor.word();
  const range = cursor.tokenRange();
  if (digits.length > 2 && !NUMBER.test(digits)) {
    cursor.fail(
      "Invalid number literal",
      "This is not a number. If it is a version or an address, put it in quotes.",
      range,
    );
  }
  cursor.next();
  return { kind: "number", digits, range };
}

/** Reads the steps after the name that began at `start`. The leading ones that need no evaluation join its traversal. */
export function readTraversal(cursor: Cursor, name: string, start: number): Expression {
  const steps: StaticStep[] = [];
  let end = cursor.previousEnd;
  while (atStep(cursor)) {
    const step = readStep(cursor);
    if (!isStatic(step)) {
      return readAccess(cursor, { kind: "traversal", name, steps, range: cursor.range(start, end) }, [step]);
    }
    steps.push(step);
    end = cursor.previousEnd;
  }
  return { kind: "traversal", name, steps: compact(steps), range: cursor.range(start, end) };
}

export function atStep(cursor: Cursor): boolean {
  return cursor.token === "." || cursor.token === "[";
}

export function readAccess(cursor: Cursor, source: Expression, steps: Step[]): Expression {
  cursor.deepen();
  while (atStep(cursor)) steps.push(readStep(cursor));
  return { kind: "access", source, steps, range: source.range.through(steps.at(-1)?.range ?? source.range) };
}

function readStep(cursor: Cursor): Step {
  const { start } = cursor;
  if (cursor.accept(".")) return cursor.accept("*") ? readAttributeSplat(cursor, start) : readAfterDot(cursor, start);
  const outerNewlines = cursor.crossBracket(false);
  if (cursor.accept("*")) return readFullSplat(cursor, start, outerNewlines);
  const key = readExpression(cursor);
  if (!cursor.sees("]"))
    cursor.unexpected("Missing close bracket on index", "Expected ] after the key. For part of a list, call slice().");
  cursor.crossBracket(outerNewlines);
  return { kind: "index", key, range: cursor.rangeFrom(start) };
}

function readAfterDot(cursor: Cursor, start: number): StaticStep {
  if (cursor.token !== "number") {
    const name = cursor.expectName(
      "Invalid attribute name",
      'Expected a name after the dot. For any other key, write ["key"].',
    );
    return { kind: "attribute", name, range: cursor.rangeFrom(start) };
  }
  if (cursor.word().includes(".")) {
    cursor.unexpected(
      "Invalid legacy index syntax",
      "Two indexes in a row read as a fraction. Use brackets, as in [0][1].",
    );
  }
  return { kind: "index", key: readNumber(cursor), range: cursor.rangeFrom(start) };
}

/** `.*` takes only the dotted steps after it. An index in brackets applies to its result. */
function readAttributeSplat(cursor: Cursor, start: number): Step {
  const each: Step[] = [];
  while (cursor.sees(".")) {
    const dot = cursor.start;
    cursor.next();
    if (cursor.sees("*"))
      cursor.unexpected("Nested splat expression not allowed", "One .* cannot follow another. Write [*] for both.");
    each.push(readAfterDot(cursor, dot));
  }
  return { kind: "splat", each, range: cursor.rangeFrom(start) };
}

function readFullSplat(cursor: Cursor, start: number, outerNewlines: boolean): Step {
  if (!cursor.sees("]"))
    cursor.unexpected("Missing close bracket on splat index", "Expected ] after the star, as in list[*].id.");
  cursor.crossBracket(outerNewlines);
  const outerReach = cursor.descend();
  const each: Step[] = [];
  while (atStep(cursor)) each.push(readStep(cursor));
  cursor.ascend(outerReach);
  return { kind: "splat", each, range: cursor.rangeFrom(start) };
}
