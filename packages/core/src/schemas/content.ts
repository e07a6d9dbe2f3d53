import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { attributesAsBlocks } from "./attribute-blocks";
import { missingArgument, unsupportedArgument, wrongLabels } from "./body-errors";
import { readDynamicBlock, type DynamicBlock } from "./dynamic-block";
import { blocksFromJson, isJson } from "./json-blocks";
import { isReadOnly, perSchema, type AttributeSchema, type BlockSchema, type NestedSchema } from "./schema";

/** One level of a body, sorted by a schema. Nothing in it is evaluated. */
export interface Content {
  readonly attributes: ReadonlyMap<string, { readonly syntax: Attribute; readonly schema: AttributeSchema }>;
  /** By name. A name of which no block is written is absent. */
  readonly groups: ReadonlyMap<string, BlockGroup>;
  readonly diagnostics: readonly Diagnostic[];
}

export interface BlockGroup {
  readonly nested: NestedSchema;
  /** The schema has an attribute of this name, which is written as blocks. */
  readonly isAttribute: boolean;
  readonly blocks: { readonly syntax: Block; readonly dynamic?: DynamicBlock }[];
}

/** Null after the first time. Most bodies have one instance, so nothing is kept until the second. */
const contentsBy = perSchema(() => new WeakMap<Body, Content | null>());

/** Every instance of a resource shares its body, which is therefore not sorted again for each. */
export function contentOf(body: Body, schema: BlockSchema): Content {
  const contents = contentsBy(schema);
  const known = contents.get(body);
  if (known !== undefined && known !== null) return known;
  const content = new ContentReader(body, schema);
  contents.set(
    body,
    known === undefined && body.blocks.length === 0 && content.diagnostics.length === 0 ? null : content,
  );
  return content;
}

/** OpenTofu lets an attribute that may be written as blocks be left out. */
const requiredArguments = perSchema((schema) =>
  [...schema.attributes].flatMap(([name, { required }]) =>
    required === true && !attributesAsBlocks(schema).has(name) ? name : [],
  ),
);

class ContentReader implements Content {
  readonly attributes = new Map<string, { syntax: Attribute; schema: AttributeSchema }>();
  readonly groups = new Map<string, BlockGroup>();
  readonly diagnostics: Diagnostic[] = [];
  readonly #schema: BlockSchema;

  constructor(body: Body, schema: BlockSchema) {
    this.#schema = schema;
    const blocks = body.attributes.flatMap((attribute) => this.#readAttribute(attribute));
    for (const block of blocks.length === 0 ? body.blocks : [...blocks, ...body.blocks]) this.#readBlock(block);
    for (const name of requiredArguments(schema)) {
      if (!this.attributes.has(name)) this.diagnostics.push(missingArgument(name, body));
    }
  }

  /** Gives the blocks that it turns out to be. */
  #readAttribute(syntax: Attribute): Block[] {
    const { name, range } = syntax;
    const schema = this.#schema.attributes.get(name);
    const nested = this.#schema.blocks.get(name);
    if (schema !== undefined) this.attributes.set(name, { syntax, schema });
    else if (nested !== undefined && isJson(range)) {
      return blocksFromJson(syntax, nested.nesting === "map", this.diagnostics);
    } else {
      const advice = nested === undefined ? this.#suggest(name) : ' It is a block, so leave out the "=".';
      this.diagnostics.push(unsupportedArgument(syntax, advice));
    }
    return [];
  }

  #readBlock(syntax: Block): void {
    const isDynamic = syntax.type === "dynamic";
    const type = isDynamic ? syntax.labels[0] : syntax.type;
    if (type === undefined || (isDynamic && syntax.labels.length > 1)) {
      this.diagnostics.push(wrongLabels(syntax, "type"));
      return;
    }
    const asBlocks = this.attributes.has(type) ? undefined : attributesAsBlocks(this.#schema).get(type);
    const nested = this.#schema.blocks.get(type) ?? asBlocks;
    if (nested === undefined) {
      this.diagnostics.push(this.#unsupportedBlock(syntax, type));
      return;
    }
    const isLabelled = nested.nesting === "map";
    if (isDynamic) {
      const dynamic = readDynamicBlock(syntax, type, isLabelled);
      if (Array.isArray(dynamic)) this.diagnostics.push(...dynamic);
      else this.#group(type, nested).blocks.push({ syntax, dynamic });
    } else if (syntax.labels.length === Number(isLabelled)) this.#group(type, nested).blocks.push({ syntax });
    else if (isJson(syntax.range)) {
      // The parser took the object of labels for a block, because a dynamic block is somewhere inside.
      for (const { type: label, body, range } of syntax.body.blocks)
        this.#readBlock({ type, labels: [label], body, range });
      for (const member of syntax.body.attributes) {
        for (const block of blocksFromJson(member, false, this.diagnostics))
          this.#readBlock({ ...block, type, labels: [member.name] });
      }
    } else this.diagnostics.push(wrongLabels(syntax, isLabelled ? "key" : undefined));
  }

  #group(type: string, nested: NestedSchema): BlockGroup {
    const group = this.groups.get(type) ?? { nested, isAttribute: !this.#schema.blocks.has(type), blocks: [] };
    this.groups.set(type, group);
    return group;
  }

  #unsupportedBlock({ type: keyword, range }: Block, type: string): Diagnostic {
    const advice = this.#schema.attributes.has(type)
      ? ` It is an argument, so write ${type} = ….`
      : this.#suggest(type);
    const summary =
      isJson(range) && keyword !== "dynamic" ? "Extraneous JSON object property" : "Unsupported block type";
    return error(summary, `This block takes no ${type} block.${advice}`, range);
  }

  #suggest(name: string): string {
    const settable = [...this.#schema.attributes].filter(([, attribute]) => !isReadOnly(attribute));
    return didYouMean(name, [...settable.map(([other]) => other), ...this.#schema.blocks.keys()]);
  }
}
