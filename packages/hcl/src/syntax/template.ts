import { compact } from "../compact";
import type { Range } from "../diagnostics/range";
import type { Expression, TemplatePart } from "./ast";
import type { Cursor } from "./cursor";
import { readPieces, type Directive, type Piece, type TextPiece } from "./template-pieces";
import { heredocMarker, leadingSpaces } from "./template-text";

const PLAIN_STRING = /[^"\\$%\r\n]*"/y;

export function readQuoted(cursor: Cursor): Expression {
  const { text, start } = cursor;
  PLAIN_STRING.lastIndex = start + 1;
  if (PLAIN_STRING.test(text)) {
    const end = PLAIN_STRING.lastIndex;
    cursor.resumeAt(end);
    return { kind: "string", value: text.slice(start + 1, end - 1), range: cursor.range(start, end) };
  }
  return finish(cursor, readPieces(cursor, { kind: "quoted" }), start);
}

export function readHeredoc(cursor: Cursor): Expression {
  const { start } = cursor;
  const opening = cursor.word();
  const pieces = readPieces(cursor, { kind: "heredoc", marker: heredocMarker(opening) });
  if (opening.startsWith("<<-")) removeIndent(pieces);
  if (pieces.some((piece) => piece.kind === "text" && piece.value.endsWith("\r\n"))) {
    const detail =
      "As in OpenTofu, the heredocs of this file keep its CRLF line ends, so their values differ from those in a " +
      "copy with LF. For the same values everywhere, save the file with LF.";
    cursor.log.warn("Heredoc with CRLF line ends", detail, cursor.range(start, start + opening.trimEnd().length));
  }
  return finish(cursor, pieces, start);
}

/** Reads all of the text as a template with no quotes, as a template file is. */
export function readBareTemplate(cursor: Cursor): Expression {
  const outerReach = cursor.descend();
  const template = finish(cursor, readPieces(cursor, { kind: "bare" }), 0);
  cursor.ascend(outerReach);
  return template;
}

function finish(cursor: Cursor, pieces: readonly Piece[], start: number): Expression {
  const range = cursor.range(start, cursor.end);
  const parts = flatParts(cursor, pieces) ?? compact(new Nester(cursor, pieces).readAll());
  cursor.next();
  const first = parts[0];
  if (parts.length <= 1 && pieces.every((piece) => piece.kind === "text")) {
    return { kind: "string", value: first?.kind === "string" ? first.value : "", range };
  }
  return { kind: "template", parts, unwrap: pieces.length === 1, range };
}

/** The parts of the commonest template, with no directive to pair and no lines to join. */
function flatParts(cursor: Cursor, pieces: readonly Piece[]): readonly TemplatePart[] | undefined {
  const parts = new Array<TemplatePart>(pieces.length);
  for (let at = 0; at < pieces.length; at++) {
    const piece = pieces[at] as Piece;
    if (piece.kind === "interpolation") parts[at] = piece.expression;
    else if (piece.kind !== "text" || (at > 0 && pieces[at - 1]?.kind === "text")) return undefined;
    else parts[at] = { kind: "string", value: piece.value, range: cursor.range(piece.start, piece.end) };
  }
  return parts;
}

/** Runs after `~` has done its work, so a line whose break was stripped counts as part of the line before it. */
function removeIndent(pieces: readonly Piece[]): void {
  const indented: TextPiece[] = [];
  let least = Infinity;
  let startsLine = true;
  for (const piece of pieces) {
    if (piece.kind !== "text") {
      if (startsLine) return;
      continue;
    }
    const endsLine = piece.value.endsWith("\n");
    const indent = leadingSpaces(piece.value);
    if (startsLine && !(endsLine && indent === piece.value.length)) {
      least = Math.min(least, indent);
      indented.push(piece);
    }
    startsLine = endsLine;
  }
  for (const piece of indented) piece.value = piece.value.slice(least);
}

/** Turns the flat pieces into a tree, by pairing each directive with its end. */
class Nester {
  private readonly cursor: Cursor;
  private readonly pieces: readonly Piece[];
  private index = 0;

  constructor(cursor: Cursor, pieces: readonly Piece[]) {
    this.cursor = cursor;
    this.pieces = pieces;
  }

  readAll(): TemplatePart[] {
    const { parts, closer } = this.readParts();
    if (closer !== undefined)
      this.misplaced(closer, "No directive is open here. Remove it, or add its %{ if } or %{ for }.");
    return parts;
  }

  private readParts(): { parts: TemplatePart[]; closer: Directive | undefined } {
    const parts: TemplatePart[] = [];
    for (let piece = this.pieces[this.index++]; piece !== undefined; piece = this.pieces[this.index++]) {
      if (piece.kind === "text") parts.push(this.joinText(piece));
      else if (piece.kind === "interpolation") parts.push(piece.expression);
      else if (piece.kind === "if") parts.push(this.readIf(piece.condition, piece.range));
      else if (piece.kind === "for") {
        const { parts: body, closer } = this.readParts();
        parts.push({ kind: "for-directive", ...piece.clause, body, range: this.close(piece.range, closer, "endfor") });
      } else return { parts, closer: piece };
    }
    return { parts, closer: undefined };
  }

  private joinText(first: TextPiece): Expression {
    let { value, end } = first;
    for (let piece = this.pieces[this.index]; piece?.kind === "text"; piece = this.pieces[++this.index]) {
      value += piece.value;
      end = piece.end;
    }
    return { kind: "string", value, range: this.cursor.range(first.start, end) };
  }

  private readIf(condition: Expression, opening: Range): TemplatePart {
    const first = this.readParts();
    const second = first.closer?.kind === "else" ? this.readParts() : { parts: [], closer: first.closer };
    const range = this.close(opening, second.closer, "endif");
    return { kind: "if-directive", condition, whenTrue: first.parts, whenFalse: second.parts, range };
  }

  private close(opening: Range, closer: Directive | undefined, expected: "endif" | "endfor"): Range {
    if (closer?.kind === expected) return opening.through(closer.range);
    const detail = `The directive on line ${opening.start.line} is still open. End it with %{ ${expected} }.`;
    if (closer !== undefined) this.misplaced(closer, detail);
    return this.cursor.fail("Unexpected end of template", detail, this.cursor.range(this.cursor.end, this.cursor.end));
  }

  private misplaced(closer: Directive, detail: string): never {
    this.cursor.fail(`Unexpected ${closer.kind} directive`, detail, closer.range);
  }
}
