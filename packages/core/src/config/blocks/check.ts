import type { Block } from "@tfwalk/hcl/syntax/ast";
import type { Check, Resource } from "../model";
import { decodeConditions } from "./condition";
import { contentOf } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import { decodeResource } from "./resource";
import { checkSchema } from "./schema";

export function decodeCheck(block: Block, decoder: Decoder): Check {
  const {
    range,
    labels: [name = ""],
  } = block;
  const { blocks, foreign } = contentOf(block, checkSchema, decoder);
  decoder.checkName(name, "check block name", range);
  if (!blocks.some(({ type }) => type === "assert")) {
    decoder.error("Zero assert blocks", "This check tests nothing. Add an assert block.", range);
  }
  const data = decoder.single(blocks, "data", "Multiple data resource blocks");
  const assertions = decodeConditions(blocks, "assert", decoder);
  return {
    kind: "check",
    name,
    range,
    extent: extentOf(block),
    assertions,
    data: data && decodeData(data, name, decoder),
    foreign,
  };
}

function decodeData(block: Block, check: string, decoder: Decoder): Resource {
  const detail = "A data source inside a check cannot have this. Remove it, or move the data source out.";
  for (const { name, range } of block.body.attributes) {
    if (name === "count" || name === "for_each") decoder.error(`Invalid "${name}" attribute`, detail, range);
  }
  for (const { type, range } of block.body.blocks) {
    if (type === "lifecycle") decoder.error("Invalid lifecycle block", detail, range);
  }
  return decodeResource(block, "data", decoder, check);
}
