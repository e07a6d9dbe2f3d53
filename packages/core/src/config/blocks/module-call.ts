import type { Attribute, Block } from "@tfwalk/hcl/syntax/ast";
import { formatProviderReference } from "../../addresses/provider";
import type { ModuleCall } from "../model";
import { contentOf } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import { decodeDependsOn, decodeProviderReference, decodeRepetition } from "./meta-arguments";
import { moduleLifecycleSchema, moduleSchema } from "./schema";

export function decodeModuleCall(block: Block, decoder: Decoder): ModuleCall {
  const {
    range,
    labels: [name = ""],
  } = block;
  const { attributes, blocks, rest, foreign } = contentOf(block, moduleSchema, decoder);
  decoder.checkName(name, "module instance name", range);
  decoder.reserved(blocks, ["locals", "provider"], "module");
  for (const nested of rest.blocks) {
    const detail = `A module takes its variables as arguments. Did you mean ${nested.type} = { … }?`;
    decoder.error("Unsupported block type", detail, nested.range);
  }
  const lifecycle = decoder.single(blocks, "lifecycle");
  const enabled = lifecycle && contentOf(lifecycle, moduleLifecycleSchema, decoder).attributes.get("enabled");
  return {
    kind: "module",
    name,
    range,
    extent: extentOf(block),
    source: attributes.get("source")?.expression ?? { kind: "invalid", range },
    version: attributes.get("version")?.expression,
    arguments: new Map(rest.attributes.map((attribute) => [attribute.name, attribute])),
    repetition: decodeRepetition(attributes, enabled, decoder),
    dependsOn: decodeDependsOn(attributes, decoder),
    providers: decodePassedProviders(attributes.get("providers"), decoder),
    foreign,
  };
}

function decodePassedProviders(attribute: Attribute | undefined, decoder: Decoder): ModuleCall["providers"] {
  if (attribute === undefined) return [];
  const { expression } = attribute;
  if (expression.kind !== "object") {
    decoder.error("Invalid expression", "Write providers as a map, such as { aws = aws.west }.", expression.range);
    return [];
  }
  const passed = new Map<string, ModuleCall["providers"][number]>();
  for (const { key, value } of expression.items) {
    const inChild = decodeProviderReference(key, decoder);
    const inParent = decodeProviderReference(value, decoder);
    if (inChild === undefined || inParent === undefined) continue;
    if (inChild.key !== undefined) {
      const detail = "A module receives one instance of a provider, so only the right side can have a key.";
      decoder.error("Invalid module provider configuration", detail, inChild.range);
    }
    const name = formatProviderReference(inChild);
    const first = passed.get(name)?.inChild.range;
    if (first === undefined) passed.set(name, { inChild, inParent });
    else decoder.duplicate("Duplicate provider address", `An entry for ${name}`, first, inParent.range);
  }
  return [...passed.values()];
}
