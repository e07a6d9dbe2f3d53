import type { Block } from "@tfwalk/hcl/syntax/ast";
import { constantFlag, constantText } from "../../decoding/constants";
import { contentOf } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import type { Output } from "../model";
import { decodeConditions } from "./condition";
import { decodeDependsOn } from "./meta-arguments";
import { outputSchema } from "./schema";
import { decodeType, withLibraryType } from "./variable";

export function decodeOutput(block: Block, decoder: Decoder): Output {
  const {
    range,
    labels: [name = ""],
  } = block;
  const { attributes, blocks, foreign } = contentOf(block, outputSchema, decoder);
  decoder.checkName(name, "output name", range);
  const description = constantText(attributes.get("description"), decoder);
  const deprecation = attributes.get("deprecated");
  const deprecated = constantText(deprecation, decoder);
  if (deprecation !== undefined && deprecated?.trim() === "") {
    const detail = "Say in this message what callers should use instead.";
    decoder.error("Invalid `deprecated` attribute", detail, deprecation.range);
  }
  for (const nested of blocks) {
    if (nested.type !== "postcondition") continue;
    decoder.error("Postconditions are not allowed", "In an output, use a precondition block.", nested.range);
  }
  const type = attributes.get("type");
  return {
    kind: "output",
    name,
    range,
    extent: extentOf(block),
    value: attributes.get("value") ?? { name: "value", expression: { kind: "invalid", range }, range },
    sensitive: constantFlag(attributes.get("sensitive"), decoder) ?? false,
    ephemeral: constantFlag(attributes.get("ephemeral"), decoder) ?? false,
    constraint: type && decodeType(type.expression, decoder),
    description,
    deprecated,
    dependsOn: decodeDependsOn(attributes, decoder),
    preconditions: decodeConditions(blocks, "precondition", decoder),
    foreign: withLibraryType(foreign, type),
  };
}
