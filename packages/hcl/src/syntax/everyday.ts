// Reads the expressions that make up nearly all of a configuration, several times as fast as the full parser, and
// writes each to a tape. It gives up on whatever is rare or wrong, and leaves that to the full parser, so it has no
// diagnostics. Its state is in variables of this module, which code that is not yet optimised reads far faster than
// the fields of an object.
import { compact } from "../compact";
import { Range, SourceFile } from "../diagnostics/range";
import type { Attribute } from "./ast";
import * as char from "./characters";
import { identifierEnd } from "./identifier";
import { lineEnd } from "./lexer";
import { CONDITIONAL, PRECEDENCE, UNARY } from "./precedence";
import { SkimmedAttribute } from "./skimmed";
import * as tape from "./tape";
import { readTree } from "./tape-reader";

/** The most levels that it follows. */
const DEEPEST = 56;
/** The levels that the nesting limit can count for one of those here: one for each kind of operator, and the steps. */
const COUNTED_PER_LEVEL = 9;

const OPERATOR = /[=!<>]=|&&|\|\||[-+*%<>]|\/(?!\/)/y;
const NUMBER = /\d+(?:\.\d+)?(?![\w.])/y;
const BARE_LITERAL = /[\d.]+|true|false|null/y;
const QUOTED_TEXT = /(?:[^"\\$%\r\n]+|\\[nrt"\\]|\$(?!\$?\{)|%(?!%?\{)){0,999}/y;
/** Whoever lists the uses of an expression needs the arguments of these calls too. */
const NEEDS_TREE = /file|templatefile|convert|core::/y;

const GIVE_UP = new Error("This is for the full parser.");

let source = new SourceFile("", "");
let text = "";
let at = 0;
/** The end of the last token. `at` may be past the blanks after it. */
let end = 0;
let levelsLeft = 0;
let needsTree = false;
let mentions: Range[] = [];
/** The names that `for` binds here. */
const bound: string[] = [];
const PENDING = new Range(source, 0, 0);

/**
 * Reads an argument from `valueStart` on. `nesting` is what is left of that limit. With `skims`, it may give a
 * `SkimmedAttribute`. Undefined where it gives up.
 */
export function readEverydayAttribute(
  file: SourceFile,
  name: string,
  start: number,
  valueStart: number,
  nesting: number,
  skims: boolean,
): Attribute | undefined {
  source = file;
  text = file.text;
  at = end = valueStart;
  levelsLeft = nesting < DEEPEST * COUNTED_PER_LEVEL ? Math.floor(nesting / COUNTED_PER_LEVEL) : DEEPEST;
  needsTree = !skims;
  mentions = [];
  tape.startTape();
  try {
    readExpression(CONDITIONAL, false);
  } catch (thrown) {
    bound.length = 0;
    if (thrown !== GIVE_UP) throw thrown;
    return undefined;
  }
  const code = peek(false);
  if (code !== char.CLOSE_BRACE && !endsLine(code) && at < text.length) return undefined;
  const range = new Range(file, start, end);
  if (needsTree) return { name, expression: readTree(file, tape.finishTape(mentions, false)), range };
  return new SkimmedAttribute(name, range, tape.finishTape(compact(mentions), true));
}

/** Moves to the next token, and gives its first character. Inside most brackets, that may be on another line. */
function peek(acrossLines: boolean): number {
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > char.SLASH) return code;
    if (code === char.SPACE || code === char.TAB) continue;
    if (!acrossLines || (code > char.HASH && code < char.SLASH) || !endsLine(code)) return code;
    at = lineEnd(text, at);
  }
  at = text.length;
  return 0;
}

function endsLine(code: number): boolean {
  if (code === char.LINE_FEED || code === char.HASH) return true;
  if (code === char.CARRIAGE_RETURN) return text.charCodeAt(at + 1) === char.LINE_FEED;
  return code === char.SLASH && text.charCodeAt(at + 1) === char.SLASH;
}

/** The character that follows the last token directly. */
function adjacent(): number {
  return end < text.length ? text.charCodeAt(end) : 0;
}

function expect(code: number, acrossLines: boolean): void {
  if (peek(acrossLines) !== code) throw GIVE_UP;
  end = ++at;
}

/** Takes a token inside brackets, if it is next. */
function accept(token: string): boolean {
  if (peek(true) !== token.charCodeAt(0) || !text.startsWith(token, at)) return false;
  end = at += token.length;
  return true;
}

function acceptKeyword(keyword: string): boolean {
  if (peek(true) !== keyword.charCodeAt(0) || text.slice(at, identifierEnd(text, at)) !== keyword) return false;
  end = at += keyword.length;
  return true;
}

function readName(): void {
  const start = at;
  if ((end = at = identifierEnd(text, at)) === start) throw GIVE_UP;
}

/** Moves past what a sticky pattern matches here, if it does. */
function skip(pattern: RegExp): boolean {
  pattern.lastIndex = at;
  if (!pattern.test(text)) return false;
  at = pattern.lastIndex;
  return true;
}

