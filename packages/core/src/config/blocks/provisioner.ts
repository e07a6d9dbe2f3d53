import type { Attribute, Block, Body } from "@tfwalk/hcl/syntax/ast";
import { NONE } from "@tfwalk/hcl/compact";
import { keywordOf } from "@tfwalk/hcl/syntax/static";
import type { Provisioner } from "../model";
import { contentOf } from "../../decoding/content";
import type { Decoder } from "../../decoding/decoder";
import { isInstanceKey } from "./lifecycle";
import { traversalsIn, unquoted } from "../../decoding/names";
import { provisionerSchema } from "./schema";

const WITHDRAWN = ["chef", "habitat", "puppet", "salt-masterless"];
const KNOWN_WHILE_DESTROYING = ["self", "path", "terraform", "tofu"];

/** Decodes the provisioners among `blocks`. `shared` is the connection of the block that holds them. */
export function decodeProvisioners(
  blocks: readonly Block[],
  shared: Body | undefined,
  decoder: Decoder,
): readonly Provisioner[] {
  if (blocks.length === 0) return NONE;
  const provisioners = blocks
    .filter(({ type }) => type === "provisioner")
    .map((block) => decodeProvisioner(block, decoder));
  if (provisioners.some(({ when }) => when === "destroy")) checkDestroyReferences(shared, decoder);
  return provisioners;
}

function decodeProvisioner(block: Block, decoder: Decoder): Provisioner {
  const {
    range,
    labels: [type = ""],
  } = block;
  const { attributes, blocks, rest } = contentOf(block, provisionerSchema, decoder);
  if (WITHDRAWN.includes(type)) {
    decoder.error(
      { code: "provisioner-removed", text: `The "${type}" provisioner has been removed` },
      "Run the tool with remote-exec instead.",
      range,
    );
  }
  decoder.reserved(blocks, ["lifecycle"], "provisioner");
  choice(attributes.get("on_failure"), ["continue", "fail"], decoder);
  const when = choice(attributes.get("when"), ["create", "destroy"], decoder) ?? "create";
  const connection = decoder.single(blocks, "connection")?.body;
  if (when === "destroy") for (const body of [rest, connection]) checkDestroyReferences(body, decoder);
  return { type, when, body: rest, connection, range };
}

function choice<const T extends string>(
  attribute: Attribute | undefined,
  words: readonly T[],
  decoder: Decoder,
): T | undefined {
  if (attribute === undefined) return undefined;
  const { name, expression } = attribute;
  const written = keywordOf(unquoted(expression, decoder, "keywords"));
  const word = words.find((candidate) => candidate === written);
  if (word === undefined) decoder.error(`Invalid "${name}" keyword`, `Write ${words.join(" or ")}.`, expression.range);
  return word;
}

function checkDestroyReferences(body: Body | undefined, decoder: Decoder): void {
  for (const use of body === undefined ? [] : traversalsIn(body)) {
    if (KNOWN_WHILE_DESTROYING.includes(use.name) || isInstanceKey(use)) continue;
    const detail =
      "Other objects may be gone when this runs, so it can use only self, count.index, each.key, path and the " +
      "workspace. Store the value in an argument of the resource, and read it through self.";
    decoder.error("Invalid reference from destroy provisioner", detail, use.range);
  }
}
