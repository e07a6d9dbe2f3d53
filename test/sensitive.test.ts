import { inspect } from "node:util";
import { runOn } from "@tfwalk/cli/test-support/configurations";
import { load, plan } from "@tfwalk/library/index";
import { planOf, stateOf } from "@tfwalk/library/test-support/plans";

const SECRET = "hunter2";

const base = `
terraform {
  required_providers {
    lua = { source = "opentofu/lua" }
  }
}
provider "lua" {
  lua = "function echo(text) return text end function fail(text) error(text) end"
}
variable "secret" {
  sensitive = true
  default   = "${SECRET}"
}
variable "passing" {
  ephemeral = true
  default   = "${SECRET}"
}
resource "terraform_data" "holder" { input = { nested = [var.secret] } }
resource "aws_db_instance" "main" {
  password    = var.secret
  password_wo = var.passing
}
output "echoed" {
  value     = { (var.secret) = provider::lua::echo(var.secret) }
  sensitive = true
}
`;

const failing = (expression: string) => `locals { broken = ${expression} }`;
const additions = {
  nothing: "",
  "a failed conversion": failing("tonumber(var.secret)"),
  "a failed conversion of an ephemeral value": failing("tonumber(var.passing)"),
  "a missing key": failing("{ a = 1 }[var.secret]"),
  "a missing key in lookup": failing("lookup({ a = 1 }, var.secret)"),
  "a duplicate key": failing("{ for key in [var.secret, var.secret] : key => 1 }"),
  "a bad pattern": failing('regex("(${var.secret}", "")'),
  "bad JSON": failing("jsondecode(var.secret)"),
  "bad YAML": failing('yamldecode("[${var.secret}")'),
  "a bad address": failing("cidrhost(var.secret, 1)"),
  "a missing file": failing("file(var.secret)"),
  "a bad template": failing('templatestring("$${${var.secret}}", {})'),
  "every argument of try failing": failing("try(tonumber(var.secret), tobool(var.secret))"),
  "a type mismatch": failing("true ? { (var.secret) = [] } : [1]"),
  "a script's error": failing("provider::lua::fail(var.secret)"),
  "an instance key": 'resource "terraform_data" "keyed" { for_each = toset([var.secret]) }',
  "an assertion's message":
    'check "c" {\n assert {\n condition = var.secret == ""\n error_message = "Got ${var.secret}."\n }\n}',
  "a default of the wrong type": `variable "typed" {\n sensitive = true\n type = number\n default = "${SECRET}"\n}`,
  "a failed validation": `variable "checked" {\n sensitive = true\n default = "${SECRET}"\n validation {\n condition = var.checked == ""\n error_message = var.checked\n }\n}`,
};

describe.each(Object.entries(additions))("with %s, a secret is absent from", (_, addition) => {
  const text = `${base}${addition}\n`;

  test.each([
    ["text", ["plan", "--show-values", "--full"]],
    ["JSON", ["plan", "--show-values", "--json"]],
    ["eval", ["eval", "-e", "[var.secret, var.passing, terraform_data.holder]", "-e", "type({ (var.secret) = 1 })"]],
  ])("%s", async (_name, args) => {
    const { stdout, stderr } = await runOn(text, args);
    expect(stdout + stderr).toMatch(addition === "" ? /sensitive/ : /error|warning/i);
    expect(stdout + stderr).not.toContain(SECRET);
  });

  test("the result, its diagnostics and hook events", async () => {
    const events = [];
    const note = (event) => void events.push(event);
    const hooks = { beforeNode: note, afterNode: note, beforeCall: note, afterCall: note };
    const result = await plan(await load({ files: { "main.tf": text }, env: {} }), { hooks, showValues: true });
    expect(result.diagnostics.length > 0).toBe(addition !== "");
    expect(JSON.stringify([result, events]) + inspect([result, events], { depth: null })).not.toContain(SECRET);
  });
});

