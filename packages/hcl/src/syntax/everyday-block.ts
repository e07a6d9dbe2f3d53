// Reads a whole block whose arguments are all for the everyday reader, and in the same way gives up on anything else.
import { compact, NONE } from "../compact";
import { Range, SourceFile } from "../diagnostics/range";
import type { Attribute, Block, Body } from "./ast";
import * as char from "./characters";
import { readEverydayAttribute } from "./everyday";

/** The most levels of blocks that it follows. */
const DEEPEST = 16;
const SEARCHABLE_ATTRIBUTES = 8;

const NAME = /[A-Za-z_][\w-]*/y;
const LABEL = /[ \t]+"[\w-]*"/y;
const OPENING = /[ \t]*\{/y;
const ASSIGNMENT = /[ \t]*=(?![=>])[ \t]*/y;
/** The end of a line, and the blank lines and comments after it. The bound keeps the search off the stack. */
const LINE_BREAKS = /(?:[ \t]*(?:(?:#|\/\/)[^\n]*|\r)?\n){1,999}[ \t]*/y;

let source = new SourceFile("", "");
let text = "";
let at = 0;
let skims = false;

/**
 * Reads the top-level block at `start`, whose arguments are skimmed if it is of one of the `skimmedTypes`. Its last line
 * ends with it. Undefined where it gives up.
 */
export function readEverydayBlock(
  file: SourceFile,
  start: number,
  nesting: number,
  skimmedTypes: ReadonlySet<string> | undefined,
): Block | undefined {
  source = file;
  text = file.text;
  at = start;
  if (nesting < DEEPEST || !skip(NAME)) return undefined;
  const type = text.slice(start, at);
  skims = skimmedTypes?.has(type) === true;
  const block = readBlock(type, start, nesting, 1);
  return skip(LINE_BREAKS) ? block : undefined;
}

/** Where the next item starts, after the block that was just read. */
export function afterEverydayBlock(): number {
  return at;
}

function skip(pattern: RegExp): boolean {
  pattern.lastIndex = at;
  if (!pattern.test(text)) return false;
  at = pattern.lastIndex;
  return true;
}

function readBlock(type: string, start: number, nesting: number, depth: number): Block | undefined {
  let labels: readonly string[] = NONE;
  for (let from = at; skip(LABEL); from = at) {
    const label = text.slice(text.indexOf('"', from) + 1, at - 1);
    if (labels.length === 2) return undefined;
    labels = labels.length === 0 ? [label] : [labels[0] as string, label];
  }
  const range = new Range(source, start, at);
  const body = depth <= DEEPEST && skip(OPENING) ? readBody(at - 1, nesting, depth) : undefined;
  return body && { type, labels, body, range };
}

function readBody(start: number, nesting: number, depth: number): Body | undefined {
  let attributes: Attribute[] | undefined;
  let blocks: Block[] | undefined;
  if (text.charCodeAt(at) !== char.CLOSE_BRACE && !skip(LINE_BREAKS)) return undefined;
  while (text.charCodeAt(at) !== char.CLOSE_BRACE) {
    const itemStart = at;
    if (!skip(NAME)) return undefined;
    const name = text.slice(itemStart, at);
    if (skip(ASSIGNMENT)) {
      const attribute = readEverydayAttribute(source, name, itemStart, at, nesting - depth, skims);
      if (attribute === undefined) return undefined;
      at = attribute.range.endOffset;
      attributes = withItem(attributes, attribute);
    } else {
      const block = readBlock(name, itemStart, nesting, depth + 1);
      if (block === undefined) return undefined;
      blocks = withItem(blocks, block);
    }
    if (!skip(LINE_BREAKS)) return undefined;
  }
  if (attributes !== undefined && attributes.length > 1 && hasRepeat(attributes)) return undefined;
  return { attributes: finished(attributes), blocks: finished(blocks), range: new Range(source, start, ++at) };
}

/** Most lists have one item, and a push would make room for 17. */
function withItem<Item>(items: Item[] | undefined, item: Item): Item[] {
  if (items === undefined) return [item];
  items.push(item);
  return items;
}

function finished<Item>(items: Item[] | undefined): readonly Item[] {
  return items === undefined ? NONE : items.length === 1 ? items : compact(items);
}

function hasRepeat(attributes: readonly Attribute[]): boolean {
  const names = attributes.map(({ name }) => name);
  if (names.length > SEARCHABLE_ATTRIBUTES) return new Set(names).size < names.length;
  return names.some((name, index) => names.indexOf(name) < index);
}
