import type { AttributeSchema, BlockNesting, BlockSchema } from "@tfwalk/core/providers/provider";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { dynamicType, objectType, partTypes, type Type } from "@tfwalk/hcl/values/type";
import { typeToJson } from "@tfwalk/hcl/values/type-json";
import { decodeType } from "./decode-value";
import type { Attribute, Block } from "./messages";
import type { Draft } from "./protobuf";

/** In the order of their numbers, which start at 1. */
const NESTINGS: readonly BlockNesting[] = ["single", "list", "set", "map", "group"];

export function encodeType(type: Type): string {
  return JSON.stringify(typeToJson(type));
}

export function schemaToWire({ attributes, blocks }: BlockSchema): Draft<Block> {
  return {
    attributes: Array.from(attributes, ([name, attribute]) => ({
      ...attribute,
      name,
      type: encodeType(attribute.type),
      optional: attribute.required !== true && attribute.computed !== true,
    })),
    blocks: Array.from(blocks, ([name, { nesting, schema }]) => ({
      name,
      block: schemaToWire(schema),
      nesting: NESTINGS.indexOf(nesting) + 1,
    })),
  };
}

export function schemaFromWire({ attributes, blocks }: Block): BlockSchema {
  return {
    attributes: new Map(attributes.map((attribute) => [attribute.name, attributeFromWire(attribute)])),
    blocks: new Map(
      blocks.map(({ name, block, nesting }) => [name, { nesting: nestingOf(nesting), schema: schemaFromWire(block) }]),
    ),
  };
}

function attributeFromWire({ type, nested, description, required, computed, sensitive }: Attribute): AttributeSchema {
  return {
    type: nested === undefined ? decodeType(type) : nestedType(nested),
    description,
    required,
    computed,
    sensitive,
  };
}

function nestedType({ attributes, nesting }: NonNullable<Attribute["nested"]>): Type {
  const types = new Map(attributes.map((attribute) => [attribute.name, attributeFromWire(attribute).type]));
  const optional = new Set(attributes.filter(({ required }) => !required).map(({ name }) => name));
  return nest(objectType(types, optional), nestingOf(nesting));
}

function nestingOf(number: number): BlockNesting {
  const nesting = NESTINGS[number - 1];
  if (nesting === undefined) throw new ValueError(`a schema has the unknown nesting ${number}`);
  return nesting;
}

/** The type that shapes a block's value on the wire. */
export function typeOfBlock({ attributes, blocks }: BlockSchema): Type {
  const types = new Map(Array.from(attributes, ([name, { type }]) => [name, type]));
  for (const [name, { nesting, schema }] of blocks) {
    const element = typeOfBlock(schema);
    // Such blocks may differ in type, which the items of a list or a map cannot.
    const isMixed = (nesting === "list" || nesting === "map") && holdsDynamic(element);
    types.set(name, isMixed ? dynamicType : nest(element, nesting));
  }
  return objectType(types);
}

function nest(element: Type, nesting: BlockNesting): Type {
  return nesting === "single" || nesting === "group" ? element : { kind: nesting, element };
}

function holdsDynamic(type: Type): boolean {
  return type.kind === "dynamic" || partTypes(type).some(holdsDynamic);
}
