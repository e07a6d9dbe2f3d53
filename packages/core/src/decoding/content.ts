import { compact } from "@tfwalk/hcl/compact";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { isJson, type Decoder } from "./decoder";
import type { Foreign } from "./model";
import type { BlockSchema, Schema } from "./schema";

/** A body, sorted by a schema. */
export interface Content {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly Block[];
  /** What the schema does not list, with the content of the `_` block, which escapes from the schema. */
  readonly rest: Body;
  readonly foreign: Foreign;
}

/** `owner` is undefined for a whole file. */
export function readContent(body: Body, schema: Schema, decoder: Decoder, owner?: Block): Content {
  const attributes = new Map<string, Attribute>();
  const blocks: Block[] = [];
  const otherAttributes: Attribute[] = [];
  const otherBlocks: Block[] = [];
  const foreign: (Attribute | Block)[] = [];
  const isOpen = schema.otherAttributes !== undefined;

  for (const attribute of body.attributes) {
    const mode = schema.attributes.get(attribute.name);
    if (mode === undefined) {
      if (isOpen) otherAttributes.push(attribute);
      else decoder.report([unexpectedArgument(attribute, schema, owner)]);
    } else if (schema.foreign.includes(attribute.name)) {
      noteForeign(`the argument ${attribute.name}`, "Unsupported argument", attribute.range, decoder);
      // A type or a keyword only looks like a reference.
      if (mode === "template") foreign.push(attribute);
    } else attributes.set(attribute.name, attribute);
  }

  for (let at = 0; at < body.blocks.length; at++) {
    const block = body.blocks[at] as Block;
    const expected = block.type === "dynamic" ? undefined : schema.blocks.get(block.type);
    if (expected === undefined) {
      if (isOpen) otherBlocks.push(block);
      else decoder.report([unexpectedBlock(block, schema, owner)]);
    } else if (schema.foreign.includes(block.type)) {
      noteForeign(`${block.type} blocks`, "Unsupported block type", block.range, decoder);
      foreign.push(block);
    } else if (block.labels.length === expected.labels) blocks.push(block);
    else decoder.report([wrongLabels(block, expected)]);
  }

  if (owner !== undefined && !decoder.isOverride) {
    for (const name of schema.required) if (!attributes.has(name)) decoder.report([missingArgument(name, owner)]);
  }
  const rest = { attributes: compact(otherAttributes), blocks: compact(otherBlocks), range: body.range };
  const escape = decoder.single(blocks, "_", "Duplicate escaping block");
  return {
    attributes,
    blocks,
    rest: escape === undefined ? rest : joinBodies(rest, escape.body, decoder),
    foreign: compact(foreign),
  };
}

export function contentOf(block: Block, schema: Schema, decoder: Decoder): Content {
  return readContent(block.body, schema, decoder, block);
}

/** The arguments of a body that may hold no blocks. */
export function onlyAttributes(body: Body, decoder: Decoder): readonly Attribute[] {
  if (body.blocks.length === 0) return body.attributes;
  for (const { type, range } of body.blocks) {
    decoder.error(
      { code: "unexpected-block", text: `Unexpected "${type}" block` },
      `Only arguments belong here. Did you mean ${type} = { … }?`,
      range,
    );
  }
  return body.attributes;
}

function noteForeign(what: string, summary: string, range: Range, decoder: Decoder): void {
  const detail =
    `Only Terraform or a newer OpenTofu accepts ${what} here; OpenTofu 1.11 does not. ` +
    "tfwalk counts the references inside, but evaluates nothing there.";
  decoder.warn(summary, detail, range);
  decoder.unevaluated(what, "Only its references count.", range);
}

export function missingArgument(name: string, owner: Block): Diagnostic {
  const detail = `This ${owner.type} block needs the argument ${name}. Add ${name} = … to it.`;
  return error("Missing required argument", detail, placeOfMissing(owner.range, owner.body.range));
}

/** OpenTofu points at the opening line of a native block, but at the closing brace of a JSON object. */
export function placeOfMissing(header: Range, { source, endOffset }: Range): Range {
  return isJson(header) ? new Range(source, endOffset - 1, endOffset) : header;
}

export function unsupportedArgument({ range }: Attribute, detail: string): Diagnostic {
  return error(isJson(range) ? "Extraneous JSON object property" : "Unsupported argument", detail, range);
}

function unexpectedArgument(attribute: Attribute, schema: Schema, owner: Block | undefined): Diagnostic {
  const { name } = attribute;
  const known = [...schema.attributes.keys(), ...(isJson(attribute.range) ? schema.blocks.keys() : [])];
  const advice = schema.blocks.has(name) ? ' It is a block, so leave out the "=".' : didYouMean(name, known);
  return unsupportedArgument(attribute, `${describe(owner)} takes no argument named ${name}.${advice}`);
}

function unexpectedBlock({ type, range }: Block, schema: Schema, owner: Block | undefined): Diagnostic {
  const advice = schema.attributes.has(type)
    ? ` It is an argument, so write ${type} = ….`
    : didYouMean(type, schema.blocks.keys());
  return error("Unsupported block type", `${describe(owner)} takes no ${type} block.${advice}`, range);
}

function wrongLabels({ type, labels, range }: Block, { labelNames }: BlockSchema): Diagnostic {
  const missing = labelNames[labels.length];
  const form = [type, ...labelNames.map((name) => `"${name.toUpperCase()}"`), "{"].join(" ");
  const summary = missing === undefined ? `Extraneous label for ${type}` : `Missing ${missing} for ${type}`;
  return error(summary, `Open this block with: ${form}`, range);
}

function describe(owner: Block | undefined): string {
  return owner === undefined ? "The top level of a file" : `This ${owner.type} block`;
}

function joinBodies(outer: Body, escaped: Body, decoder: Decoder): Body {
  const attributes = new Map(outer.attributes.map((attribute) => [attribute.name, attribute]));
  for (const attribute of escaped.attributes) {
    const first = attributes.get(attribute.name);
    if (first === undefined) attributes.set(attribute.name, attribute);
    else decoder.duplicate("Duplicate argument", `The argument ${attribute.name}`, first.range, attribute.range);
  }
  return { attributes: [...attributes.values()], blocks: [...outer.blocks, ...escaped.blocks], range: outer.range };
}
