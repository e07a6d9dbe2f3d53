import { Range, type SourceFile } from "../diagnostics/range";
import type { Attribute, Block, Body } from "./ast";
import { parseJson, type JsonMember, type JsonNode, type JsonString } from "./json";
import { COMMENT_KEY, distinctMembers, expressionFromJson, type JsonStringMode } from "./json-expression";
import { SyntaxLog } from "./log";
import type { ParsedFile, SyntaxLimits } from "./parser";

export type { JsonStringMode };

/** JSON does not show which keys are blocks, so the caller says. Any other key is an attribute. */
export interface JsonBodySchema {
  readonly blocks?: ReadonlyMap<string, JsonBlockSchema>;
  readonly attributes?: ReadonlyMap<string, JsonStringMode>;
  readonly otherAttributes?: JsonStringMode;
  /** How to read any other key with a `dynamic` block somewhere inside, which shows that it is a block too. */
  readonly aroundDynamic?: JsonBlockSchema;
}

interface JsonBlockSchema {
  readonly labels: number;
  readonly body: JsonBodySchema;
}

const WRONG_TYPE = "Incorrect JSON value type";

/** Turns a file in JSON syntax into the tree that the native syntax gives. */
export function parseJsonFile(source: SourceFile, schema: JsonBodySchema, limits: SyntaxLimits): ParsedFile {
  const empty: Body = { attributes: [], blocks: [], range: new Range(source, 0, source.text.length) };
  const { node, diagnostics } = parseJson(source, limits);
  if (node === undefined) return { body: empty, diagnostics };
  const log = new SyntaxLog();
  if (node.kind !== "object" && node.kind !== "array") {
    log.report("Root value must be object", "Put the content of the file in { }.", node.range);
    return { body: empty, diagnostics: log.diagnostics };
  }
  const body = log.attempt(
    () => readBody(node, schema, log, limits.nesting),
    () => node.range,
  );
  return { body: body ?? empty, diagnostics: log.diagnostics };
}

function readBody(node: JsonNode, schema: JsonBodySchema, log: SyntaxLog, nesting: number): Body {
  const blocks: Block[] = [];
  const others: JsonMember[] = [];
  for (const member of membersOf(node, log, "the arguments of the block")) {
    const blockSchema = schema.blocks?.get(member.key.value) ?? impliedBlock(member, schema);
    if (blockSchema === undefined) {
      if (member.key.value !== COMMENT_KEY) others.push(member);
      continue;
    }
    for (const { labels, content } of findBlocks(member.value, member.key.value, [], blockSchema.labels, log)) {
      const body = readBody(content, blockSchema.body, log, nesting - 1);
      const { range } = labels.at(-1) ?? member.key;
      blocks.push({ type: member.key.value, labels: labels.map((label) => label.value), body, range });
    }
  }
  return { attributes: readAttributes(others, schema, log, nesting), blocks, range: node.range };
}

function impliedBlock({ key, value }: JsonMember, schema: JsonBodySchema): JsonBlockSchema | undefined {
  const isFree = key.value !== COMMENT_KEY && schema.attributes?.has(key.value) !== true;
  return schema.aroundDynamic !== undefined && isFree && holdsDynamic(value) ? schema.aroundDynamic : undefined;
}

/** A map may have a key named `dynamic` too, so what is under it must have the form of the block. */
function holdsDynamic(node: JsonNode): boolean {
  return objectsIn(node).some(({ members }) =>
    members.some(({ key, value }) => (key.value === "dynamic" && labelsDynamic(value)) || holdsDynamic(value)),
  );
}

function labelsDynamic(node: JsonNode): boolean {
  const bodies = objectsIn(node).flatMap(({ members }) => members.flatMap(({ value }) => objectsIn(value)));
  return bodies.some(({ members }) =>
    ["for_each", "content"].every((name) => members.some(({ key }) => key.value === name)),
  );
}

function objectsIn(node: JsonNode): readonly Extract<JsonNode, { kind: "object" }>[] {
  return (node.kind === "array" ? node.items : [node]).filter((item) => item.kind === "object");
}

function readAttributes(
  members: readonly JsonMember[],
  schema: JsonBodySchema,
  log: SyntaxLog,
  nesting: number,
): Attribute[] {
  const mayBeBlocks = (name: string): boolean => schema.blocks !== undefined && schema.attributes?.has(name) !== true;
  const isOnlyValues = schema.blocks === undefined || (schema.blocks.size === 0 && schema.attributes?.size === 0);
  const summary = isOnlyValues ? "Duplicate attribute definition" : "Duplicate argument";
  return distinctMembers(members, log, summary, mayBeBlocks).map(({ key, value }) => {
    const mode = schema.attributes?.get(key.value) ?? schema.otherAttributes ?? "template";
    const expression = expressionFromJson(value, { log, mode, mayBeBlocks: mayBeBlocks(key.value) }, nesting);
    return { name: key.value, expression, range: key.range.through(value.range) };
  });
}

/** Each label is one level of objects. Below the last, an array holds several blocks, and null holds none. */
function findBlocks(
  node: JsonNode,
  type: string,
  labels: readonly JsonString[],
  labelCount: number,
  log: SyntaxLog,
): { readonly labels: readonly JsonString[]; readonly content: JsonNode }[] {
  if (labels.length === labelCount) {
    if (node.kind === "object") return [{ labels, content: node }];
    if (node.kind === "array") return node.items.map((content) => ({ labels, content }));
    if (node.kind !== "null")
      log.report(WRONG_TYPE, `Expected an object with the arguments of the ${type} block.`, node.range);
    return [];
  }
  const earlierErrors = log.errorCount;
  const members = membersOf(node, log, `the labels of ${type} blocks`);
  if (members.length === 0 && log.errorCount === earlierErrors) {
    log.report(
      "Missing block label",
      `Expected a key that is a label of a ${type} block. Add one, or remove this.`,
      node.range,
    );
  }
  return members.flatMap(({ key, value }) => findBlocks(value, type, [...labels, key], labelCount, log));
}

/** An array of objects counts as one object with all their members. */
function membersOf(node: JsonNode, log: SyntaxLog, keys: string): readonly JsonMember[] {
  if (node.kind === "null") return [];
  return (node.kind === "array" ? node.items : [node]).flatMap((item) => {
    if (item.kind === "object") return item.members;
    log.report(WRONG_TYPE, `Expected an object whose keys are ${keys}.`, item.range);
    return [];
  });
}
