import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "@tfwalk/core/config/load";
import { fakePlugin, schemaAnswer, scratchFolder, strings } from "@tfwalk/providers/plugin/test-support/fake-plugin";
import { validateConfig } from "./validate";

const FIXTURES = join(__dirname, "../../../../fixtures/schemas");
const schemaFile = join(FIXTURES, "acme.json");
/** The answers of `tofu validate` 1.11.5, with a provider that has this schema and accepts everything. */
const RECORDED = readFileSync(join(FIXTURES, "validations.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const validate = async (files, options = {}) => validateConfig(await loadConfig({ files }), options);
const lineOf = ({ severity, range, summary }) =>
  `${severity} ${range ? `${range.filename}:${range.start.line}` : "-"} ${summary}`;

test.each(RECORDED.map((one, index) => [index + 1, one]))(
  "line %i gives OpenTofu's summaries and lines",
  async (_, { files, expected }) => {
    const { diagnostics, gaps, valid } = await validate(files, { schemaFile });
    // OpenTofu gives a few errors no place, where tfwalk has one.
    const unplaced = (line) => line.replace(/ \S+:\d+ /, " - ");
    const found = diagnostics.map(lineOf).map((line) => (expected.includes(unplaced(line)) ? unplaced(line) : line));
    // After a wrong reference in a condition, OpenTofu goes on to say that its first name does not exist.
    const wanted = new Set(expected.filter((line) => !line.endsWith("Unknown variable")));
    expect({ files, found: found.sort(), gaps }).toEqual({ files, found: [...wanted], gaps: [] });
    expect(valid).toBe(!expected.some((line) => line.startsWith("error")));
  },
);

test("a misspelt name gets a suggestion", async () => {
  const text =
    'resource "acme_plain" "a" {\n name = "a"\n sise = 1\n}\nresource "acme_plian" "b" {}\nresource "acme_odd" "c" {}\nlocals { a = acme_odd.c.gruop }';
  const { diagnostics } = await validate({ "main.tf": text }, { schemaFile });
  expect(diagnostics.map(({ detail }) => /Did you mean (\w+)/.exec(detail)[1])).toEqual([
    "size",
    "acme_plain",
    "group",
  ]);
});

test("a value for what only the provider sets is an error", async () => {
  const { diagnostics } = await validate({ "main.tf": 'resource "acme_blocks" "a" {\n id = "x"\n}' }, { schemaFile });
  expect(diagnostics).toMatchObject([{ code: "read-only-attribute", range: { start: { line: 2 } } }]);
});

test("with no schema it checks the rest, and says what it could not", async () => {
  const text = 'resource "acme_plain" "a" {\n nmae = 1\n}\ndata "acme_plain" "b" {\n inner { name = upper([]) }\n}';
  expect(await validate({ "main.tf": text })).toMatchObject({
    valid: false,
    diagnostics: [{ summary: "Invalid function argument" }],
    gaps: [
      {
        kind: "missing-schema",
        subject: "registry.opentofu.org/hashicorp/acme",
        detail: expect.stringContaining("acme_plain, data.acme_plain"),
      },
    ],
  });
});

test("the providers that tfwalk brings need no schema file, and run no script", async () => {
  const requiring =
    'terraform {\n required_providers {\n lua = { source = "opentofu/lua" }\n func = { source = "valentindeaconu/func" }\n }\n}\n';
  const text = `${requiring}provider "lua" { lua = "while true do end" }\noutput "o" { value = provider::lua::any() }\ndata "func" "a" { ib = "f" }`;
  const { diagnostics, gaps } = await validate({ "main.tf": text });
  expect([diagnostics.map(({ code }) => code).sort(), gaps]).toEqual([
    ["missing-required-argument", "unsupported-argument"],
    [],
  ]);
});

test("an asked plugin adds its own checks, is not configured, and has no secret repeated", async () => {
  const plugin = await fakePlugin("hashicorp/acme", {
    getProviderSchema: () =>
      schemaAnswer({ managed: { acme_plain: strings({ name: {}, password: { sensitive: true } }) } }),
    validateResource: ({ config }) => ({
      diagnostics: [
        {
          severity: 1,
          summary: "Too short",
          detail: Buffer.from(config.msgpack).toString(),
          path: { steps: [{ attribute: "name" }] },
        },
      ],
    }),
  });
  const text =
    'resource "acme_plain" "a" {\n name = "first"\n}\nresource "acme_plain" "b" {\n password = "hunter2"\n name = "b"\n}';
  const config = await loadConfig({ directory: scratchFolder({ "main.tf": text }) });
  const { diagnostics } = await validateConfig(config, { askProviders: true, pluginDirectories: [plugin.mirror] });
  expect(diagnostics.map(lineOf)).toEqual(["error main.tf:2 Too short", "error main.tf:6 Too short"]);
  expect(diagnostics.map(({ detail }) => /first|hunter2|hidden/.exec(detail)[0])).toEqual(["first", "hidden"]);
  expect(new Set(plugin.calls)).toEqual(new Set(["GetProviderSchema", "ValidateResourceConfig"]));
});

test("a plugin that is asked for and missing is a gap, and the saved schema still serves", async () => {
  const { diagnostics, gaps } = await validate(
    { "main.tf": 'resource "acme_plain" "a" {}' },
    { schemaFile, askProviders: true },
  );
  expect(diagnostics.map(({ code }) => code)).toEqual(["provider-plugin-not-available", "missing-required-argument"]);
  expect(gaps).toMatchObject([{ kind: "missing-plugin" }]);
});

test("an output's type is checked, and a store is a gap and no error", async () => {
  const text =
    'output "o" {\n type = number\n value = "x"\n}\nresource "terraform_data" "a" {\n store { input = 1 }\n}';
  const { diagnostics, gaps } = await validate({ "main.tf": text });
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([{ range: { start: { line: 3 } } }]);
  expect(gaps).toMatchObject([{ range: { start: { line: 5 } } }]);
});

test("an import needs no resource block, since a plan can generate one", async () => {
  const { diagnostics } = await validate({ "main.tf": 'import {\n to = terraform_data.a\n id = "x"\n}' });
  expect(diagnostics).toEqual([]);
});
