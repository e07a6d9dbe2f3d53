import type { Range } from "../diagnostics/range";
import { didYouMean } from "../diagnostics/suggest";
import type { Expression } from "./ast";
import { BACKSLASH, CARRIAGE_RETURN, DOLLAR, LINE_FEED, OPEN_BRACE, PERCENT, QUOTE } from "./characters";
import type { Cursor } from "./cursor";
import { readExpression } from "./expression";
import { readForClause, type ForClause } from "./for";
import { lineEnd } from "./lexer";
import { closesHeredoc, leadingSpaces, readEscape, withoutTrailingSpaces } from "./template-text";

/** A template as a flat list. Text never runs past the end of a line, because `~` and `<<-` work line by line. */
export type Piece = TextPiece | { readonly kind: "interpolation"; readonly expression: Expression } | Directive;

export interface TextPiece {
  readonly kind: "text";
  value: string;
  readonly start: number;
  readonly end: number;
}

export type Directive =
  | { readonly kind: "if"; readonly condition: Expression; readonly range: Range }
  | { readonly kind: "for"; readonly clause: ForClause; readonly range: Range }
  | { readonly kind: "else" | "endif" | "endfor"; readonly range: Range };

/** What ends the template: a quote, a line with the marker, or the end of the text. */
export type TemplateForm = { readonly kind: "quoted" | "bare" } | { readonly kind: "heredoc"; readonly marker: string };

const KEYWORDS = ["if", "else", "endif", "for", "endfor"];

/** Reads from the end of the current token, and leaves `cursor.end` after the end of the template. */
export function readPieces(cursor: Cursor, form: TemplateForm): Piece[] {
  const { text, start, newlinesMatter, depth } = cursor;
  const pieces: Piece[] = [];
  let stripNext = false;
  cursor.newlinesMatter = false;
  while (!readEnd(cursor, form, start)) {
    const at = cursor.end;
    if (opensSequence(text, at)) {
      const previous = pieces.at(-1);
      if (text[at + 2] === "~" && previous?.kind === "text") previous.value = stripEnd(previous.value, form);
      pieces.push(readSequence(cursor, at));
      // An end with no directive to close is reported later. Until then it must not earn room to nest in.
      if (cursor.depth < depth) cursor.depth = depth;
      stripNext = cursor.sees("~}");
    } else {
      const value = readText(cursor, form.kind);
      const kept = stripNext ? value.slice(leadingSpaces(value)) : value;
      pieces.push({ kind: "text", value: kept, start: at, end: cursor.end });
      stripNext = false;
    }
  }
  cursor.newlinesMatter = newlinesMatter;
  cursor.depth = depth;
  return pieces;
}

/** OpenTofu splits a line one character after a `$` or `%`, so there `~` reaches no further back than the line break. */
function stripEnd(value: string, form: TemplateForm): string {
  const split = form.kind === "quoted" ? null : /[$%][^\n](\r?\n)$/.exec(value.slice(-4));
  return split?.[1] === undefined ? withoutTrailingSpaces(value) : value.slice(0, -split[1].length);
}

function opensSequence(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return (code === DOLLAR || code === PERCENT) && text.charCodeAt(at + 1) === OPEN_BRACE;
}

function readEnd(cursor: Cursor, form: TemplateForm, start: number): boolean {
  if (form.kind === "heredoc") return readHeredocEnd(cursor, form.marker, start);
  const { text, end } = cursor;
  if (form.kind === "bare") return end >= text.length;
  if (end >= text.length) {
    cursor.fail(
      "Unterminated template string",
      'This string is never closed. End it with ".',
      cursor.range(start, end),
    );
  }
  const code = text.charCodeAt(end);
  if (code === LINE_FEED || code === CARRIAGE_RETURN) {
    const detail =
      "The line ends inside a string. Add the closing quote, or use \\n or a heredoc (<<EOT) for several lines.";
    cursor.fail("Invalid multi-line string", detail, cursor.range(end, end));
  }
  if (code === QUOTE) cursor.end++;
  return code === QUOTE;
}

function readHeredocEnd(cursor: Cursor, marker: string, start: number): boolean {
  const { text, end } = cursor;
  if (end >= text.length) {
    const { line } = cursor.range(start, start).start;
    const detail = `The heredoc that starts on line ${line} is never closed. End it with a line that holds only ${marker}.`;
    cursor.fail("Unterminated template string", detail, cursor.range(end, end));
  }
  if (text.charCodeAt(end - 1) !== LINE_FEED || !closesHeredoc(text, end, marker)) return false;
  cursor.end = text.indexOf(marker, end) + marker.length;
  if (lineEnd(text, end) === text.length) {
    const detail = `OpenTofu does not see the closing ${marker} unless a line break follows it. Add one.`;
    cursor.log.warn("Missing newline after heredoc", detail, cursor.range(end, cursor.end));
  }
  return true;
}

