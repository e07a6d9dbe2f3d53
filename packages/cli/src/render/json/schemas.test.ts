import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { cycle, luaSeed, output, runOn, state } from "../../test-support/configurations";

const folder = join(__dirname, "../../../../../docs/schemas");

/** The published schemas let objects gain keys. These do not, so that no key goes undocumented. */
const closed = (_: string, part) =>
  part?.required && part.properties ? { ...part, additionalProperties: false } : part;
const ajv = new Ajv({
  schemas: readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), "utf8"), closed)),
});

function expectValid(schema: string, text: string) {
  const document = JSON.parse(text);
  ajv.validate(`${schema}.json`, document);
  expect(ajv.errors).toBeNull();
  return document;
}

const rich = {
  ...luaSeed,
  "more.tf": `
    variable "size" {
      default = 1
      validation {
        condition     = var.size > 0
        error_message = "Too small."
      }
    }
    module "remote" { source = "acme/network/aws" }
    resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
    moved {
      from = aws_vpc.old
      to   = aws_vpc.main
    }
    ${output("mixed", "{ a = aws_vpc.main.cidr_block, b = [module.remote.id], c = sensitive(1) }", "sensitive = true")}`,
  "old.state": state({ mixed: { value: 1, type: "number" }, gone: { value: 2, type: "number" } }, [
    {
      mode: "managed",
      type: "aws_vpc",
      name: "old",
      provider: 'provider["registry.opentofu.org/hashicorp/aws"]',
      instances: [{ schema_version: 0, attributes: { cidr_block: "10.1.0.0/16" } }],
    },
  ]),
};

describe.each([
  [["graph"], ["nodes", "edges", "gaps"]],
  [
    ["plan", "--show-values"],
    ["steps", "functions", "resources", "checks", "outputs", "removed_outputs", "gaps"],
  ],
  [["why", "output.test", "provider.tester"], ["edges"]],
  [["functions"], ["functions"]],
])("%j", (args, filled) => {
  const [schema = ""] = args;

  test("fits its schema, with the same bytes from any folder", async () => {
    const run = () => runOn(rich, [...args, "--json", "--state=$DIR/old.state"]);
    const result = await run();
    expect(result).toMatchObject({ status: 0, stderr: "" });
    const document = expectValid(schema, result.stdout);
    expect(filled.filter((key) => Object.keys(document[key]).length === 0)).toEqual([]);
    expect(await run()).toEqual(result);
  });

  test.each([
    ["a syntax error", { "main.tf": "locals {" }, []],
    ["a cycle", { "main.tf": cycle }, []],
    ["an empty folder", {}, []],
    ["a gap under --strict", rich, ["--strict"]],
  ])("prints the document after %s", async (_, files, more) => {
    const { status, stdout, stderr } = await runOn(files, [...args, "--json", ...more]);
    expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
    expect(expectValid(schema, stdout).diagnostics).toContainEqual(expect.objectContaining({ severity: "error" }));
  });
});

test("each line of eval fits its schema", async () => {
  const input = ["[1, timestamp()]", "module.remote.id", "sensitive({ a = 1 })", "[local.a, local.b]", "1 / 0"];
  const lines = (await runOn(rich, ["eval", "--json"], { input: input.join("\n") })).stdout.trimEnd().split("\n");
  expect(lines.map((line) => expectValid("eval", line))).toMatchObject([
    { value: [1, null], unknown: [false, true] },
    { unknown: true, unknown_from: { offline: true } },
    { value: null, sensitive: true },
    { error: { summary: "Reference to undeclared local value" } },
    { value: "+Inf", type: "number" },
  ]);
});
