import type { Cursor } from "./cursor";
import { lineEnd } from "./lexer";
import { SKIP_ITEM } from "./log";
import { closesHeredoc, heredocMarker } from "./template-text";

type Opener = "{" | "[" | "(" | "${";

const ASSIGNMENT = /[ \t]*=(?![=>])/y;

/**
 * After an error in the item at `start`, moves to the next item of the same body or object, or to the closing brace.
 * `depth` is that of the body or object.
 */
export function recover(cursor: Cursor, thrown: unknown, start: number, depth: number): void {
  if (thrown !== SKIP_ITEM) throw thrown;
  cursor.depth = depth;
  cursor.newlinesMatter = true;
  cursor.resumeAt(start);
  const open: Opener[] = [];
  do {
    skipToken(cursor, open);
    cursor.skipNewlines();
  } while (!atNextItem(cursor, open));
}

function atNextItem(cursor: Cursor, open: Opener[]): boolean {
  if (cursor.sees("end")) return true;
  const startsLine = cursor.newlineAt >= 0;
  if (cursor.sees("}") || (startsLine && startsAssignment(cursor))) {
    // Neither can stand in a list or a call, so those were never closed.
    while (open.at(-1) === "[" || open.at(-1) === "(" || (open.at(-1) === "${" && !cursor.sees("}"))) open.pop();
  }
  return open.length === 0 && (startsLine || cursor.sees("}"));
}

function startsAssignment(cursor: Cursor): boolean {
  ASSIGNMENT.lastIndex = cursor.end;
  return cursor.sees("name") && ASSIGNMENT.test(cursor.text);
}

function skipToken(cursor: Cursor, open: Opener[]): void {
  const { token } = cursor;
  let end = cursor.end;
  if (token === "{" || token === "[" || token === "(") open.push(token);
  else if ((token === "]" && open.at(-1) === "[") || (token === ")" && open.at(-1) === "(")) open.pop();
  else if (token === '"' || ((token === "}" || token === "~}") && open.pop() === "${")) end = skipQuoted(cursor, open);
  else if (token === "heredoc") end = skipHeredoc(cursor);
  cursor.resumeAt(end);
}

/** Stops after the closing quote or the start of an interpolation, or else at the end of the line. */
function skipQuoted({ text, end }: Cursor, open: Opener[]): number {
  for (let at = end; at < text.length; at++) {
    const character = text[at];
    if (character === '"') return at + 1;
    if (character === "\n") return at;
    if (character === "\\" && text[at + 1] !== "\n") at++;
    if ((character === "$" || character === "%") && text[at + 1] === "{" && text[at - 1] !== character) {
      open.push("${");
      return at + 2;
    }
  }
  return text.length;
}

function skipHeredoc(cursor: Cursor): number {
  const { text } = cursor;
  const marker = heredocMarker(cursor.word());
  for (let at = cursor.end; at < text.length;) {
    const end = lineEnd(text, at);
    if (closesHeredoc(text, at, marker)) return end;
    at = end + 1;
  }
  return text.length;
}
