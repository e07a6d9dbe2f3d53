import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Attribute, Block, ObjectExpression } from "@tfwalk/hcl/syntax/ast";
import { isProviderName, impliedSource, parseProviderSource, type ProviderSource } from "../../addresses/provider";
import type { ProviderRequirement } from "../model";
import { invalidConstraint } from "../versions";
import { onlyAttributes } from "../../decoding/content";
import type { Decoder } from "../../decoding/decoder";
import { checkProviderName, decodeProviderReference } from "./meta-arguments";
import { itemsOf } from "../../decoding/names";
import { decodeVersion } from "./provider";

const KEYS = ["source", "version", "configuration_aliases"];
const PLUGIN_PREFIX = /^(terraform|opentofu)-/;
const INVALID_ENTRY = "Invalid required_providers object";

export function decodeRequirements(block: Block, decoder: Decoder): readonly ProviderRequirement[] {
  return onlyAttributes(block.body, decoder).map((entry) => {
    const { name, range } = entry;
    checkProviderName(name, range, decoder);
    const fields = fieldsOf(entry, decoder);
    const source = fields.get("source");
    return {
      name,
      range,
      source: (source && decodeSource(source, decoder)) ?? impliedSource(name),
      version: decodeVersion(fields.get("version"), decoder),
      configurationAliases: decodeAliases(name, fields.get("configuration_aliases"), decoder),
    };
  });
}

function fieldsOf(entry: Attribute, decoder: Decoder): ReadonlyMap<string, Attribute> {
  const { expression } = entry;
  if (expression.kind === "object") return objectFields(expression, decoder);
  // The form of Terraform 0.12 is a version alone.
  if (expression.kind === "string" || expression.kind === "number") return new Map([["version", entry]]);
  decoder.error(INVALID_ENTRY, `Write ${entry.name} = { source = "NAMESPACE/TYPE", version = "…" }.`, expression.range);
  return new Map();
}

function objectFields({ items }: ObjectExpression, decoder: Decoder): ReadonlyMap<string, Attribute> {
  const fields = new Map<string, Attribute>();
  for (const { key, value } of items) {
    if (key.kind !== "string" || !KEYS.includes(key.value)) {
      decoder.error(INVALID_ENTRY, `An entry takes only these keys: ${KEYS.join(", ")}.`, key.range);
    } else if (key.value === "version" && value.kind !== "string") decoder.report([invalidConstraint(value.range)]);
    else fields.set(key.value, { name: key.value, expression: value, range: value.range });
  }
  return fields;
}

function decodeSource({ expression }: Attribute, decoder: Decoder): ProviderSource | undefined {
  const { value } = evaluate(expression, decoder.constants);
  const reject = (summary: string, range: Range): void => {
    const detail = 'Write it as plain text in the form "[HOST/]NAMESPACE/TYPE", such as "hashicorp/aws".';
    decoder.error(summary, `${detail} The type takes no "terraform-" or "opentofu-" prefix.`, range);
  };
  if (value.kind !== "string") {
    reject("Invalid source", expression.range);
    return undefined;
  }
  const source = parseProviderSource(value.value);
  if (source?.namespace.includes("_") === true) {
    decoder.warn(
      "Newer release needed",
      "Only Terraform 1.16 and later take an underscore in a namespace.",
      expression.range,
    );
  }
  if (source !== undefined && !PLUGIN_PREFIX.test(source.type)) return source;
  reject(whySourceIsInvalid(value.value), expression.range);
  return undefined;
}

function whySourceIsInvalid(text: string): string {
  const parts = text.split("/").reverse();
  const [type = "", namespace] = parts;
  if (parts.length > 3 || parts.includes("")) return "Invalid provider source string";
  if (!isProviderName(type) || PLUGIN_PREFIX.test(type)) return "Invalid provider type";
  return isProviderName(namespace ?? "") ? "Invalid provider source hostname" : "Invalid provider namespace";
}

function decodeAliases(name: string, list: Attribute | undefined, decoder: Decoder): readonly string[] {
  return itemsOf(list, decoder).flatMap((item) => {
    const reference = decodeProviderReference(item, decoder);
    if (reference === undefined || reference.name === name) return reference?.alias ?? [];
    decoder.error("Invalid configuration_aliases value", `Each alias here must start with "${name}.".`, item.range);
    return [];
  });
}