test.each([
  ["a literal in sensitive()", { "main.tf": `locals {\n a = [sensitive("${SECRET}"), var.k]\n}\nvariable "k" {}` }],
  [
    "a default on one line of JSON",
    {
      "main.tf.json": JSON.stringify({
        variable: { k: { sensitive: true, default: SECRET } },
        locals: { a: "${var.k}" },
      }),
    },
  ],
])("why masks %s", async (_, files) => {
  const { stdout } = await runOn(files, ["why", "local.a", "var.k"]);
  expect(stdout).toContain("•••");
  expect(stdout).not.toContain(SECRET);
});

test("a secret shows where it is asked for", async () => {
  const results = [];
  const hooks = { afterCall: ({ result }) => void results.push(result.value) };
  await plan(await load({ files: { "main.tf": base }, env: {} }), { hooks, showSensitive: true });
  expect(results).toEqual([SECRET]);
  expect((await runOn(base, ["plan", "--show-sensitive"])).stdout).toContain(SECRET);
});

describe("a secret key that terraform_data copies to its output", () => {
  const holding = (input: string, value = "terraform_data.a.output") => `
variable "map" {
  sensitive = true
  default   = { ${SECRET} = 1 }
}
resource "terraform_data" "a" { input = ${input} }
resource "terraform_data" "b" { input = terraform_data.a.output }
output "o" { value = ${value} }
`;

  test.each([
    ["var.map", "terraform_data.a.output"],
    ["{ (keys(var.map)[0]) = 1 }", "terraform_data.a.output"],
    ["{ inner = [var.map] }", "terraform_data.a.output.inner[0]"],
    ["var.map", "terraform_data.b.output"],
    ["var.map", "merge(terraform_data.a.output, { more = 1 })"],
    ["var.map", "tolist([terraform_data.a.output])"],
    ["var.map", "true ? null : terraform_data.a.output"],
  ])("from %s is not in the type of %s", async (input, value) => {
    const result = await planOf(holding(input, value), { showValues: true });
    expect(result).toMatchObject({ diagnostics: [], gaps: [], outputs: { o: { sensitive: false } } });
    expect(JSON.stringify(result)).not.toContain(SECRET);
    expect(JSON.stringify((await planOf(holding(input, value), { showSensitive: true })).outputs)).toContain(SECRET);
  });

  test("is not in what the type function gives", async () => {
    const args = ["eval", "-e", "type(terraform_data.a.output)"];
    expect((await runOn(holding("var.map"), args)).stdout).toBe("(sensitive value)\n");
    expect((await runOn(holding("var.map"), [...args, "--show-sensitive"])).stdout).toContain(SECRET);
  });

  test("still decides what the output has", async () => {
    const { diagnostics } = await planOf(holding("var.map", "terraform_data.a.output.other"));
    expect(diagnostics).toMatchObject([{ summary: "Unsupported attribute" }]);
    const { outputs } = await planOf(holding("var.map", "{ n = length(terraform_data.a.output) }"));
    expect(outputs.o).toMatchObject({ value: { n: 1 }, type: ["object", { n: "number" }], sensitive: false });
  });

  test("is not assumed where only a value is secret", async () => {
    const { outputs } = await planOf(holding('{ name = sensitive("x") }'));
    expect(outputs.o.type).toEqual(["object", { name: "string" }]);
  });

  test("is hidden in the stored object too", async () => {
    const copy = { value: { [SECRET]: true }, type: ["object", { [SECRET]: "bool" }] };
    const attributes = { id: "stored", input: copy, output: copy, triggers_replace: null };
    const sensitive_attributes = [[{ type: "get_attr", value: "input" }]];
    const state = stateOf({ "terraform_data.a": { attributes, sensitive_attributes } });
    const { resources } = await planOf(holding("var.map"), { state, showValues: true });
    expect(resources[0].before.value).toMatchObject({ id: "stored" });
    expect(JSON.stringify(resources)).not.toContain(SECRET);
  });
});
