// What only a release after OpenTofu 1.11 has. Where Terraform 1.15 has it, fixtures hold that program's answer too.
import { evaluate } from "../hcl";
import { load, plan, validate } from "../index";
import { block, call, graphOf, output, resource } from "../test-support/graphs";

const lifecycle = (...lines) => resource("a", block("lifecycle", ...lines));
const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const loaded = (main, more = {}) => load({ files: { "main.tf": main, ...more }, env: {} });

test.each([
  ['tolist(["0"])', ["newer-release-needed"]],
  ["toset([0])", ["newer-release-needed"]],
  ['["0"]', []],
  ['toset(["0"])', []],
])("an import's for_each = %s gives %j", async (collection, codes) => {
  const lines = [`for_each = ${collection}`, "to = terraform_data.a[tonumber(each.value)]", 'id = "x"'];
  const config = await loaded(resource("a", "count = 1") + block("import", ...lines));
  expect(codesOf(await plan(config))).toEqual(codes);
  expect(codesOf(await validate(config))).toEqual(codes);
});

describe("functions", () => {
  const context = `${resource("a")}locals {
    text = terraform_data.a.id
    list = split(",", local.text)
    map  = { for item in local.list : item => item }
    any  = jsondecode(local.text)
    some = local.text == "" ? null : local.text
  }\nresource "cloud_net" "a" {}\n`;
  const planned = async (source) => plan(await loaded(context + output("o", source)));

  test.each([
    ['assumenotnull("a")', "a"],
    ["assumenotnull(local.some) != null", true],
    ["assumenotnull(cloud_net.a.id) != null", true],
    ["assumenotnull(convert(local.any, string)) == null", false],
    ['assumeequal(local.text, "a")', "a"],
    ['assumeequal("1", 1)', 1],
    ['assumeequal(sensitive("a"), "a")', "a"],
    ['startswith(assumestringprefix(local.text, "arn:"), "arn:")', true],
    ['assumestringprefix(null, "arn:")', null],
    ["length(assumelistlength(local.list, 2, 2))", 2],
    ["length(assumelistlengthmin(local.list, 1)) > 0", true],
    ["length(assumesetlengthmax(toset(local.list), 3)) < 4", true],
    ["length(assumemaplengthmin(convert(local.map, map(string)), 1)) == 0", false],
    ['assumesetlength(["a", "a"], 1, 1)', ["a"]],
    ["assumemaplengthmax({ a = 1 }, 1)", { a: 1 }],
  ])("%s is %j", async (source, value) => {
    expect(await planned(source)).toMatchObject({ diagnostics: [], outputs: { o: { value, unknown: false } } });
  });

  test.each([
    "assumenotnull(null)",
    "assumenotnull(local.any)",
    'assumeequal("a", "b")',
    'assumeequal([], "b")',
    'assumestringprefix("abc", "arn:")',
    'assumestringprefix("a-${local.text}", "b-")',
    "assumelistlength([1], 2, 3)",
    "assumelistlengthmax(assumelistlengthmin(local.list, 2), 1)",
    "assumesetlengthmin([1], 0.5)",
  ])("%s is an error", async (source) => {
    expect(codesOf(await planned(source))).toEqual(["invalid-function-argument"]);
  });

  test("a length that is assumed cannot outgrow the limit", async () => {
    expect(codesOf(await planned("assumelistlength(local.list, 1e12, 1e12)"))).toEqual(["limit-exceeded"]);
  });

  test.each([
    ["contains([1, null], null)", true, "OpenTofu 1.13"],
    ["try(contains([1], null), 0)", false, "OpenTofu 1.13"],
    ["merge(convert(null, object({ a = string })))", {}, "OpenTofu 1.13"],
    ['cidrsubnets("fd00::/16", 48, 48)', ["fd00::/64", "fd00:0:0:1::/64"], "OpenTofu 1.13"],
    ['yamldecode("{w: 0, <<: [{x: 1, w: 1}, {x: 2, z: 2}], z: 3}")', { x: 2, w: 1, z: 3 }, "OpenTofu 1.12"],
    ["{ a = sensitive(1) } != null", true, "OpenTofu 1.12"],
  ])("%s has a value, and a warning that names the release", (source, value, release) => {
    const result = evaluate(source);
    expect(result.value).toMatchObject({ value, sensitive: false });
    expect(result.diagnostics).toMatchObject([{ severity: "warning", detail: expect.stringContaining(release) }]);
  });

  test("a value that is itself a secret still makes its comparison with null one", () => {
    expect(evaluate("sensitive({}) == null")).toMatchObject({ value: { sensitive: true }, diagnostics: [] });
  });
});

