import { NONE } from "@tfwalk/hcl/compact";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { isIdentifier } from "@tfwalk/hcl/syntax/identifier";
import { namePathOf } from "../../addresses/parse-instance";
import { isProviderName } from "../../addresses/provider";
import type { Decoder } from "../../decoding/decoder";
import { referenceList, unquoted } from "../../decoding/names";
import type { ProviderReference, Repetition } from "../model";

type Attributes = ReadonlyMap<string, Attribute>;

/** `enabled` comes from the lifecycle block. */
export function decodeRepetition(
  attributes: Attributes,
  enabled: Attribute | undefined,
  decoder: Decoder,
): Repetition | undefined {
  const count = attributes.get("count");
  const forEach = attributes.get("for_each");
  const chosen = count ?? forEach ?? enabled;
  if (chosen === undefined) return undefined;
  const written = [count, enabled, forEach].filter((attribute) => attribute !== undefined);
  if (written.length > 1) {
    const names = written.map(({ name }) => `"${name}"`);
    const list = names.length === 2 ? names.join(" and ") : '"count", "enabled", and "for_each"';
    const first = written.reduce((a, b) => (a.range.startOffset <= b.range.startOffset ? a : b));
    decoder.error(
      { code: "invalid-combination-of-repetitions", text: `Invalid combination of ${list}` },
      "Each of these decides the instances alone. Keep one.",
      first.range,
    );
  }
  return {
    kind: chosen === count ? "count" : chosen === forEach ? "for_each" : "enabled",
    expression: chosen.expression,
  };
}

export function decodeDependsOn(attributes: Attributes, decoder: Decoder): readonly Traversal[] {
  if (!attributes.has("depends_on")) return NONE;
  const references = referenceList(attributes.get("depends_on"), decoder);
  if (decoder.isOverride && references[0] !== undefined) {
    const detail = "An override file cannot change depends_on. Move it to the original block.";
    decoder.error("Unsupported override", detail, references[0].range);
  }
  return references;
}

/** Reads `NAME`, `NAME.ALIAS` or `NAME.ALIAS[KEY]`. */
export function decodeProviderReference(expression: Expression, decoder: Decoder): ProviderReference | undefined {
  const { range } = expression;
  const path = namePathOf(unquoted(expression, decoder));
  const [alias, key, ...extra] = path?.steps ?? [];
  if (path === undefined || alias?.kind === "index" || key?.kind === "attribute" || extra.length > 0) {
    const detail = "Name a provider configuration here, such as aws, aws.west or aws.by_region[each.key].";
    decoder.error("Invalid provider configuration reference", detail, range);
    return undefined;
  }
  return checkProviderName(path.name, range, decoder)
    ? { name: path.name, alias: alias?.name, key: key?.key, range }
    : undefined;
}

export function checkProviderName(name: string, range: Range, decoder: Decoder): boolean {
  if (isProviderName(name) && name === name.toLowerCase()) return true;
  const detail = `"${name}" cannot name a provider. Use lower-case letters and digits, with single dashes between them.`;
  decoder.error("Invalid provider local name", detail, range);
  return false;
}

/** The configuration that a type implies, such as `aws` for `aws_vpc`. */
export function impliedProvider(type: string, range: Range, decoder: Decoder): ProviderReference {
  const underscore = type.indexOf("_");
  const name = underscore < 0 ? type : type.slice(0, underscore);
  if (isIdentifier(type)) checkProviderName(name.toLowerCase(), range, decoder);
  return { name, alias: undefined, key: undefined, range };
}
