// Reads the blocks that are laid out as usual and hold only everyday expressions. Like the reader of those, it gives up
// on anything else, and has no diagnostics.
import { compact, NONE } from "../compact";
import { Range, SourceFile } from "../diagnostics/range";
import type { Attribute, Block, Body } from "./ast";
import * as char from "./characters";
import { readEverydayAttribute } from "./everyday";

/** The most levels of blocks that it follows. */
const DEEPEST = 16;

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
 * Adds top-level blocks from `start` on, until it gives up on one. The arguments in those of the `skimmedTypes` are
 * skimmed. Gives the end of the last block that it added, or else `start`.
 */
export function addEverydayBlocks(
  blocks: Block[],
  file: SourceFile,
  start: number,
  nesting: number,
  skimmedTypes: ReadonlySet<string> | undefined,
): number {
  source = file;
  text = file.text;
  at = start;
  let end = start;
  for (let blockStart = at; nesting >= DEEPEST && skip(NAME); blockStart = at) {
    const type = text.slice(blockStart, at);
    skims = skimmedTypes?.has(type) === true;
    const block = readBlock(type, blockStart, nesting, 1);
    if (block === undefined || !skip(LINE_BREAKS)) break;
    blocks.push(block);
    end = block.body.range.endOffset;
  }
  return end;
}

function skip(pattern: RegExp): boolean {
  pattern.lastIndex = at;
  if (!pattern.test(text)) return false;
  at = pattern.lastIndex;
  return true;
}

function readBlock(type: string, start: number, nesting: number, depth: number): Block | undefined {
  const first = readLabel();
  const second = first === undefined ? undefined : readLabel();
  const labels = first === undefined ? NONE : second === undefined ? [first] : [first, second];
  const range = new Range(source, start, at);
  const body = depth <= DEEPEST && skip(OPENING) ? readBody(at - 1, nesting, depth) : undefined;
  return body && { type, labels, body, range };
}

function readLabel(): string | undefined {
  const start = at;
  return skip(LABEL) ? text.slice(text.indexOf('"', start) + 1, at - 1) : undefined;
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
  return new Set(attributes.map(({ name }) => name)).size < attributes.length;
}
