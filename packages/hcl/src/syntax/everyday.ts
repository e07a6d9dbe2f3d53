// Reads the expressions that make up nearly all of a configuration, several times as fast as the full parser. It gives
// up on whatever is rare or wrong, and leaves that to the full parser, so it has no diagnostics. Its state is in
// variables of this module, which code that is not yet optimised reads far faster than the fields of an object.
import { compact } from "../compact";
import { Range, SourceFile } from "../diagnostics/range";
import type { BinaryOperator, Expression, ObjectItem, StaticStep, Step, Traversal } from "./ast";
import * as char from "./characters";
import { identifierEnd } from "./identifier";
import { lineEnd } from "./lexer";
import { CONDITIONAL, PRECEDENCE, UNARY } from "./precedence";
import { isStatic } from "./static";
import { unescaped } from "./template-text";

/** The most levels that it follows. */
const DEEPEST = 56;
/** The levels that the nesting limit can count for one of those here: one for each kind of operator, and the steps. */
const COUNTED_PER_LEVEL = 9;

const OPERATOR = /[=!<>]=|&&|\|\||[-+*%<>]|\/(?!\/)/y;
const NUMBER = /\d+(?:\.\d+)?(?![\w.])/y;
const QUOTED_TEXT = /(?:[^"\\$%\r\n]+|\\[nrt"\\]|\$(?!\$?\{)|%(?!%?\{)){0,999}/y;
/** Whoever lists the uses of an expression needs the arguments of these calls too. */
const NEEDS_TREE = /^(?:file|templatefile|convert|core::)/;

const GIVE_UP = new Error("This is for the full parser.");
const NO_SOURCE = new SourceFile("", "");
const NO_MENTIONS: readonly Range[] = [];

// What a skim gives in place of nodes. Only a literal key has to be told from the rest.
const SKIMMED: Expression = { kind: "invalid", range: new Range(NO_SOURCE, 0, 0) };
const SKIMMED_LITERAL: Expression = { kind: "null", range: SKIMMED.range };
const SKIMMED_ATTRIBUTE: Step = { kind: "attribute", name: "", range: SKIMMED.range };
const SKIMMED_SPLAT: Step = { kind: "splat", each: [], range: SKIMMED.range };

let source = NO_SOURCE;
let text = "";
let at = 0;
/** The end of the last token. `at` may be past the blanks after it. */
let end = 0;
let levelsLeft = 0;
/** False in a skim, which checks the syntax and notes the mentions, but makes no node. */
let builds = true;
let found: Range[] = [];
/** The mentions from an earlier skim, whose ranges the nodes take, so that the two can be matched by identity. */
let skimmed = NO_MENTIONS;
let nextSkimmed = 0;
/** The names that `for` binds here. */
const bound: string[] = [];

/** Reads the value of an argument. `nesting` is what is left of that limit. Undefined where it gives up. */
export function readEveryday(file: SourceFile, start: number, nesting: number): Expression | undefined {
  begin(file, start, NO_MENTIONS);
  return attempt(nesting);
}

/**
 * Checks the value of an argument, and gives its mentions in source order: the range of each traversal that no `for`
 * binds, and of each call with a namespace. Undefined where it gives up.
 */
export function skimEveryday(file: SourceFile, start: number, nesting: number): readonly Range[] | undefined {
  begin(file, start, NO_MENTIONS);
  builds = false;
  found = [];
  return attempt(nesting) && compact(found);
}

/** Where the value that was just read or skimmed ends. */
export function everydayEnd(): number {
  return end;
}

/** The tree of a value that a skim has accepted. */
export function readSkimmed(file: SourceFile, start: number, mentions: readonly Range[]): Expression {
  begin(file, start, mentions);
  return readExpression(CONDITIONAL, false);
}

/**
 * The traversal that a mention stands for, or the name of the function that it calls. Each attribute step has the range
 * of the whole, since nothing is ever said of one alone.
 */
export function readMentioned(mention: Range): Traversal | string {
  const { startOffset, endOffset } = mention;
  begin(mention.source, startOffset, NO_MENTIONS);
  if (text.charCodeAt(endOffset - 1) === char.CLOSE_PARENTHESIS) return text.slice(at, text.indexOf("(", at));
  const name = readName();
  const steps: StaticStep[] = [];
  while (end < endOffset) {
    if (text.charCodeAt(at) === char.OPEN_BRACKET) {
      steps.push(readStep(char.OPEN_BRACKET) as StaticStep);
    } else {
      at++;
      steps.push({ kind: "attribute", name: readName(), range: mention });
    }
  }
  return { kind: "traversal", name, steps, range: mention };
}

function begin(file: SourceFile, start: number, mentions: readonly Range[]): void {
  source = file;
  text = file.text;
  at = end = start;
  levelsLeft = DEEPEST;
  builds = true;
  skimmed = mentions;
  nextSkimmed = 0;
}

function attempt(nesting: number): Expression | undefined {
  if (nesting < DEEPEST * COUNTED_PER_LEVEL) levelsLeft = Math.floor(nesting / COUNTED_PER_LEVEL);
  try {
    const expression = readExpression(CONDITIONAL, false);
    const code = peek(false);
    return code === char.CLOSE_BRACE || endsLine(code) || at === text.length ? expression : undefined;
  } catch (thrown) {
    bound.length = 0;
    if (thrown !== GIVE_UP) throw thrown;
    return undefined;
  }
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
  peek(true);
  if (!text.startsWith(token, at)) return false;
  end = at += token.length;
  return true;
}

function acceptKeyword(keyword: string): boolean {
  peek(true);
  if (!text.startsWith(keyword, at) || identifierEnd(text, at) !== at + keyword.length) return false;
  end = at += keyword.length;
  return true;
}

function readName(): string {
  const start = at;
  if ((end = at = identifierEnd(text, at)) === start) throw GIVE_UP;
  return text.slice(start, end);
}

function readExpression(weakest: number, acrossLines: boolean): Expression {
  if (--levelsLeft < 0) throw GIVE_UP;
  let code = peek(acrossLines);
  const start = at;
  let expression = code > char.CLOSE_BRACKET && code < char.OPEN_BRACE ? readNamed() : readTerm(code, acrossLines);
  code = peek(acrossLines);
  if (code !== char.COMMA && code !== char.CLOSE_PARENTHESIS && code !== char.CLOSE_BRACE && code !== char.LINE_FEED) {
    if (at === end && startsStep(code)) expression = readAccess(expression, start, []);
    expression = readOperators(expression, start, weakest, acrossLines);
  }
  levelsLeft++;
  return expression;
}

function readOperators(first: Expression, start: number, weakest: number, acrossLines: boolean): Expression {
  let expression = first;
  let operator = nextOperator(acrossLines);
  for (let level = levelOf(operator); level > CONDITIONAL && level >= weakest; level = levelOf(operator)) {
    const rest = [];
    for (; operator !== undefined && levelOf(operator) === level; operator = nextOperator(acrossLines)) {
      at += operator.length;
      rest.push({ operator, operand: readExpression(level + 1, acrossLines) });
    }
    expression = builds ? { kind: "binary", first: expression, rest: compact(rest), range: from(start) } : SKIMMED;
  }
  if (weakest !== CONDITIONAL || peek(acrossLines) !== char.QUESTION_MARK) return expression;
  at++;
  const whenTrue = readExpression(CONDITIONAL, acrossLines);
  expect(char.COLON, acrossLines);
  const whenFalse = readExpression(CONDITIONAL, acrossLines);
  return builds ? { kind: "conditional", condition: expression, whenTrue, whenFalse, range: from(start) } : SKIMMED;
}

function nextOperator(acrossLines: boolean): BinaryOperator | undefined {
  peek(acrossLines);
  OPERATOR.lastIndex = at;
  return OPERATOR.test(text) ? (text.slice(at, OPERATOR.lastIndex) as BinaryOperator) : undefined;
}

function levelOf(operator: BinaryOperator | undefined): number {
  return operator === undefined ? CONDITIONAL : (PRECEDENCE.get(operator) ?? CONDITIONAL);
}

function from(start: number): Range {
  return new Range(source, start, end);
}

function readTerm(code: number, acrossLines: boolean): Expression {
  if (code === char.QUOTE) return readQuoted();
  if (char.isDigit(code)) return readNumber();
  if (code === char.OPEN_BRACKET) return readTuple();
  if (code === char.OPEN_BRACE) return readObject();
  if (code !== char.OPEN_PARENTHESIS && code !== char.BANG && code !== char.MINUS) return readNamed();
  const start = at++;
  if (code === char.OPEN_PARENTHESIS) {
    const inner = readExpression(CONDITIONAL, true);
    expect(char.CLOSE_PARENTHESIS, true);
    return builds ? { kind: "parentheses", inner, range: from(start) } : SKIMMED;
  }
  const operand = readExpression(UNARY, acrossLines);
  return builds ? { kind: "unary", operator: code === char.BANG ? "!" : "-", operand, range: from(start) } : SKIMMED;
}

function readNumber(): Expression {
  const start = (NUMBER.lastIndex = at);
  if (!NUMBER.test(text)) throw GIVE_UP;
  end = at = NUMBER.lastIndex;
  return builds ? { kind: "number", digits: text.slice(start, end), range: from(start) } : SKIMMED_LITERAL;
}

function readNamed(): Expression {
  const start = at;
  const name = readName();
  const code = adjacent();
  if (code === char.OPEN_PARENTHESIS) return readCall(name, start);
  if (code === char.COLON && text.charCodeAt(at + 1) === char.COLON) return readNamespacedCall(start);
  if (name.length > 5 || (name !== "true" && name !== "false" && name !== "null")) return readTraversal(name, start);
  if (!builds) return SKIMMED_LITERAL;
  return name === "null"
    ? { kind: "null", range: from(start) }
    : { kind: "bool", value: name === "true", range: from(start) };
}

function readNamespacedCall(start: number): Expression {
  while (text.startsWith("::", at)) {
    at += 2;
    readName();
  }
  if (adjacent() !== char.OPEN_PARENTHESIS) throw GIVE_UP;
  const name = text.slice(start, end);
  if (builds) return readCall(name, start, skimmedAt(start));
  // A call comes before its arguments, but where it ends is known only after them.
  const place = found.push(SKIMMED.range) - 1;
  readCall(name, start);
  found[place] = from(start);
  return SKIMMED;
}

function readCall(name: string, start: number, range?: Range): Expression {
  if (!builds && NEEDS_TREE.test(name)) throw GIVE_UP;
  const args = readList(char.CLOSE_PARENTHESIS);
  const expandLast = text.charCodeAt(at) === char.DOT && accept("...");
  expect(char.CLOSE_PARENTHESIS, true);
  return builds ? { kind: "call", name, args, expandLast, range: range ?? from(start) } : SKIMMED;
}

/** Reads from an opening bracket up to what follows the last item. */
function readList(closer: number): readonly Expression[] {
  const items: Expression[] = [];
  do {
    at++;
    if (peek(true) === closer) break;
    const item = readExpression(CONDITIONAL, true);
    if (builds) items.push(item);
  } while (text.charCodeAt(at) === char.COMMA);
  return compact(items);
}

function skimmedAt(start: number): Range | undefined {
  return nextSkimmed < skimmed.length && skimmed[nextSkimmed]?.startOffset === start
    ? skimmed[nextSkimmed++]
    : undefined;
}

function readTraversal(name: string, start: number): Expression {
  const known = builds ? skimmedAt(start) : undefined;
  const place = builds || (bound.length > 0 && bound.includes(name)) ? -1 : found.push(SKIMMED.range) - 1;
  const steps: StaticStep[] = [];
  let staticEnd = end;
  let computed: Step | undefined;
  for (let code = adjacent(); startsStep(code); code = adjacent()) {
    const step = readStep(code);
    if (step !== SKIMMED_ATTRIBUTE && !isStatic(step)) {
      computed = step;
      break;
    }
    if (builds) steps.push(step as StaticStep);
    staticEnd = end;
  }
  if (place >= 0) found[place] = new Range(source, start, staticEnd);
  const traversal: Expression = builds
    ? { kind: "traversal", name, steps: compact(steps), range: known ?? new Range(source, start, staticEnd) }
    : SKIMMED;
  return computed === undefined ? traversal : readAccess(traversal, start, [computed]);
}

function startsStep(code: number): boolean {
  return code === char.OPEN_BRACKET || (code === char.DOT && text.charCodeAt(end + 1) !== char.DOT);
}

function readAccess(accessed: Expression, start: number, steps: Step[]): Expression {
  readSteps(steps);
  return builds ? { kind: "access", source: accessed, steps, range: from(start) } : SKIMMED;
}

function readSteps(steps: Step[]): Step[] {
  for (let code = adjacent(); startsStep(code); code = adjacent()) steps.push(readStep(code));
  return steps;
}

function readStep(code: number): Step {
  const start = at++;
  if (code === char.DOT) {
    if ((end = at = identifierEnd(text, at)) === start + 1) throw GIVE_UP;
    return builds ? { kind: "attribute", name: text.slice(start + 1, end), range: from(start) } : SKIMMED_ATTRIBUTE;
  }
  if (text.startsWith("*]", at)) return readSplat(start);
  const key = readExpression(CONDITIONAL, true);
  expect(char.CLOSE_BRACKET, true);
  return { kind: "index", key, range: builds ? from(start) : SKIMMED.range };
}

function readSplat(start: number): Step {
  if (--levelsLeft < 0) throw GIVE_UP;
  end = at += 2;
  const each = readSteps([]);
  levelsLeft++;
  return builds ? { kind: "splat", each, range: from(start) } : SKIMMED_SPLAT;
}

function readQuoted(): Expression {
  const start = at++;
  let value = readText();
  if (text.charCodeAt(at) === char.QUOTE) {
    end = ++at;
    return builds ? { kind: "string", value, range: from(start) } : SKIMMED_LITERAL;
  }
  const parts: Expression[] = [];
  for (let textStart = start + 1; ; value = readText()) {
    if (builds && at > textStart) parts.push({ kind: "string", value, range: new Range(source, textStart, at) });
    if (text.charCodeAt(at) === char.QUOTE) break;
    if (!text.startsWith("${", at)) throw GIVE_UP;
    at += 2;
    const part = readExpression(CONDITIONAL, true);
    if (builds) parts.push(part);
    expect(char.CLOSE_BRACE, true);
    textStart = at;
  }
  end = ++at;
  return builds ? { kind: "template", parts: compact(parts), unwrap: parts.length === 1, range: from(start) } : SKIMMED;
}

function readText(): string {
  const start = (QUOTED_TEXT.lastIndex = at);
  QUOTED_TEXT.test(text);
  at = QUOTED_TEXT.lastIndex;
  return builds && at > start ? unescaped(text.slice(start, at)) : "";
}

function readTuple(): Expression {
  const start = at++;
  if (acceptKeyword("for")) return readFor(start, char.CLOSE_BRACKET);
  at = start;
  const items = readList(char.CLOSE_BRACKET);
  expect(char.CLOSE_BRACKET, true);
  return builds ? { kind: "tuple", items, range: from(start) } : SKIMMED;
}

function readObject(): Expression {
  const start = at++;
  if (acceptKeyword("for")) return readFor(start, char.CLOSE_BRACE);
  const items: ObjectItem[] = [];
  while (peek(true) !== char.CLOSE_BRACE) {
    const key = readKey();
    const separator = peek(false);
    if (separator !== char.EQUALS && separator !== char.COLON) throw GIVE_UP;
    at++;
    const value = readExpression(CONDITIONAL, false);
    if (builds) items.push({ key, value });
    const code = peek(false);
    if (code === char.COMMA) at++;
    else if (code !== char.CLOSE_BRACE && !endsLine(code)) throw GIVE_UP;
  }
  end = ++at;
  return builds ? { kind: "object", items: compact(items), range: from(start) } : SKIMMED;
}

/** A bare name stands for itself. */
function readKey(): Expression {
  const start = at;
  end = at = identifierEnd(text, at);
  const code = peek(false);
  if (end > start && (code === char.EQUALS || code === char.COLON))
    return builds ? { kind: "string", value: text.slice(start, end), range: from(start) } : SKIMMED;
  at = start;
  return readExpression(CONDITIONAL, false);
}

function readFor(start: number, closer: number): Expression {
  peek(true);
  const firstName = readName();
  const keyName = accept(",") ? firstName : undefined;
  peek(true);
  const valueName = keyName === undefined ? firstName : readName();
  if (!acceptKeyword("in")) throw GIVE_UP;
  const collection = readExpression(CONDITIONAL, true);
  expect(char.COLON, true);
  bound.push(firstName, valueName);
  const key = closer === char.CLOSE_BRACE ? readExpression(CONDITIONAL, true) : undefined;
  if (key !== undefined && !accept("=>")) throw GIVE_UP;
  const value = readExpression(CONDITIONAL, true);
  const group = key !== undefined && accept("...");
  const condition = acceptKeyword("if") ? readExpression(CONDITIONAL, true) : undefined;
  bound.length -= 2;
  expect(closer, true);
  if (!builds) return SKIMMED;
  return { kind: "for", keyName, valueName, collection, key, value, condition, group, range: from(start) };
}
