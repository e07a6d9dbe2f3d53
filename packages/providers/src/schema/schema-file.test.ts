import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { parseProviderSource } from "@tfwalk/core/addresses/provider";
import { loadConfig } from "@tfwalk/core/config/load";
import { impliedType } from "@tfwalk/core/schemas/implied-type";
import { typeToJson } from "@tfwalk/hcl/values/type-json";
import { fakePlugin, schemaAnswer, scratchFolder, strings } from "../plugin/test-support/fake-plugin";
import { saveSchemas } from "./save";
import { savedSchemas } from "./saved";

const source = parseProviderSource("hashicorp/random");
const FIXTURES = join(__dirname, "../../../../fixtures/schemas");
/** Written by the first release with this format. Every later one must read it. */
const VERSION_1 = readFileSync(join(FIXTURES, "version-1.json"), "utf8");
const FROM_TOFU = readFileSync(join(FIXTURES, "tofu.json"), "utf8");
const lockAt = (version) => `provider "registry.opentofu.org/hashicorp/random" { version = "${version}" }`;

async function read(text, files = {}, prepare = () => undefined) {
  const directory = scratchFolder({
    "main.tf": 'resource "random_password" "a" {}',
    "tfwalk.schema.json": text,
    ...files,
  });
  prepare(directory);
  const { schemas, diagnostics } = savedSchemas(await loadConfig({ directory }), {});
  return {
    provider: schemas.provider(source),
    codes: diagnostics.map(({ severity, code }) => `${severity} ${code}`),
    diagnostics,
  };
}

test.each([
  ["version 1", VERSION_1],
  ["version 1 with CRLF and a BOM", `\ufeff${VERSION_1.replaceAll("\n", "\r\n")}`],
  ["OpenTofu's format", FROM_TOFU],
  ["Terraform's format", FROM_TOFU.replaceAll("registry.opentofu.org", "registry.terraform.io")],
])("%s is read", async (_, text) => {
  const { provider, codes } = await read(text, { ".terraform.lock.hcl": lockAt("3.9.0") });
  const { version, block } = provider.resource("managed", "random_password");
  expect([codes, version, provider.typeNames("managed").has("random_uuid")]).toEqual([[], 3, true]);
  expect(block.attributes.get("result")).toMatchObject({ computed: true, sensitive: true, required: false });
});

test("both formats give the same types", async () => {
  const [own, theirs] = await Promise.all([read(VERSION_1), read(FROM_TOFU)]);
  const typeIn = ({ provider }) => typeToJson(impliedType(provider.resource("managed", "random_password").block));
  expect(typeIn(own)).toEqual(typeIn(theirs));
});

const requiring = 'terraform {\n required_providers {\n random = { version = "~> 4.0" }\n }\n}';
const aged = (directory) => utimesSync(join(directory, "tfwalk.schema.json"), 0, 0);

test.each([
  ["of another version than the lock file", VERSION_1, { ".terraform.lock.hcl": lockAt("4.0.0") }, undefined],
  ["of a version that is ruled out", VERSION_1, { "versions.tf": requiring }, undefined],
  ["with no version, and older than the lock file", FROM_TOFU, { ".terraform.lock.hcl": lockAt("3.9.0") }, aged],
])("a schema %s is not used", async (_, text, files, prepare) => {
  expect(await read(text, files, prepare)).toMatchObject({
    provider: undefined,
    codes: ["warning schema-file-is-out-of-date"],
  });
});

test("the age of a file with versions does not matter", async () => {
  expect((await read(VERSION_1, { ".terraform.lock.hcl": lockAt("3.9.0") }, aged)).codes).toEqual([]);
});