describe("loading", () => {
  const trigger = (...lines) => lifecycle(block("action_trigger", ...lines));
  const constant = (value) => block('variable "v"', `const = ${value}`, 'default = "./m"');

  test.each([
    [
      "a language block",
      block("language", "edition = tofu2024", block("compatible_with", 'opentofu = ">= 1.12"', "other = 1")),
    ],
    ["a const variable in a source", constant(true) + call("m", "${var.v}")],
    ["a constant for a const variable", call("m", "./m", 'v = upper("a")')],
  ])("takes %s", async (_, text) => {
    expect(await loaded(text, { "m/main.tf": constant(true) })).toMatchObject({ diagnostics: [], gaps: [] });
  });

  test.each([
    ["unable-to-use-variable-in-static-context", constant(false) + call("m", "${var.v}")],
    ["dynamic-value-in-static-context", resource("a") + call("m", "./m", "v = terraform_data.a.id")],
    [
      "newer-release-needed",
      block("terraform", block("required_providers", 'a = { source = "example.com/my_org/a" }')),
    ],
    ["invalid-version-constraint", block("language", block("compatible_with", 'opentofu = "new"'))],
    ["invalid-reference-in-prevent-destroy", lifecycle("prevent_destroy = count.index == 0")],
    ["variables-not-allowed", lifecycle("destroy = var.v")],
    ["invalid-type-specification", block('output "o"', "type = lisst(string)", "value = []")],
    ["conflicting-import-arguments", block("import", "to = a_b.c", 'id = "a"', "identity = {}")],
    ["reference-to-undeclared-action", trigger("events = [after_create]", "actions = [action.a_b.c]")],
    ["invalid-action-expression", trigger("events = [after_create]", "actions = [a_b.c]")],
    ["invalid-event-value", trigger("events = [after_lunch]", "actions = []")],
  ])("gives %s", async (code, text) => {
    expect(codesOf(await loaded(text, { "m/main.tf": constant(true) }))).toContain(code);
  });

  test.each([
    ["an action", 'action "aws_stop" "a" {}'],
    ["an import by identity", resource("a") + block("import", "to = terraform_data.a", "identity = {}")],
    ["another edition", block("language", "edition = tofu2030")],
    ["an experiment", block("language", "experiments = [other]")],
    ["a state store", block("terraform", 'state_store "a_b" {}')],
  ])("makes %s a gap", async (_, text) => {
    expect((await loaded(text)).gaps).toMatchObject([{ kind: "unevaluated", range: { filename: "main.tf" } }]);
  });

  test.each([
    ["a computed prevent_destroy", lifecycle("prevent_destroy = var.v")],
    ["an import by identity", resource("a") + block("import", "to = terraform_data.a", "identity = { name = var.v }")],
  ])("counts the references of %s", async (_, text) => {
    const { graph } = await graphOf(block('variable "v"') + text);
    expect(graph.outNeighbors("terraform_data.a (expand)")).toContain("var.v");
  });
});

