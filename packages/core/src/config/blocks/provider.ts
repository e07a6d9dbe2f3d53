import type { Attribute, Block } from "@tfwalk/hcl/syntax/ast";
import type { ProviderBlock } from "../model";
import { invalidConstraint, parseConstraints } from "../versions";
import { constantText } from "../../decoding/constants";
import { contentOf } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import { checkProviderName } from "./meta-arguments";
import { providerSchema } from "./schema";

export function decodeProvider(block: Block, decoder: Decoder): ProviderBlock {
  const {
    range,
    labels: [name = ""],
  } = block;
  const { attributes, blocks, rest } = contentOf(block, providerSchema, decoder);
  checkProviderName(name, range, decoder);
  decoder.reserved(blocks, ["lifecycle", "locals"], "provider");
  for (const attribute of attributes.values()) {
    if (!["count", "depends_on", "source"].includes(attribute.name)) continue;
    const detail = `A provider block cannot have ${attribute.name}. If the provider itself takes it, put it in a _ block.`;
    decoder.error("Reserved argument name in provider block", detail, attribute.range);
  }
  const alias = constantText(attributes.get("alias"), decoder);
  if (alias !== undefined)
    decoder.checkName(alias, "provider configuration alias", attributes.get("alias")?.range ?? range);
  const forEach = attributes.get("for_each")?.expression;
  if (forEach !== undefined && !attributes.has("alias")) {
    const detail = "A default configuration has one instance. Give this block an alias.";
    decoder.error('Alias required when using "for_each"', detail, forEach.range);
  }
  const version = attributes.get("version");
  if (version !== undefined) {
    const summary = "Version constraints inside provider configuration blocks are deprecated";
    decoder.warn(summary, "Move this to the provider's entry in required_providers.", version.range);
  }
  return {
    kind: "provider",
    name,
    alias,
    range,
    extent: extentOf(block),
    body: rest,
    forEach,
    version: decodeVersion(version, decoder),
  };
}

export function decodeVersion(attribute: Attribute | undefined, decoder: Decoder): string | undefined {
  const text = constantText(attribute, decoder);
  if (attribute !== undefined && text !== undefined && parseConstraints(text) === undefined) {
    decoder.report([invalidConstraint(attribute.expression.range)]);
  }
  return text;
}
