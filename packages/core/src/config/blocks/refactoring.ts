import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block } from "@tfwalk/hcl/syntax/ast";
import type { InstanceAddress } from "../../addresses/instance";
import { instanceAddressOf } from "../../addresses/parse-instance";
import type { Move, Removal } from "../model";
import { constantFlag } from "../../decoding/constants";
import { contentOf } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import { staticReference } from "../../decoding/names";
import { decodeProvisioners } from "./provisioner";
import { movedSchema, removedLifecycleSchema, removedSchema } from "./schema";

export function decodeMove(block: Block, decoder: Decoder): Move | undefined {
  const { range } = block;
  const { attributes } = contentOf(block, movedSchema, decoder);
  const from = decodeAddress(attributes.get("from"), decoder);
  const to = decodeAddress(attributes.get("to"), decoder);
  if (from === undefined || to === undefined) {
    const detail = "Make from and to the addresses of two resources or of two modules, without quotes.";
    if (attributes.size === 2) decoder.error('Invalid "moved" address', detail, range);
    return undefined;
  }
  if (from.resource?.mode === "ephemeral" || to.resource?.mode === "ephemeral") {
    decoder.error('Invalid "moved" address', "An ephemeral resource has no state to move. Remove this block.", range);
  } else if ((from.resource === undefined) !== (to.resource === undefined)) {
    decoder.error('Invalid "moved" addresses', "Make from and to both resources, or both modules.", range);
  }
  return { from, to, range, extent: extentOf(block) };
}

export function decodeRemoval(block: Block, decoder: Decoder): Removal | undefined {
  const { range } = block;
  const { attributes, blocks } = contentOf(block, removedSchema, decoder);
  const written = attributes.get("from");
  const from = decodeAddress(written, decoder);
  const lifecycle = decoder.single(blocks, "lifecycle");
  const choice = lifecycle && contentOf(lifecycle, removedLifecycleSchema, decoder).attributes.get("destroy");
  const destroy = constantFlag(choice, decoder) ?? false;
  if (written === undefined || from === undefined) return undefined;
  checkRemovable(from, written.expression.range, decoder);
  if (choice === undefined) {
    const detail = "OpenTofu will forget these objects, but Terraform destroys them. Add lifecycle { destroy = … }.";
    decoder.warn("Missing lifecycle from the removed block", detail, range);
  }
  const provisioners = decodeProvisioners(blocks, undefined, decoder);
  for (const provisioner of provisioners) {
    if (from.resource === undefined) {
      decoder.error('Invalid "removed" block', "Only the removal of a resource can have a provisioner.", range);
    } else if (provisioner.when !== "destroy") {
      decoder.error(
        'Invalid "removed.provisioner" block',
        "Add when = destroy to this provisioner.",
        provisioner.range,
      );
    }
  }
  return { kind: "removed", from, destroy, provisioners, range, extent: extentOf(block) };
}

function decodeAddress(attribute: Attribute | undefined, decoder: Decoder): InstanceAddress | undefined {
  const reference = attribute && staticReference(attribute.expression, decoder);
  if (reference === undefined) return undefined;
  const address = instanceAddressOf(reference);
  if (address === undefined) {
    decoder.error("Invalid address", "Name a resource or a module, such as aws_vpc.main or module.a.", reference.range);
  }
  return address;
}

function checkRemovable({ module, resource }: InstanceAddress, range: Range, decoder: Decoder): void {
  const noKeys = "A removed block covers every instance. Leave out the key.";
  const noBlock = "This needs no removed block. Delete its declaration, and this block.";
  if (module.some(({ key }) => key !== undefined)) {
    decoder.error("Module instance address with keys is not allowed", noKeys, range);
  } else if (resource?.key !== undefined) {
    decoder.error("Resource instance address with keys is not allowed", noKeys, range);
  } else if (resource?.mode === "data") decoder.error("Data source address is not allowed", noBlock, range);
  else if (resource?.mode === "ephemeral") decoder.error("Ephemeral resource address is not allowed", noBlock, range);
}
