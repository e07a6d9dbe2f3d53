import { isKey, KEYS, partAt, type Path } from "@tfwalk/core/explain/path";
import { SECRET } from "@tfwalk/hcl/values/marks";
import { quote } from "@tfwalk/hcl/values/quote";
import type { Type } from "@tfwalk/hcl/values/type";
import { isSequence, type Value } from "@tfwalk/hcl/values/value";

/** One way in which an attribute is read: the path into it, and the type found there. */
export interface Read {
  readonly path: Path;
  readonly type: Type;
}

/** The forms to try for a part of which only its name is known. `guessed` goes by that name. */
export const FORMS = ["guessed", "string", "list", "set", "map", "number", "bool", "empty"] as const;

export type Form = (typeof FORMS)[number];

/** Enough for the usual `slice(zones, 0, 3)`. */
const LIST_LENGTH = 3;
const LONGEST_LIST = 64;

/** Values of the right look for the data sources that block most often, by type and attribute. */
const USUAL = new Map([
  ["aws_availability_zones.names", '["us-east-1a", "us-east-1b", "us-east-1c"]'],
  ["aws_availability_zones.zone_ids", '["use1-az1", "use1-az2", "use1-az3"]'],
  ["aws_regions.names", '["eu-west-1", "us-east-1"]'],
  ["aws_region.id", '"us-east-1"'],
  ["aws_region.name", '"us-east-1"'],
  ["aws_region.region", '"us-east-1"'],
  ["aws_partition.partition", '"aws"'],
  ["aws_partition.dns_suffix", '"amazonaws.com"'],
  ["google_compute_zones.names", '["us-central1-a", "us-central1-b", "us-central1-c"]'],
]);

/** Strings that functions must be able to parse, by the name of their attribute. */
const STRINGS: readonly (readonly [RegExp, (at: number) => string])[] = [
  [/ipv6.*cidr|cidr.*ipv6/, (at) => `2001:db8:${at}00::/56`],
  [/cidr/, (at) => `10.${at}.0.0/16`],
  [/account_ids?$/, (at) => String(123456789011 + at)],
  [/(^|_)arns?$/, (at) => `arn:aws:iam::123456789012:role/mock-${at}`],
  [/json|^(response_body|secret_string|policy)$/, () => "{}"],
];

/** `instance` has the arguments that are written for the block. */
export function usualValue(type: string, attribute: string, instance: Value | undefined): string | undefined {
  const name = `${type}.${attribute}`;
  const isCertificate = name === "aws_acm_certificate.domain_validation_options" && instance !== undefined;
  return isCertificate ? validationOptions(instance) : USUAL.get(name);
}

/** One for each of a certificate's domains, which become the keys of its DNS records. */
function validationOptions(certificate: Value): string | undefined {
  const others = partAt(certificate, ["subject_alternative_names"]);
  const isListed = others !== undefined && isSequence(others) && (others.marks & SECRET) === 0;
  const domains = [partAt(certificate, ["domain_name"]), ...(isListed ? others.items : [])].flatMap((domain) =>
    domain?.kind === "string" && (domain.marks & SECRET) === 0 ? domain.value : [],
  );
  const options = [...new Set(domains)].map(
    (domain) =>
      `{ domain_name = ${quote(domain)}, resource_record_name = ${quote(`_mock.${domain.replace("*.", "")}.`)}, ` +
      'resource_record_type = "CNAME", resource_record_value = "_mock.acm-validations.aws." }',
  );
  return options.length === 0 ? undefined : `toset([\n${options.map((option) => `      ${option},\n`).join("")}    ])`;
}

/** A made-up value, as HCL, in which every one of `reads` finds its part. */
export function placeholder(name: string, reads: readonly Read[], form: Form, at = 1): string {
  const inner = (test: (step: Path[number]) => boolean): Read[] =>
    reads.flatMap(({ path: [step, ...path], type }) =>
      step !== undefined && step !== KEYS && test(step) ? { path, type } : [],
    );
  const steps = reads.map(({ path }) => path[0]);
  const names = [...new Set(steps.filter((step) => typeof step === "string"))].sort();
  if (names.length > 0) {
    const entries = names.map(
      (key) =>
        `${keyText(key)} = ${placeholder(
          key,
          inner((step) => step === key || !isKey(step)),
          form,
          at,
        )}`,
    );
    return `{ ${entries.join(", ")} }`;
  }
  const ofElements = inner(() => true);
  if (ofElements.length === 0) {
    const type = reads.find((read) => read.type.kind !== "dynamic")?.type;
    const isCollection = steps.includes(KEYS) || /[^su]s$/.test(name);
    const guessed = isCollection
      ? /tags|labels/.test(name)
        ? "map"
        : "list"
      : /^(is_|has_|enable)|enabled$/.test(name)
        ? "bool"
        : "string";
    return type === undefined ? ofForm(name, form === "guessed" ? guessed : form, at) : ofType(name, type, at);
  }
  const length = Math.min(
    Math.max(LIST_LENGTH, ...steps.map((step) => (typeof step === "number" ? step + 1 : 0))),
    LONGEST_LIST,
  );
  const element = (index: number): string =>
    placeholder(name.replace(/s$/, ""), ofElements, form === "map" ? "guessed" : form, index);
  return form === "map" ? mapOf(element) : listOf(element, length);
}

export function keyText(key: string): string {
  return /^[a-z_][\w-]*$/i.test(key) && key !== "for" ? key : quote(key);
}

function ofForm(name: string, form: Exclude<Form, "guessed">, at: number): string {
  const text = (index: number): string =>
    quote(STRINGS.find(([pattern]) => pattern.test(name))?.[1](index) ?? `mock-${index}`);
  switch (form) {
    case "string":
      return text(at);
    case "list":
      return listOf(text);
    case "set":
      return `toset(${listOf(text)})`;
    case "map":
      return mapOf(text);
    case "empty":
      return "{}";
    case "number":
      return "1";
    case "bool":
      return "true";
  }
}

function ofType(name: string, type: Type, at: number): string {
  switch (type.kind) {
    case "list":
    case "set":
      return listOf((index) => ofType(name, type.element, index));
    case "map":
      return mapOf((index) => ofType(name, type.element, index));
    case "tuple":
      return `[${type.elements.map((element) => ofType(name, element, at)).join(", ")}]`;
    case "object":
      return `{ ${Array.from(type.attributes, ([key, part]) => `${keyText(key)} = ${ofType(key, part, at)}`).join(", ")} }`;
    case "dynamic":
      return ofForm(name, "string", at);
    case "string":
    case "number":
    case "bool":
      return ofForm(name, type.kind, at);
  }
}

function listOf(element: (at: number) => string, length = LIST_LENGTH): string {
  return `[${Array.from({ length }, (_, index) => element(index + 1)).join(", ")}]`;
}

function mapOf(element: (at: number) => string): string {
  return `{ mock-1 = ${element(1)} }`;
}
