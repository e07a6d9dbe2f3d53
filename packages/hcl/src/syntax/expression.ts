import { compact } from "../compact";
import type { BinaryOperator, Expression } from "./ast";
import { readObject, readTuple } from "./collections";
import type { Cursor } from "./cursor";
import { CONDITIONAL, PRECEDENCE, UNARY } from "./precedence";
import { atStep, readAccess, readNumber, readTraversal } from "./steps";
import { readHeredoc, readQuoted } from "./template";

/** Takes only the operators that bind at least as tightly as `weakest`. */
export function readExpression(cursor: Cursor, weakest = CONDITIONAL): Expression {
  const { start } = cursor;
  const outerReach = cursor.descend();
  let expression = readTerm(cursor);
  if (cursor.token === "," || cursor.token === ")") {
    cursor.ascend(outerReach);
    return expression;
  }
  if (atStep(cursor)) expression = readAccess(cursor, expression, []);
  let level = PRECEDENCE.get(cursor.token);
  while (level !== undefined && level >= weakest) {
    expression = readChain(cursor, expression, level, start);
    level = PRECEDENCE.get(cursor.token);
  }
  if (weakest === CONDITIONAL && cursor.token === "?") expression = readConditional(cursor, expression, start);
  cursor.ascend(outerReach);
  return expression;
}

function readChain(cursor: Cursor, first: Expression, level: number, start: number): Expression {
  cursor.deepen();
  const rest = [];
  while (PRECEDENCE.get(cursor.token) === level) {
    const operator = cursor.token as BinaryOperator;
    cursor.next();
    rest.push({ operator, operand: readExpression(cursor, level + 1) });
  }
  return { kind: "binary", first, rest: compact(rest), range: cursor.rangeFrom(start) };
}

function readConditional(cursor: Cursor, condition: Expression, start: number): Expression {
  cursor.deepen();
  cursor.next();
  const whenTrue = readExpression(cursor);
  cursor.expect(
    ":",
    "Missing false expression in conditional",
    "Expected a colon and a second result, as in test ? a : b. To use several lines, put it all in parentheses.",
  );
  const whenFalse = readExpression(cursor);
  return { kind: "conditional", condition, whenTrue, whenFalse, range: cursor.rangeFrom(start) };
}

function readTerm(cursor: Cursor): Expression {
  const { token, start } = cursor;
  switch (token) {
    case "name":
      return readNamed(cursor);
    case '"':
      return readQuoted(cursor);
    case "number":
      return readNumber(cursor);
    case "[":
      return readTuple(cursor);
    case "{":
      return readObject(cursor);
    case "(":
      return readParentheses(cursor);
    case "heredoc":
      return readHeredoc(cursor);
    case "!":
    case "-":
      cursor.next();
      return { kind: "unary", operator: token, operand: readExpression(cursor, UNARY), range: cursor.rangeFrom(start) };
    case "end":
      return cursor.unexpected(
        "Missing expression",
        "The text ends where a value should be. Check for an open bracket.",
      );
    default:
      return cursor.unexpected("Invalid expression", `Expected a value here. ${guessIntent(cursor)}`.trimEnd());
  }
}

function guessIntent({ token, text, start, previousEnd }: Cursor): string {
  if (token === "newline") return "To continue on the next line, put the whole expression in parentheses.";
  if (text.startsWith("<<", start))
    return "A heredoc starts with <<NAME, with no quotes and nothing after it, not even a space.";
  if (text.startsWith("/*", start)) return "This comment has no closing */.";
  if (token === "*" && text[previousEnd - 1] === "*") return "For a power, call pow().";
  if (token === ".") return "A fraction needs a digit before its point, and a path needs quotes.";
  if (token === "=") return "Use one = to set an argument, and two to compare.";
  return token === "," ? "There is one comma too many." : "";
}

function readNamed(cursor: Cursor): Expression {
  const { start } = cursor;
  const name = cursor.word();
  cursor.next();
  if (cursor.token === "(" || cursor.token === "::") return readCall(cursor, name, start);
  if (name === "true" || name === "false")
    return { kind: "bool", value: name === "true", range: cursor.rangeFrom(start) };
  return name === "null" ? { kind: "null", range: cursor.rangeFrom(start) } : readTraversal(cursor, name, start);
}

function readCall(cursor: Cursor, firstName: string, start: number): Expression {
  let name = firstName;
  while (cursor.accept("::")) {
    name += `::${cursor.expectName("Missing function name", "Expected a name after ::, as in provider::aws::arn_parse(…).")}`;
  }
  if (!cursor.sees("("))
    cursor.unexpected("Missing open parenthesis", "A name with :: is a function, so ( must follow it.");
  const outerNewlines = cursor.crossBracket(false);
  const args: Expression[] = [];
  let expandLast = false;
  while (!cursor.sees(")")) {
    args.push(readExpression(cursor));
    if (cursor.accept(",")) continue;
    expandLast = cursor.accept("...");
    if (!cursor.sees(")")) failInArguments(cursor, expandLast, start);
  }
  cursor.crossBracket(outerNewlines);
  return { kind: "call", name, args: compact(args), expandLast, range: cursor.rangeFrom(start) };
}

function failInArguments(cursor: Cursor, expanded: boolean, start: number): never {
  if (expanded)
    cursor.unexpected(
      "Missing closing parenthesis",
      "Only the last argument can take the three dots, so ) must follow.",
    );
  const call = cursor.rangeFrom(start);
  if (cursor.sees("end")) cursor.fail("Unterminated function call", "This call has no closing parenthesis.", call);
  const detail = `Expected a comma, or the ) that closes the call from line ${call.start.line}.`;
  cursor.unexpected("Missing argument separator", detail);
}

function readParentheses(cursor: Cursor): Expression {
  const { start } = cursor;
  const outerNewlines = cursor.crossBracket(false);
  const inner = readExpression(cursor);
  if (!cursor.sees(")")) {
    const { line } = cursor.rangeFrom(start).start;
    cursor.unexpected("Unbalanced parentheses", `Expected the ) that closes the ( on line ${line}.`);
  }
  cursor.crossBracket(outerNewlines);
  return { kind: "parentheses", inner, range: cursor.rangeFrom(start) };
}

/** Reads all of the text as one expression. */
export function readLoneExpression(cursor: Cursor): Expression {
  cursor.next();
  const expression = readExpression(cursor);
  if (!cursor.sees("end")) {
    const advice = cursor.sees("=") ? "To compare, write ==." : "Remove the rest, or add the operator that is missing.";
    cursor.unexpected("Extra characters after expression", `The expression is complete before this. ${advice}`);
  }
  return expression;
}
