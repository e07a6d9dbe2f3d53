import { nestedAttributeType } from "@tfwalk/core/schemas/implied-type";
import { NO_BLOCKS, type AttributeSchema, type BlockNesting, type BlockSchema } from "@tfwalk/core/schemas/schema";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Type } from "@tfwalk/hcl/values/type";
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
    attributes: Array.from(attributes, ([name, { type, description, required, optional, computed, sensitive }]) => ({
      name,
      type: encodeType(type),
      description,
      required,
      optional: optional ?? (required !== true && computed !== true),
      computed,
      sensitive,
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
    attributes: attributesFromWire(attributes),
    blocks: new Map(
      blocks.map(({ name, block, nesting, minItems, maxItems }) => [
        name,
        { nesting: nestingOf(nesting), schema: schemaFromWire(block), minItems, maxItems },
      ]),
    ),
  };
}

function attributesFromWire(attributes: readonly Attribute[]): BlockSchema["attributes"] {
  return new Map(attributes.map((attribute) => [attribute.name, attributeFromWire(attribute)]));
}

function attributeFromWire(wire: Attribute): AttributeSchema {
  const { description, required, optional, computed, sensitive, deprecated } = wire;
  const nested = wire.nested && {
    nesting: nestingOf(wire.nested.nesting),
    schema: { attributes: attributesFromWire(wire.nested.attributes), blocks: NO_BLOCKS },
  };
  const type = nested === undefined ? decodeType(wire.type) : nestedAttributeType(nested);
  const writeOnly = wire.writeOnly5 || wire.writeOnly6;
  return { type, nested, description, required, optional, computed, sensitive, writeOnly, deprecated };
}

function nestingOf(number: number): BlockNesting {
  const nesting = NESTINGS[number - 1];
  if (nesting === undefined) throw new ValueError(`a schema has the unknown nesting ${number}`);
  return nesting;
}