function readExpression(weakest: number, acrossLines: boolean): void {
  if (--levelsLeft < 0) throw GIVE_UP;
  let code = peek(acrossLines);
  const start = at;
  if (code > char.CLOSE_BRACKET && code < char.OPEN_BRACE) readNamed();
  else readTerm(code, acrossLines);
  code = peek(acrossLines);
  if (code !== char.COMMA && code !== char.CLOSE_PARENTHESIS && code !== char.CLOSE_BRACE && code !== char.LINE_FEED) {
    const steps = at === end ? readSteps() : 0;
    if (steps > 0) tape.record(tape.ACCESS, start, end, steps);
    readOperators(start, weakest, acrossLines);
  }
  levelsLeft++;
}

function readOperators(start: number, weakest: number, acrossLines: boolean): void {
  let next = nextLevel(acrossLines);
  while (next > CONDITIONAL && next >= weakest) {
    let count = 0;
    for (const level = next; next === level; next = nextLevel(acrossLines), count++) {
      tape.record(tape.WORD, at, (at = OPERATOR.lastIndex), 0);
      readExpression(level + 1, acrossLines);
    }
    tape.record(tape.BINARY, start, end, count);
  }
  if (weakest !== CONDITIONAL || peek(acrossLines) !== char.QUESTION_MARK) return;
  at++;
  readExpression(CONDITIONAL, acrossLines);
  expect(char.COLON, acrossLines);
  readExpression(CONDITIONAL, acrossLines);
  tape.record(tape.CONDITIONAL, start, end, 0);
}

/** The precedence of the operator that comes next, if one does. */
function nextLevel(acrossLines: boolean): number {
  peek(acrossLines);
  OPERATOR.lastIndex = at;
  return OPERATOR.test(text) ? (PRECEDENCE.get(text.slice(at, OPERATOR.lastIndex)) ?? CONDITIONAL) : CONDITIONAL;
}

function readTerm(code: number, acrossLines: boolean): void {
  const start = at;
  if (code === char.QUOTE) readQuoted();
  else if (char.isDigit(code)) {
    if (!skip(NUMBER)) throw GIVE_UP;
    tape.record(tape.NUMBER, start, (end = at), 0);
  } else if (code === char.OPEN_BRACKET) readTuple();
  else if (code === char.OPEN_BRACE) readObject();
  else if (code === char.OPEN_PARENTHESIS) {
    at++;
    readExpression(CONDITIONAL, true);
    expect(char.CLOSE_PARENTHESIS, true);
    tape.record(tape.PARENTHESES, start, end, 0);
  } else if (code === char.BANG || code === char.MINUS) {
    at++;
    readExpression(UNARY, acrossLines);
    tape.record(code === char.BANG ? tape.NOT : tape.NEGATION, start, end, 0);
  } else readNamed();
}

function readNamed(): void {
  const start = at;
  readName();
  const code = adjacent();
  if (code === char.OPEN_PARENTHESIS) readCall(start, 0);
  else if (code === char.COLON && text.charCodeAt(at + 1) === char.COLON) readNamespacedCall(start);
  else if (end - start === 4 && text.startsWith("true", start)) tape.record(tape.TRUE, start, end, 0);
  else if (end - start === 5 && text.startsWith("false", start)) tape.record(tape.FALSE, start, end, 0);
  else if (end - start === 4 && text.startsWith("null", start)) tape.record(tape.NULL, start, end, 0);
  else readTraversal(start, code);
}

function readNamespacedCall(start: number): void {
  while (text.startsWith("::", at)) {
    at += 2;
    readName();
  }
  if (adjacent() !== char.OPEN_PARENTHESIS) throw GIVE_UP;
  // A call comes before its arguments, but where it ends is known only after them.
  const place = mentions.push(PENDING) - 1;
  readCall(start, tape.HAS_NAMESPACE);
  mentions[place] = new Range(source, start, end);
}

function readCall(start: number, flags: number): void {
  NEEDS_TREE.lastIndex = start;
  needsTree ||= NEEDS_TREE.test(text);
  tape.record(tape.WORD, start, end, flags);
  const count = readList(char.CLOSE_PARENTHESIS);
  const expands = text.charCodeAt(at) === char.DOT && accept("...");
  expect(char.CLOSE_PARENTHESIS, true);
  tape.record(expands ? tape.EXPANDING_CALL : tape.CALL, start, end, count);
}

/** Reads from an opening bracket up to what follows the last item, and counts the items. */
function readList(closer: number): number {
  let count = 0;
  do {
    at++;
    if (peek(true) === closer) break;
    readExpression(CONDITIONAL, true);
    count++;
  } while (text.charCodeAt(at) === char.COMMA);
  return count;
}

