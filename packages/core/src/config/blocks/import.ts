import type { Block, Expression } from "@tfwalk/hcl/syntax/ast";
import { namePathOf, writtenAddressOf } from "../../addresses/parse-instance";
import { contentOf, missingArgument } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import type { Import } from "../model";
import { decodeProviderReference } from "./meta-arguments";
import { importSchema } from "./schema";

export function decodeImport(block: Block, decoder: Decoder): Import | undefined {
  const { attributes, foreign } = contentOf(block, importSchema, decoder);
  const id = attributes.get("id")?.expression;
  const hasIdentity = block.body.attributes.some(({ name }) => name === "identity");
  if (id === undefined && !hasIdentity) decoder.report([missingArgument("id", block)]);
  if (id !== undefined && hasIdentity) {
    decoder.error(
      "Conflicting import arguments",
      "id and identity both say which object to import. Keep one.",
      block.range,
    );
  }
  const target = attributes.get("to")?.expression;
  const to = target && decodeTarget(target, decoder);
  const written = attributes.get("provider")?.expression;
  const provider = written && decodeProviderReference(written, decoder);
  const forEach = attributes.get("for_each")?.expression;
  return to && { kind: "import", to, id, forEach, provider, foreign, range: block.range, extent: extentOf(block) };
}

function decodeTarget(expression: Expression, decoder: Decoder): Import["to"] | undefined {
  const { range } = expression;
  const { module = [], resource } = writtenAddressOf(expression) ?? {};
  if (resource !== undefined) return { module, resource: resource.address, key: resource.key, range };
  const summary = namePathOf(expression) === undefined ? "Invalid import address expression" : "Invalid address";
  decoder.error(summary, "Name a resource instance without quotes, such as module.a.aws_vpc.main[each.key].", range);
  return undefined;
}
