import type { Block } from "@tfwalk/hcl/syntax/ast";
import { keywordOf } from "@tfwalk/hcl/syntax/static";
import { contentOf } from "../../decoding/content";
import type { Decoder } from "../../decoding/decoder";
import { itemsOf } from "../../decoding/names";
import { decodeVersion } from "./provider";
import { languageSchema } from "./schema";

export const SYMBOLS_EXPERIMENT = "symbol_libraries";
const EDITION = "tofu2024";

/** As with `required_version`, a constraint must be well formed, but no version is held against it. */
export function checkLanguage(block: Block, decoder: Decoder): void {
  const { attributes, blocks } = contentOf(block, languageSchema, decoder);
  const edition = attributes.get("edition");
  if (edition !== undefined && keywordOf(edition.expression) !== EDITION) {
    decoder.unevaluated("this edition of the language", `It reads the module as ${EDITION}.`, edition.range);
  }
  for (const experiment of itemsOf(attributes.get("experiments"), decoder)) {
    if (keywordOf(experiment) === SYMBOLS_EXPERIMENT) continue;
    decoder.unevaluated("this experiment", "It reads the module as if it were off.", experiment.range);
  }
  const compatible = decoder.single(blocks, "compatible_with")?.body.attributes;
  decodeVersion(
    compatible?.find(({ name }) => name === "opentofu"),
    decoder,
  );
}