function readTraversal(start: number, next: number): void {
  const isBound = bound.length > 0 && bound.includes(text.slice(start, end));
  let count = 0;
  for (let code = next; code === char.OPEN_BRACKET ? isLiteralIndex() : startsStep(code); code = adjacent()) {
    readStep(code);
    count++;
  }
  tape.record(isBound ? tape.BOUND_NAME : tape.MENTION, start, end, count);
  if (!isBound) mentions.push(new Range(source, start, end));
}

function isLiteralIndex(): boolean {
  at++;
  const isQuoted = peek(true) === char.QUOTE;
  if (isQuoted) at++;
  const isLiteral = isQuoted ? skip(QUOTED_TEXT) && text.charCodeAt(at++) === char.QUOTE : skip(BARE_LITERAL);
  const isAlone = isLiteral && peek(true) === char.CLOSE_BRACKET;
  at = end;
  return isAlone;
}

function startsStep(code: number): boolean {
  return code === char.OPEN_BRACKET || (code === char.DOT && text.charCodeAt(end + 1) !== char.DOT);
}

function readSteps(): number {
  let count = 0;
  for (let code = adjacent(); startsStep(code); code = adjacent(), count++) readStep(code);
  return count;
}

function readStep(code: number): void {
  const start = at++;
  if (code === char.DOT) {
    readName();
    tape.record(tape.ATTRIBUTE_STEP, start, end, 0);
  } else if (text.startsWith("*]", at)) {
    if (--levelsLeft < 0) throw GIVE_UP;
    end = at += 2;
    const count = readSteps();
    levelsLeft++;
    tape.record(tape.SPLAT_STEP, start, end, count);
  } else {
    readExpression(CONDITIONAL, true);
    expect(char.CLOSE_BRACKET, true);
    tape.record(tape.INDEX_STEP, start, end, 0);
  }
}

function readQuoted(): void {
  const start = at++;
  let count = 0;
  for (let textStart = at; skip(QUOTED_TEXT); textStart = at) {
    const isLast = text.charCodeAt(at) === char.QUOTE;
    if (at > textStart && (count > 0 || !isLast)) {
      tape.record(tape.TEXT, textStart, at, 0);
      count++;
    }
    if (isLast) break;
    if (!text.startsWith("${", at)) throw GIVE_UP;
    at += 2;
    readExpression(CONDITIONAL, true);
    expect(char.CLOSE_BRACE, true);
    count++;
  }
  tape.record(count === 0 ? tape.STRING : tape.TEMPLATE, start, (end = ++at), count);
}

function readTuple(): void {
  const start = at++;
  if (readFor(start, char.CLOSE_BRACKET)) return;
  at = start;
  const count = readList(char.CLOSE_BRACKET);
  expect(char.CLOSE_BRACKET, true);
  tape.record(tape.TUPLE, start, end, count);
}

function readObject(): void {
  const start = at++;
  if (readFor(start, char.CLOSE_BRACE)) return;
  let count = 0;
  for (; peek(true) !== char.CLOSE_BRACE; count++) {
    readKey();
    const separator = peek(false);
    if (separator !== char.EQUALS && separator !== char.COLON) throw GIVE_UP;
    at++;
    readExpression(CONDITIONAL, false);
    const code = peek(false);
    if (code === char.COMMA) at++;
    else if (code !== char.CLOSE_BRACE && !endsLine(code)) throw GIVE_UP;
  }
  tape.record(tape.OBJECT, start, (end = ++at), count);
}

/** A bare name stands for itself. */
function readKey(): void {
  const start = at;
  end = at = identifierEnd(text, at);
  const code = peek(false);
  if (end > start && (code === char.EQUALS || code === char.COLON)) {
    tape.record(tape.TEXT, start, end, 0);
  } else {
    at = start;
    readExpression(CONDITIONAL, false);
  }
}

/** False where the bracket opens something else. */
function readFor(start: number, closer: number): boolean {
  if (!acceptKeyword("for")) return false;
  const firstName = readLoopName();
  let flags = accept(",") ? tape.HAS_KEY_NAME : 0;
  const valueName = flags === 0 ? firstName : readLoopName();
  if (!acceptKeyword("in")) throw GIVE_UP;
  readExpression(CONDITIONAL, true);
  expect(char.COLON, true);
  bound.push(firstName, valueName);
  readExpression(CONDITIONAL, true);
  if (closer === char.CLOSE_BRACE) {
    if (!accept("=>")) throw GIVE_UP;
    readExpression(CONDITIONAL, true);
    flags += accept("...") ? tape.HAS_KEY + tape.HAS_GROUP : tape.HAS_KEY;
  }
  if (acceptKeyword("if")) {
    readExpression(CONDITIONAL, true);
    flags += tape.HAS_CONDITION;
  }
  bound.pop();
  bound.pop();
  expect(closer, true);
  tape.record(tape.FOR, start, end, flags);
  return true;
}

function readLoopName(): string {
  peek(true);
  const start = at;
  readName();
  tape.record(tape.WORD, start, end, 0);
  return text.slice(start, end);
}
