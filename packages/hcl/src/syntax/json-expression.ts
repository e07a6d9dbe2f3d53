import { formatPlace, type Range } from "../diagnostics/range";
import type { Expression, ObjectItem } from "./ast";
import { asKey } from "./collections";
import { Cursor, type EmbeddedText } from "./cursor";
import { readLoneExpression } from "./expression";
import type { JsonMember, JsonNode, JsonString } from "./json";
import { SKIP_ITEM, type SyntaxLog } from "./log";
import { readBareTemplate } from "./template";

/** How the strings anywhere in an attribute's value are read. */
export type JsonStringMode = "template" | "literal" | "expression";

export interface JsonReading {
  readonly log: SyntaxLog;
  readonly mode: JsonStringMode;
  /** Only the provider's schema could tell whether the value is nested blocks, whose names may repeat. */
  readonly mayBeBlocks: boolean;
}

export const COMMENT_KEY = "//";

/** `nesting` is the number of levels that are left. */
export function expressionFromJson(node: JsonNode, reading: JsonReading, nesting: number): Expression {
  switch (node.kind) {
    case "string":
      return readString(node, reading, nesting);
    case "array":
      return {
        kind: "tuple",
        items: node.items.map((item) => expressionFromJson(item, reading, nesting - 1)),
        range: node.range,
      };
    case "object": {
      const members = distinctMembers(
        node.members,
        reading.log,
        "Duplicate object attribute",
        () => reading.mayBeBlocks,
      );
      return {
        kind: "object",
        items: members.map((member) => readItem(member, reading, nesting - 1)),
        range: node.range,
      };
    }
    default:
      return node;
  }
}

function readItem({ key, value }: JsonMember, reading: JsonReading, nesting: number): ObjectItem {
  return { key: asKey(readString(key, reading, nesting)), value: expressionFromJson(value, reading, nesting) };
}

/** Reports each repeated key, except that the bodies of what may be blocks are gathered into one array. */
export function distinctMembers(
  members: readonly JsonMember[],
  log: SyntaxLog,
  summary: string,
  mayBeBlocks: (name: string) => boolean,
): JsonMember[] {
  const groups = new Map<string, { readonly first: JsonMember; readonly values: JsonNode[] }>();
  for (const member of members) {
    const { key, value } = member;
    const group = groups.get(key.value);
    if (group === undefined) {
      groups.set(key.value, { first: member, values: [value] });
    } else if (
      mayBeBlocks(key.value) &&
      (key.value === COMMENT_KEY || (isContainer(value) && isContainer(group.first.value)))
    ) {
      group.values.push(value);
    } else {
      log.report(
        summary,
        `This key is already set at ${formatPlace(group.first.key.range)}. Remove one of the two.`,
        key.range,
      );
    }
  }
  return Array.from(groups.values(), ({ first, values }) => {
    if (values.length === 1) return first;
    const items = values.flatMap((value) => (value.kind === "array" ? value.items : [value]));
    return { key: first.key, value: { kind: "array", items, range: first.value.range } };
  });
}

function isContainer(node: JsonNode): boolean {
  return node.kind === "object" || node.kind === "array";
}

function readString(node: JsonString, { log, mode }: JsonReading, nesting: number): Expression {
  if (mode === "literal" || (mode === "template" && !/[$%]\{/.test(node.value))) return node;
  const cursor = new Cursor(node.range.source, nesting, log, embed(node.value, node.range));
  try {
    return mode === "template" ? { ...readBareTemplate(cursor), range: node.range } : readLoneExpression(cursor);
  } catch (thrown) {
    if (thrown !== SKIP_ITEM) throw thrown;
    return { kind: "invalid", range: node.range };
  }
}

/** An escape is longer in the file than the one code unit that it stands for. */
function embed(text: string, range: Range): EmbeddedText {
  const start = range.startOffset + 1;
  const end = range.endOffset - 1;
  if (end - start === text.length) return { text, offsetInFile: (offset) => start + offset };
  const written = range.source.text;
  const offsets: number[] = [];
  for (let at = start; at < end; at++) {
    offsets.push(at);
    if (written[at] === "\\") at += written[at + 1] === "u" ? 5 : 1;
  }
  return { text, offsetInFile: (offset) => offsets[offset] ?? end };
}
