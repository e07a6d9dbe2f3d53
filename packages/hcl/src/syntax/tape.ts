// A tape is an expression as numbers, which take little memory and cost the garbage collector nothing. Each node has one
// entry, after those of its parts.
import type { Range } from "../diagnostics/range";

/** An entry is a kind, a start offset, an end offset, and a detail whose meaning the kind gives. */
export const ENTRY_SIZE = 4;

/** A name that no `for` binds. The detail counts its steps, as it does for the next two. */
export const MENTION = 0;
export const BOUND_NAME = 1;
export const ACCESS = 2;
/** With its quotes. */
export const STRING = 3;
/** A bare key, or the text between the interpolations of a template. */
export const TEXT = 4;
export const NUMBER = 5;
export const TRUE = 6;
export const FALSE = 7;
export const NULL = 8;
/** The detail counts the arguments. Before the first is the entry of its name. */
export const CALL = 9;
/** A call whose last argument is followed by `...`. */
export const EXPANDING_CALL = 10;
/** The detail counts the parts, items or operators of these four. */
export const TEMPLATE = 11;
export const TUPLE = 12;
export const OBJECT = 13;
export const BINARY = 14;
export const CONDITIONAL = 15;
export const NOT = 16;
export const NEGATION = 17;
export const PARENTHESES = 18;
/** The detail is a sum of the flags below. */
export const FOR = 19;
export const ATTRIBUTE_STEP = 20;
export const INDEX_STEP = 21;
/** The detail counts the steps for each element. */
export const SPLAT_STEP = 22;
/** An operator, or the name of a function or of a loop's variable. The detail is `HAS_NAMESPACE` or 0. */
export const WORD = 23;

export const HAS_NAMESPACE = 1;

export const HAS_KEY_NAME = 1;
export const HAS_KEY = 2;
export const HAS_GROUP = 4;
export const HAS_CONDITION = 8;

const SHEET_SIZE = 4096 * ENTRY_SIZE;

export interface Tape {
  /** Many tapes share a sheet, which lives for as long as one of them does. */
  readonly sheet: Int32Array;
  readonly start: number;
  readonly end: number;
  /**
   * In source order, the range of each traversal that no `for` binds, and of each call with a namespace. Their nodes
   * take these very ranges, so that a reference and its node can be matched by identity.
   */
  readonly mentions: readonly Range[];
}

export const NO_SHEET: Int32Array = new Int32Array(0);

let sheet = NO_SHEET;
let tapeStart = 0;
let tapeEnd = 0;

/** Drops whatever was recorded and not finished. */
export function startTape(): void {
  tapeEnd = tapeStart;
}

/** Unless it `isKept`, the next tape is written over it. */
export function finishTape(mentions: readonly Range[], isKept: boolean): Tape {
  const tape = { sheet, start: tapeStart, end: tapeEnd, mentions };
  if (isKept) tapeStart = tapeEnd;
  // A small tape must not keep a large sheet alive.
  if (sheet.length > SHEET_SIZE) {
    sheet = NO_SHEET;
    tapeStart = tapeEnd = 0;
  }
  return tape;
}

export function record(kind: number, start: number, end: number, detail: number): void {
  if (tapeEnd === sheet.length) moveToNewSheet();
  sheet[tapeEnd++] = kind;
  sheet[tapeEnd++] = start;
  sheet[tapeEnd++] = end;
  sheet[tapeEnd++] = detail;
}

function moveToNewSheet(): void {
  const written = sheet.subarray(tapeStart);
  sheet = new Int32Array(Math.max(SHEET_SIZE, 2 * written.length));
  sheet.set(written);
  tapeStart = 0;
  tapeEnd = written.length;
}
