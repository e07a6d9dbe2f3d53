import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body, Expression } from "@tfwalk/hcl/syntax/ast";
import { constantFlag, constantText } from "../decoding/constants";
import { contentOf, onlyAttributes, readContent } from "../decoding/content";
import type { Decoder } from "../decoding/decoder";
import { conditionSchema } from "../decoding/schema";
import type { Condition } from "../decoding/model";
import { editionSchema, functionSchema, libraryFileSchema, parameterSchema, typedefSchema } from "./schema";

/** What the files of one library declare. Nothing is evaluated yet. */
export interface Declarations {
  readonly imports: readonly Block[];
  readonly types: ReadonlyMap<string, Attribute>;
  readonly values: ReadonlyMap<string, Attribute>;
  readonly functions: ReadonlyMap<string, FunctionDeclaration>;
}

export interface FunctionDeclaration {
  readonly name: string;
  readonly description: string | undefined;
  readonly parameters: readonly ParameterDeclaration[];
  readonly locals: ReadonlyMap<string, Attribute>;
  readonly type: Expression | undefined;
  readonly result: Expression;
  readonly range: Range;
}

export interface ParameterDeclaration {
  readonly name: string;
  readonly description: string | undefined;
  readonly type: Expression | undefined;
  readonly variadic: boolean;
  readonly allowNull: boolean;
  readonly allowUnknown: boolean;
  readonly validations: readonly Condition[];
  readonly range: Range;
}

const EDITION = "experimental2026";

export function decodeLibrary(files: readonly Body[], decoder: Decoder): Declarations {
  const blocks = files.flatMap((body) => readContent(body, libraryFileSchema, decoder).blocks);
  checkEdition(decoder.single(blocks, "language"), decoder);
  const types = ofType(blocks, "typedef").flatMap((block) => decodeTypedef(block, decoder));
  const functions = ofType(blocks, "function").flatMap((block) => decodeFunction(block, decoder));
  return {
    imports: ofType(blocks, "symbols"),
    types: byName(types, "typedef", decoder),
    values: byName(attributesOf(blocks, "values", decoder), "values", decoder),
    functions: byName(functions, "function", decoder),
  };
}

/** `kind` completes the summaries of a bad name and of a repeated one. */
export function byName<Item extends { readonly name: string; readonly range: Range }>(
  items: readonly Item[],
  kind: string,
  decoder: Decoder,
): Map<string, Item> {
  const named = new Map<string, Item>();
  for (const item of items) {
    const { name, range } = item;
    decoder.checkName(name, `${kind} name`, range);
    const first = named.get(name);
    if (first === undefined) named.set(name, item);
    else decoder.duplicate(`Duplicate ${kind} definition`, `The name ${name}`, first.range, range);
  }
  return named;
}

function ofType(blocks: readonly Block[], type: string): Block[] {
  return blocks.filter((block) => block.type === type);
}

function attributesOf(blocks: readonly Block[], type: string, decoder: Decoder): Attribute[] {
  return ofType(blocks, type).flatMap(({ body }) => onlyAttributes(body, decoder));
}

function checkEdition(block: Block | undefined, decoder: Decoder): void {
  const edition = block && contentOf(block, editionSchema, decoder).attributes.get("edition");
  if (edition === undefined || constantText(edition, decoder) === EDITION) return;
  decoder.error("Invalid language edition", `The only edition of symbol libraries is "${EDITION}".`, edition.range);
}

function decodeTypedef(block: Block, decoder: Decoder): Attribute[] {
  const type = contentOf(block, typedefSchema, decoder).attributes.get("type");
  return type === undefined ? [] : [{ name: block.labels[0] ?? "", expression: type.expression, range: block.range }];
}

function decodeFunction(block: Block, decoder: Decoder): FunctionDeclaration[] {
  const { attributes, blocks } = contentOf(block, functionSchema, decoder);
  const declared = ofType(blocks, "parameter").map((parameter) => decodeParameter(parameter, decoder));
  const parameters = [...byName(declared, "parameter", decoder).values()];
  const [first, second] = parameters.filter(({ variadic }) => variadic);
  if (first !== undefined && second !== undefined)
    decoder.duplicate("Duplicate variadic parameter", "A variadic parameter", first.range, second.range);
  const locals = byName(attributesOf(blocks, "locals", decoder), "local", decoder);
  const description = constantText(attributes.get("description"), decoder);
  const type = attributes.get("type")?.expression;
  const result = attributes.get("return")?.expression;
  if (result === undefined) return [];
  return [{ name: block.labels[0] ?? "", description, parameters, locals, type, result, range: block.range }];
}

function decodeParameter(block: Block, decoder: Decoder): ParameterDeclaration {
  const { attributes, blocks } = contentOf(block, parameterSchema, decoder);
  return {
    name: block.labels[0] ?? "",
    description: constantText(attributes.get("description"), decoder),
    type: attributes.get("type")?.expression,
    variadic: constantFlag(attributes.get("variadic"), decoder) ?? false,
    allowNull: constantFlag(attributes.get("allow_null"), decoder) ?? true,
    allowUnknown: constantFlag(attributes.get("allow_unknown"), decoder) ?? true,
    validations: blocks.flatMap((validation) => decodeValidation(validation, decoder)),
    range: block.range,
  };
}

function decodeValidation(block: Block, decoder: Decoder): Condition[] {
  const { attributes } = contentOf(block, conditionSchema, decoder);
  const condition = attributes.get("condition")?.expression;
  const errorMessage = attributes.get("error_message")?.expression;
  return condition && errorMessage ? [{ condition, errorMessage, range: block.range }] : [];
}
