import type { Block } from "@tfwalk/hcl/syntax/ast";
import type { ResourceMode } from "../../addresses/resource";
import { contentOf } from "../../decoding/content";
import { extentOf, isJson, type Decoder } from "../../decoding/decoder";
import type { Resource } from "../model";
import { decodeLifecycle } from "./lifecycle";
import { decodeDependsOn, decodeProviderReference, decodeRepetition, impliedProvider } from "./meta-arguments";
import { decodeProvisioners } from "./provisioner";
import { dataSchema, resourceSchema } from "./schema";

/** How OpenTofu's summaries speak of each mode. */
export const resourceTerms = {
  managed: { noun: "resource", type: "resource type name", duplicate: "resource" },
  data: { noun: "data resource", type: "data source name", duplicate: "data" },
  ephemeral: { noun: "ephemeral resource", type: "ephemeral resource type name", duplicate: "ephemeral resource" },
} as const;

export function decodeResource(block: Block, mode: ResourceMode, decoder: Decoder, check?: string): Resource {
  const { range, labels } = block;
  const type = labels[0] ?? "";
  const name = labels[1] ?? "";
  const address = { mode, type, name };
  const { attributes, blocks, rest } = contentOf(block, mode === "data" ? dataSchema : resourceSchema, decoder);
  decoder.checkName(type, resourceTerms[mode].type, range);
  decoder.checkName(name, `${resourceTerms[mode].noun} name`, range);
  decoder.reserved(blocks, ["locals"], block.type);
  if (mode === "ephemeral") rejectProvisioning(blocks, decoder);
  const lifecycle = decodeLifecycle(decoder.single(blocks, "lifecycle"), address, decoder);
  const connection = decoder.single(blocks, "connection")?.body;
  const written = attributes.get("provider")?.expression;
  if (hasStore({ address, body: rest })) {
    decoder.unevaluated(`the store of ${type}.${name}`, "The resource is planned like one that has no schema.", range);
  }
  return {
    kind: "resource",
    address,
    range,
    extent: extentOf(block),
    body: rest,
    repetition: decodeRepetition(attributes, lifecycle.enabled, decoder),
    provider: (written && decodeProviderReference(written, decoder)) ?? impliedProvider(type, range, decoder),
    dependsOn: decodeDependsOn(attributes, decoder),
    preconditions: lifecycle.preconditions,
    postconditions: lifecycle.postconditions,
    preventDestroy: lifecycle.preventDestroy,
    preventDestroyIf: lifecycle.preventDestroyIf,
    skipDestroy: lifecycle.skipDestroy,
    actionTriggers: lifecycle.actionTriggers,
    createBeforeDestroy: lifecycle.createBeforeDestroy,
    createBeforeDestroyRange: lifecycle.createBeforeDestroyRange,
    ignoreChanges: lifecycle.ignoreChanges,
    replaceTriggeredBy: lifecycle.replaceTriggeredBy,
    connection,
    provisioners: decodeProvisioners(blocks, connection, decoder),
    check,
    foreign: lifecycle.foreign,
  };
}

/** Terraform 1.16 gives `terraform_data` a `store` block, which the schema of tfwalk's own lacks. */
export function hasStore({ address, body }: Pick<Resource, "address" | "body">): boolean {
  if (address.type !== "terraform_data" || address.mode !== "managed") return false;
  const isBlock = body.blocks.some(({ type, labels }) => (type === "dynamic" ? labels[0] : type) === "store");
  return isBlock || body.attributes.some(({ name, range }) => name === "store" && isJson(range));
}

export function hasProviderArgument({ provider, range }: Resource): boolean {
  return provider.range !== range;
}

function rejectProvisioning(blocks: readonly Block[], decoder: Decoder): void {
  for (const { type, range } of blocks) {
    if (type !== "provisioner" && type !== "connection") continue;
    const detail = `Only a resource block can hold a ${type} block. Remove it.`;
    decoder.error("Invalid configuration block for ephemeral resource", detail, range);
  }
}
