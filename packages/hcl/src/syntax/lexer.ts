import type { BinaryOperator } from "./ast";
import {
  CARRIAGE_RETURN,
  DOT,
  HASH,
  isDigit,
  LESS,
  LINE_FEED,
  MINUS,
  PLUS,
  SLASH,
  SPACE,
  STAR,
  TAB,
} from "./characters";
import { identifierEnd } from "./identifier";

type Bracket = "{" | "}" | "[" | "]" | "(" | ")" | "~}";
type Punctuation = Bracket | "=" | "=>" | "," | "." | "..." | ":" | "::" | "?" | "!" | '"';
export type Token = BinaryOperator | Punctuation | "name" | "number" | "heredoc" | "newline" | "end" | "invalid";

/** The tokens that begin with each ASCII character, longest first. */
const SYMBOLS: (Token[] | undefined)[] = new Array<undefined>(0x80).fill(undefined);
// prettier-ignore
for (const symbol of [
  "...", "::", "==", "=>", "!=", "<=", ">=", "&&", "||", "~}",
  "{", "}", "[", "]", "(", ")", "=", ",", ".", ":", "?", "!", '"', "<", ">", "+", "-", "*", "/", "%",
] as const) {
  (SYMBOLS[symbol.charCodeAt(0)] ??= []).push(symbol);
}

/** Those that begin no longer token, heredoc or comment. */
const LONE_SYMBOLS = SYMBOLS.map((symbols) =>
  symbols?.length === 1 && symbols[0]?.length === 1 && symbols[0] !== "/" ? symbols[0] : undefined,
);

/**
 * Holds one token at a time, in its own fields. It never looks past that token, so at a quote or a heredoc's opening
 * line the template parser can read the text itself, and then say where tokens resume.
 */
export class Lexer {
  readonly text: string;
  /** What the grammar sees: "newline" where one matters and comes before the next token. */
  token: Token = "end";
  start = 0;
  end = 0;
  previousEnd = 0;
  /** Newlines matter in a body and in an object, but not inside other brackets. */
  newlinesMatter = false;
  /** The first line break between the previous token and this one, or -1. */
  newlineAt = -1;
  private afterNewline: Token = "end";
  /** Saves searching again and again for the end of a comment that has none. */
  private commentsCanClose = true;

  constructor(text: string) {
    this.text = text;
  }

  /** The text of the current token. */
  word(): string {
    return this.text.slice(this.start, this.end);
  }

  isKeyword(keyword: string): boolean {
    return (
      this.token === "name" && this.end - this.start === keyword.length && this.text.startsWith(keyword, this.start)
    );
  }

  /** This is a method because TypeScript would keep its narrowing of the field across `next()`. */
  sees(token: Token): boolean {
    return this.token === token;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  skipNewlines(): void {
    this.token = this.afterNewline;
  }

  /** Steps over a bracket, beyond which newlines do or do not matter. Returns whether they did before it. */
  crossBracket(newlinesMatter: boolean): boolean {
    const before = this.newlinesMatter;
    this.newlinesMatter = newlinesMatter;
    this.next();
    return before;
  }

  resumeAt(offset: number): void {
    this.end = offset;
    this.next();
  }

  next(): void {
    const { text, end } = this;
    this.previousEnd = end;
    // Most tokens follow at once or after one space, and are a name or a lone symbol.
    const at = end + 1 < text.length && text.charCodeAt(end) === SPACE ? end + 1 : end;
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const token = code >= 0x61 && code <= 0x7a ? "name" : code < 0x80 ? LONE_SYMBOLS[code] : undefined;
    if (token === undefined) {
      this.afterNewline = this.scan((this.start = this.skipBlanks(at)));
      this.token = this.newlinesMatter && this.newlineAt >= 0 ? "newline" : this.afterNewline;
    } else {
      this.start = at;
      this.end = token === "name" ? identifierEnd(text, at) : at + 1;
      this.newlineAt = -1;
      this.token = this.afterNewline = token;
    }
  }

  private skipBlanks(from: number): number {
    const { text } = this;
    let newlineAt = -1;
    let at = from;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === SPACE || code === TAB) {
        at++;
      } else if (code === LINE_FEED || (code === CARRIAGE_RETURN && text.charCodeAt(at + 1) === LINE_FEED)) {
        if (newlineAt < 0) newlineAt = at;
        at++;
      } else {
        const end = code === HASH || code === SLASH ? this.commentEnd(at) : at;
        if (end === at) break;
        at = end;
      }
    }
    this.newlineAt = newlineAt;
    return at;
  }

  private commentEnd(start: number): number {
    const { text } = this;
    const second = text.charCodeAt(start + 1);
    if (text.charCodeAt(start) === HASH || second === SLASH) return lineEnd(text, start);
    if (second !== STAR || !this.commentsCanClose) return start;
    const close = text.indexOf("*/", start + 2);
    if (close >= 0) return close + 2;
    this.commentsCanClose = false;
    return start;
  }

  private scan(start: number): Token {
    const { text } = this;
    if (start >= text.length) return this.found("end", start);
    const code = text.charCodeAt(start);
    const symbols = code < 0x80 ? SYMBOLS[code] : undefined;
    if (symbols === undefined) {
      if (isDigit(code)) return this.found("number", numberEnd(text, start));
      const end = identifierEnd(text, start);
      if (end > start) return this.found("name", end);
    } else {
      const content = code === LESS ? heredocContentStart(text, start) : -1;
      if (content >= 0) return this.found("heredoc", content);
      for (let index = 0, symbol = symbols[0]; symbol !== undefined; symbol = symbols[++index]) {
        if (symbol.length === 1 || text.startsWith(symbol, start)) return this.found(symbol, start + symbol.length);
      }
    }
    return this.found("invalid", start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1));
  }

  private found(token: Token, end: number): Token {
    this.end = end;
    return token;
  }
}

/** The offset of the next line feed, or the end of the text. */
export function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

/** Takes any run of digits, dots and exponents, so `1.2.3` is one bad number. A last dot is left for the next token. */
function numberEnd(text: string, start: number): number {
  let end = start + 1;
  for (let at = end; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === DOT) continue;
    if (code === 0x65 || code === 0x45) {
      const sign = text.charCodeAt(++at);
      if (sign === PLUS || sign === MINUS) at++;
    }
    if (!isDigit(text.charCodeAt(at))) break;
    end = at + 1;
  }
  return end;
}

/** The offset after a line ending in `<<NAME` or `<<-NAME`, or -1 if that is not what stands at `start`. */
function heredocContentStart(text: string, start: number): number {
  if (text.charCodeAt(start + 1) !== LESS) return -1;
  const nameStart = start + (text.charCodeAt(start + 2) === MINUS ? 3 : 2);
  const nameEnd = identifierEnd(text, nameStart);
  const lineFeed = text.charCodeAt(nameEnd) === CARRIAGE_RETURN ? nameEnd + 1 : nameEnd;
  return nameEnd > nameStart && text.charCodeAt(lineFeed) === LINE_FEED ? lineFeed + 1 : -1;
}