test.each([
  ['resource "random_uuid" "b" {}', ["warning schema-file-lacks-a-type"]],
  ['resource "aws_vpc" "b" {}', ["warning schema-file-lacks-a-type"]],
  ['resource "random_nonsense" "b" {}', []],
  ['resource "terraform_data" "b" {}', []],
])("adding %s gives %j, and keeps the other schemas", async (text, expected) => {
  const { provider, codes } = await read(VERSION_1, { "more.tf": text });
  expect([codes, provider.resource("managed", "random_password").version]).toEqual([expected, 3]);
});

const withBlock = (block, shared_blocks) =>
  JSON.stringify({
    tfwalk_schema: 1,
    provider_schemas: {
      "registry.opentofu.org/hashicorp/random": { resource_schemas: { random_password: { block } }, shared_blocks },
    },
  });
const twice = (block) => ({
  block_types: { a: { nesting_mode: "group", block }, b: { nesting_mode: "group", block } },
});
const doubling = Object.fromEntries(
  Array.from({ length: 60 }, (_, at) => [at, at === 59 ? {} : twice(String(at + 1))]),
);

test.each([
  ["", "it is empty"],
  [VERSION_1.slice(0, 500), "cut short"],
  [`<<<<<<< HEAD\n${VERSION_1}`, "merge conflict"],
  ["null", "holds no provider schemas"],
  ['{"version": 4, "resources": []}', "holds no provider schemas"],
  ['{"format_version": "1.2", "planned_values": {}}', "holds no provider schemas"],
  ['{"tfwalk_schema": 2}', "Upgrade tfwalk"],
  [withBlock({ attributes: { a: { type: "text" } } }), "a type must be"],
  [withBlock({ block_types: { a: { nesting_mode: "heap" } } }), "nesting_mode"],
  [withBlock("gone"), "shared block is missing"],
  [withBlock("a", { a: twice("a") }), "nesting limit"],
  [withBlock("0", doubling), "value-size limit"],
])("a bad file (%#) is one error that says %j", async (text, detail) => {
  expect(await read(text)).toMatchObject({
    provider: undefined,
    diagnostics: [{ severity: "error", detail: expect.stringContaining(detail) }],
  });
});

describe("saving", () => {
  const rule = { nesting: "list", schema: strings({ repeated: { required: true } }) };
  const nested = {
    ...strings({ key: { sensitive: true } }),
    blocks: new Map([
      ["allow", rule],
      ["deny", { ...rule }],
    ]),
  };

  async function save(managed) {
    const { mirror } = await fakePlugin("hashicorp/random", {
      getProviderSchema: () => schemaAnswer({ managed, version: 2 }),
    });
    const directory = scratchFolder({ "main.tf": 'resource "random_password" "a" {}' });
    const { providers } = await saveSchemas(await loadConfig({ directory }), { pluginDirectories: [mirror] });
    return { providers, text: readFileSync(join(directory, "tfwalk.schema.json"), "utf8") };
  }

  test("keeps the types in use and the names of the rest, in a stable order, with a repeated block once", async () => {
    const unused = strings({ unused: {} });
    const { providers, text } = await save({ random_password: nested, random_b: unused, random_a: unused });
    expect(providers).toEqual([{ source: "registry.opentofu.org/hashicorp/random", version: "1.0.0", types: 1 }]);
    expect((await save({ random_a: unused, random_b: unused, random_password: nested })).text).toBe(text);
    expect([text.includes('"unused"'), text.split('"repeated"').length - 1]).toEqual([false, 1]);

    const { provider } = await read(text);
    expect(typeToJson(impliedType(provider.resource("managed", "random_password").block))).toEqual(
      typeToJson(impliedType(nested)),
    );
    expect([...provider.typeNames("managed")].sort()).toEqual(["random_a", "random_b", "random_password"]);
  });

  test("writes nothing where a plugin is missing", async () => {
    const directory = scratchFolder({ "main.tf": 'resource "random_password" "a" {}' });
    const { diagnostics } = await saveSchemas(await loadConfig({ directory }), {});
    expect(diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining("tofu init") }]);
    expect(existsSync(join(directory, "tfwalk.schema.json"))).toBe(false);
  });
});