describe("planning", () => {
  const stateOf = (...instances) => ({
    filename: "state.json",
    text: JSON.stringify({
      version: 4,
      serial: 1,
      lineage: "a",
      resources: [
        {
          mode: "managed",
          type: "terraform_data",
          name: "a",
          provider: 'provider["terraform.io/builtin/terraform"]',
          instances: instances.map(({ attributes, ...rest }) => ({
            schema_version: 0,
            attributes: { id: "1", input: null, output: null, triggers_replace: null, ...attributes },
            ...rest,
          })),
        },
      ],
    }),
  });
  const planned = async (text, options = {}, more = {}) =>
    plan(await loaded(text, more), { state: stateOf({}), ...options });
  const errorsOf = ({ diagnostics }) =>
    diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code);
  const guarded = (value, line = "triggers_replace = 2") =>
    `locals { on = ${value} }\ndata "cloud_flag" "a" {}\n${resource("b")}${resource("a", line, block("lifecycle", "prevent_destroy = local.on"))}`;

  describe.each([
    ["a replacement", "triggers_replace = 2", {}],
    ["an instance that is gone", "for_each = {}", {}],
    ["a destroy", "", { destroy: true }],
  ])("a computed prevent_destroy, for %s,", (_, line, options) => {
    test.each([
      ["true", ["instance-cannot-be-destroyed"]],
      ['"false"', []],
      ["null", ["invalid-value-for-prevent-destroy"]],
      ["sensitive(false)", ["invalid-value-for-prevent-destroy"]],
      ['terraform_data.b.id == ""', ["invalid-value-for-prevent-destroy"]],
    ])("that is %s gives %j", async (value, codes) => {
      expect(errorsOf(await planned(guarded(value, line), options))).toEqual(codes);
    });

    test("that is not known offline gives a warning", async () => {
      expect(codesOf(await planned(guarded("data.cloud_flag.a.on", line), options))).toEqual([
        "instance-may-be-protected",
      ]);
    });
  });

  test("a prevent_destroy that is not known does no harm while nothing is destroyed", async () => {
    expect(codesOf(await planned(guarded('terraform_data.b.id == ""', "")))).toEqual([]);
  });

  const kept = (line) => resource("a", line, block("lifecycle", "destroy = false", "prevent_destroy = true"));

  test.each([
    ["a replacement", kept("triggers_replace = 2"), {}, ["forget", "create"]],
    ["an instance that is gone", kept("for_each = {}"), {}, ["forget"]],
    ["a destroy", kept(""), { destroy: true }, ["forget"]],
    [
      "a destroy after the setting is dropped",
      resource("a"),
      { destroy: true, state: stateOf({ skip_destroy: true }) },
      ["delete"],
    ],
  ])("with destroy = false, %s has its steps", async (_, text, options, steps) => {
    const result = await planned(text, options);
    expect(result).toMatchObject({ diagnostics: [], resources: [{ actions: steps }] });
    expect(result.applyOrder.map(({ action }) => action)).toEqual(
      steps.map((step) => step.replace("delete", "destroy")),
    );
  });

  test("an import in a module is made in each of its instances", async () => {
    const child = `variable "id" {}\n${resource("a")}${block("import", "to = terraform_data.a", "id = var.id")}`;
    const result = await planned(
      call("m", "./m", "count = 2", 'id = "id${count.index}"'),
      { state: undefined },
      { "m/main.tf": child },
    );
    expect(result.resources).toMatchObject(
      [0, 1].map((at) => ({ address: `module.m[${at}].terraform_data.a`, importId: `id${at}` })),
    );
    expect(codesOf(result)).toEqual(["newer-release-needed"]);
  });

  test("the store of terraform_data is a gap, and what it holds is unknown", async () => {
    const secret = block('variable "v"', "ephemeral = true", 'default = "hunter2"');
    const text = secret + resource("a", block("store", "input = var.v")) + output("o", "terraform_data.a.store.output");
    const result = await planned(text, { state: undefined, showValues: true });
    expect(result).toMatchObject({ diagnostics: [], outputs: { o: { unknown: true } } });
    expect(result.gaps.map(({ kind }) => kind)).toContain("unevaluated");
    expect(JSON.stringify(result)).not.toContain("hunter2");
  });

  test("a state whose terraform_data has an empty store is read", async () => {
    const result = await planned(resource("a"), { state: stateOf({ attributes: { store: null } }) });
    expect(result).toMatchObject({ diagnostics: [], resources: [{ action: "no-op" }] });
  });

  test("a value that needs a newer release gives one warning, however often it is evaluated", async () => {
    const result = await planned(resource("a", "count = 3", "input = contains([1], null)"), { state: undefined });
    expect(codesOf(result)).toEqual(["newer-release-needed"]);
  });
});
