import type { Block } from "@tfwalk/hcl/syntax/ast";
import { contentOf } from "../../decoding/content";
import type { Decoder } from "../../decoding/decoder";
import { checkProviderName } from "./meta-arguments";
import { itemsOf } from "../../decoding/names";
import { decodeVersion } from "./provider";
import { terraformSchema } from "./schema";

const duplicateSummaries = new Map([
  ["required_providers", "Duplicate required providers configuration"],
  ["backend", "Duplicate backend configuration"],
  ["cloud", "Duplicate cloud configurations"],
  ["encryption", "Duplicate encryption configuration"],
  ["provider_meta", "Duplicate provider_meta block"],
]);

/** The `terraform` blocks of one module. */
export class Settings {
  backend: Block | undefined;
  readonly encryption: Block[] = [];
  readonly #seen = new Map<string, Block>();

  /** Returns the `required_providers` blocks inside. */
  add(block: Block, decoder: Decoder): readonly Block[] {
    const { attributes, blocks } = contentOf(block, terraformSchema, decoder);
    decodeVersion(attributes.get("required_version"), decoder);
    for (const { range } of itemsOf(attributes.get("experiments"), decoder)) {
      decoder.warn("Experiment has concluded", "OpenTofu 1.11 has no experiments, and refuses this. Remove it.", range);
    }
    for (const nested of blocks) {
      if (nested.type === "provider_meta") checkProviderName(nested.labels[0] ?? "", nested.range, decoder);
      if (nested.type === "backend" || nested.type === "cloud") this.backend = nested;
      if (nested.type === "encryption") this.encryption.push(nested);
      if (!decoder.isOverride) this.#checkAlone(nested, decoder);
    }
    return blocks.filter(({ type }) => type === "required_providers");
  }

  #checkAlone(block: Block, decoder: Decoder): void {
    const { type, labels, range } = block;
    const name = type === "provider_meta" ? [type, ...labels].join(" ") : type;
    const first = this.#seen.get(name);
    if (first !== undefined) {
      const summary = duplicateSummaries.get(type) ?? `Duplicate ${type} block`;
      decoder.duplicate(summary, `A module has one ${name} block, and this module's`, first.range, range);
      return;
    }
    this.#seen.set(name, block);
    const backend = this.#seen.get("backend");
    if ((type === "backend" || type === "cloud") && backend !== undefined && this.#seen.has("cloud")) {
      const detail = "Each of the two says where the state is kept. Remove one.";
      decoder.error("Both a backend and a cloud configuration are present", detail, backend.range);
    }
  }
}
