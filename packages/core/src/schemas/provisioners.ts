import { error, hasErrors, withCode, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { boolType, listType, mapType, numberType, stringType, type Type } from "@tfwalk/hcl/values/type";
import type { MappingValue } from "@tfwalk/hcl/values/value";
import type { Provisioner } from "../config/model";
import { decodeBody, type DecodeOptions } from "./decode";
import { NO_BLOCKS, type AttributeSchema, type BlockSchema } from "./schema";

const strings = listType(stringType);

const PROVISIONERS: ReadonlyMap<string, BlockSchema> = new Map([
  ["file", schemaOf("destination", "source content", {})],
  [
    "local-exec",
    schemaOf("command", "working_dir", { interpreter: strings, environment: mapType(stringType), quiet: boolType }),
  ],
  ["remote-exec", schemaOf(undefined, "script", { inline: strings, scripts: strings })],
]);

const CONNECTION = schemaOf(
  "host",
  "type user password timeout script_path target_platform private_key certificate host_key agent_identity cacert " +
    "proxy_scheme proxy_host proxy_user_name proxy_user_password " +
    "bastion_host bastion_host_key bastion_user bastion_password bastion_private_key bastion_certificate",
  {
    ...{ port: numberType, proxy_port: numberType, bastion_port: numberType },
    ...{ agent: boolType, https: boolType, insecure: boolType, use_ntlm: boolType },
  },
);

/** Checks a provisioner and its connection, which adds to `shared`, the resource's own. Nothing is run. */
export function checkProvisioner(
  { type, body, connection, range }: Provisioner,
  shared: Body | undefined,
  options: DecodeOptions,
): Diagnostic[] {
  const schema = PROVISIONERS.get(type);
  if (schema === undefined) {
    const advice = didYouMean(type, PROVISIONERS.keys()) || " The others are plugins, which tfwalk does not load.";
    const detail = `The built-in provisioners are ${[...PROVISIONERS.keys()].join(", ")}.${advice}`;
    return [error("Missing required provisioner plugin", detail, range)];
  }
  const decode = (one: Body, by: BlockSchema): ReturnType<typeof decodeBody> =>
    decodeBody(one, by, { ...options, allowsEphemeral: true });
  const { value, diagnostics } = decode(body, schema);
  const choice = hasErrors(diagnostics) ? undefined : checkChoice(type, value);
  const merged = mergeConnections(shared, connection);
  return [
    ...diagnostics,
    ...(choice === undefined ? [] : [withCode("invalid-provisioner", { ...choice, range })]),
    ...(merged === undefined ? [] : decode(merged, CONNECTION).diagnostics),
  ];
}

/** Two of the provisioners take exactly one of several arguments. */
function checkChoice(type: string, { entries }: MappingValue): Diagnostic | undefined {
  const names = type === "file" ? ["source", "content"] : type === "remote-exec" ? ["inline", "script", "scripts"] : [];
  const given = names.flatMap((name) => entries.get(name) ?? []).filter(({ kind }) => kind !== "null");
  // An unknown may yet turn out null.
  const certain = given.filter(({ kind, origin }) => kind !== "unknown" || origin?.offline !== true);
  if (names.length === 0 || (given.length > 0 && certain.length <= 1)) return undefined;
  const detail = `Set exactly one of ${names.join(", ")}.`;
  if (type === "remote-exec") return error("Invalid remote-exec provisioner configuration", detail);
  return error(
    given.length === 0 ? "Must provide one of 'source' or 'content'" : "Cannot set both 'source' and 'content'",
    detail,
  );
}

function mergeConnections(shared: Body | undefined, own: Body | undefined): Body | undefined {
  if (shared === undefined || own === undefined) return shared ?? own;
  const kept = shared.attributes.filter(({ name }) => !own.attributes.some((other) => other.name === name));
  return { attributes: [...kept, ...own.attributes], blocks: [...shared.blocks, ...own.blocks], range: shared.range };
}

/** `required` and `optional` name strings, and `others` the optional arguments of other types. */
function schemaOf(required: string | undefined, optional: string, others: Readonly<Record<string, Type>>): BlockSchema {
  const attributes = new Map<string, AttributeSchema>([
    ...(required === undefined ? [] : [[required, { type: stringType, required: true }] as const]),
    ...optional.split(" ").map((name) => [name, { type: stringType }] as const),
    ...Object.entries(others).map(([name, type]) => [name, { type }] as const),
  ]);
  return { attributes, blocks: NO_BLOCKS };
}