/** Reads up to a sequence, the closing quote or the end of the line. Unquoted text includes its line feed. */
function readText(cursor: Cursor, form: TemplateForm["kind"]): string {
  const { text } = cursor;
  const quoted = form === "quoted";
  let value = "";
  let from = cursor.end;
  let at = from;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === DOLLAR || code === PERCENT) {
      if (text.charCodeAt(at + 1) === OPEN_BRACE) break;
      if (text.charCodeAt(at + 1) === code && text.charCodeAt(at + 2) === OPEN_BRACE) {
        value += text.slice(from, at);
        from = at + 1;
        at += 2;
      }
      at++;
    } else if (!quoted) {
      at++;
      if (code === LINE_FEED) break;
      if (code !== CARRIAGE_RETURN || text.charCodeAt(at) === LINE_FEED) continue;
      if (form === "bare") return value + text.slice(from, at) + readRestAsText(cursor, at);
      const detail = 'This heredoc holds a carriage return with no line feed. Delete it, or write ${"\\r"}.';
      cursor.log.report("Invalid character", detail, cursor.range(at - 1, at));
    } else if (code === BACKSLASH) {
      const escape = readEscape(text, at) ?? invalidEscape(cursor, at);
      value += text.slice(from, at) + escape.value;
      from = at = escape.end;
    } else if (code === QUOTE || code === LINE_FEED || code === CARRIAGE_RETURN) {
      break;
    } else {
      at++;
    }
  }
  cursor.end = at;
  return value + text.slice(from, at);
}

/** After a carriage return that ends no line, OpenTofu takes all the rest of a template file as plain text. */
function readRestAsText(cursor: Cursor, from: number): string {
  cursor.end = cursor.text.length;
  return cursor.text.slice(from).replace(/([$%])\1\{/g, "$1{");
}

function invalidEscape(cursor: Cursor, at: number): { readonly value: string; readonly end: number } {
  const selector = cursor.text.charAt(at + 1);
  let detail =
    'The escapes are \\n, \\r, \\t, \\", \\\\, \\u and \\U. For a backslash itself, as in a path or a pattern, write two.';
  if (selector === "$" || selector === "%")
    detail = `To keep ${selector}{ as text, write ${selector}${selector}{ with no backslash.`;
  if (selector === "u" || selector === "U") {
    detail =
      "\\u takes four hexadecimal digits and \\U eight, which must name a character. For a backslash itself, write two.";
  }
  cursor.log.report("Invalid escape sequence", detail, cursor.range(at, Math.min(at + 2, cursor.text.length)));
  return { value: "", end: at + 1 };
}

/** Reads `${…}` or `%{…}`, and stops with the closing brace as the current token. */
function readSequence(cursor: Cursor, start: number): Piece {
  cursor.resumeAt(start + (cursor.text[start + 2] === "~" ? 3 : 2));
  if (cursor.text.charCodeAt(start) === PERCENT) return readDirective(cursor, start);
  const expression = readExpression(cursor);
  if (cursor.sees("}") || cursor.sees("~}")) return { kind: "interpolation", expression };
  if (cursor.sees("end") || cursor.sees('"')) {
    cursor.fail(
      "Unclosed template interpolation sequence",
      "This ${ has no closing }.",
      cursor.range(start, start + 2),
    );
  }
  return cursor.unexpected(
    "Extra characters after interpolation expression",
    "Expected } here. If this ${ is meant for another program, such as a shell, write $${ to keep it as text.",
  );
}

function readDirective(cursor: Cursor, start: number): Directive {
  const keywordRange = cursor.tokenRange();
  const advice = "After %{ comes if, else, endif, for or endfor. To keep %{ as text, write %%{.";
  const kind = cursor.expectName("Invalid template directive", advice);
  // A directive's content lies one level further down, until its end.
  if (kind === "if" || kind === "for") cursor.descend();
  switch (kind) {
    case "if":
      return { kind, condition: readExpression(cursor), range: closeDirective(cursor, kind, start) };
    case "for":
      return {
        kind,
        clause: readForClause(cursor, "Invalid 'for' directive"),
        range: closeDirective(cursor, kind, start),
      };
    case "endif":
    case "endfor":
      cursor.depth--;
      return { kind, range: closeDirective(cursor, kind, start) };
    case "else":
      return { kind, range: closeDirective(cursor, kind, start) };
    default:
      return cursor.fail("Invalid template control keyword", advice + didYouMean(kind, KEYWORDS), keywordRange);
  }
}

function closeDirective(cursor: Cursor, keyword: string, start: number): Range {
  if (!cursor.sees("}") && !cursor.sees("~}")) {
    const advice = keyword === "else" ? ' There is no "else if": put another %{ if } inside the else part.' : "";
    cursor.unexpected(`Extra characters in ${keyword} marker`, `Expected } to end the directive.${advice}`);
  }
  return cursor.range(start, cursor.end);
}
