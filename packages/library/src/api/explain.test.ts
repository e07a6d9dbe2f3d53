import { openEvaluator } from "./evaluator";
import { load } from "./load";

async function explain(files, expression, { loading, ...options } = {}) {
  const config = await load({ files: typeof files === "string" ? { "main.tf": files } : files, env: {}, ...loading });
  const evaluator = await openEvaluator(config, { plugins: false, ...options });
  expect(evaluator.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return evaluator.explain(expression).finally(() => evaluator.close());
}

const addresses = ({ sources }) => sources.slice(1).map(({ address }) => address);
const placed = ({ address, range, note }) =>
  [address, range && `${range.filename}:${range.start.line}`, note].filter(Boolean).join(" ");

describe("only what was used is followed", () => {
  const LOCALS =
    'a = "A"\nb = "B"\nyes = true\nno = false\none = 1\nnil = null\nm = { x = { p = 1, q = 2 }, y = { p = 3, q = 4 } }';

  test.each([
    ["{ p = local.a, q = local.b }", ".q", ["b"]],
    ["{ p = local.a, (local.a) = local.b }", '["A"]', ["a", "b"]],
    ["[local.a, local.b]", "[0]", ["a"]],
    ["[local.a, local.b][local.one]", "", ["one", "b"]],
    ["local.yes ? local.a : local.b", "", ["yes", "a"]],
    ["local.yes && local.no", "", ["no"]],
    ['"%{ if local.no }${local.a}%{ else }${local.b}%{ endif }"', "", ["no", "b"]],
    ["merge({ p = local.a }, { p = local.b }, { q = local.one })", ".p", ["b"]],
    ["concat([local.a], [local.b, local.one])", "[1]", ["b"]],
    ["element([local.a, local.b], 3)", "", ["b"]],
    ['lookup(local.m, "y", null).p', "", ["m.y.p"]],
    ['lookup(local.m, "z", local.a)', "", ["m", "a"]],
    ["try(local.m.z, local.a, local.b)", "", ["a"]],
    ["coalesce(local.nil, local.a, local.b)", "", ["nil", "a"]],
    ["length([local.a])", "", []],
    ["{ for k, v in local.m : upper(k) => v.q }", ".Y", ["m.y.q"]],
    ["[for v in local.m : v.q if v.p > 1]", "[0]", ["m.y.p", "m.y.q"]],
    ["[for v in local.m : v.q]", "", ["m[*].q"]],
    ['"%{ for v in local.m }${v.p}%{ endfor }"', "", ["m[*].p"]],
    ["[{ p = local.a }, { p = local.b }][*].p", "[1]", ["b"]],
    ["local.m.x[*].p", "[0]", ["m.x.p"]],
    ["[for local in [{ a = 1 }] : local.a]", "", []],
  ])("in %s, read as it%s", async (value, part, expected) => {
    const explained = await explain(`locals {\n${LOCALS}\nit = ${value}\n}`, `local.it${part}`);
    expect(addresses(explained).slice(1)).toEqual(expected.map((name) => `local.${name}`));
  });
});

describe("a value is followed through modules to where it is set", () => {
  const files = {
    "main.tf": `variable "dbs" {
  type = map(object({ size = number, engine = optional(string, "pg") }))
}
module "db" {
  source   = "./db"
  for_each = var.dbs
  settings = each.value
}
output "sizes" {
  value = { for name, db in module.db : name => db.made.size }
}`,
    "db/main.tf": `variable "settings" {}
variable "tier" {
  default = "small"
}
resource "terraform_data" "db" {
  input = { size = var.settings.size, engine = var.settings.engine, tier = var.tier }
}
output "made" {
  value = terraform_data.db.input
}`,
    "terraform.tfvars": "dbs = {\n  a = { size = 1 }\n  b = {\n    size = 2\n  }\n}",
  };

  test("in a variable file", async () => {
    const { value, sources } = await explain(files, "output.sizes.b");
    expect(value.value).toBe(2);
    expect(sources.slice(1).map(placed)).toEqual(
      expect.arrayContaining([
        "output.sizes.b main.tf:10",
        'module.db["b"].output.made.size db/main.tf:9',
        'module.db["b"].terraform_data.db.input.size db/main.tf:6',
        'module.db["b"].var.settings.size main.tf:7',
        "var.dbs.b.size terraform.tfvars:4",
      ]),
    );
    expect(addresses({ sources }).join()).not.toMatch(/"a"|\.a\b|tier/);
  });

  test.each([
    ["tier", 'module.db["a"].var.tier db/main.tf:3 is the default'],
    ["engine", "var.dbs.a.engine main.tf:2 is the default of an optional attribute"],
  ])("in a default, for %s", async (name, last) => {
    const { sources } = await explain(files, `output.made.${name}`, { module: 'module.db["a"]' });
    expect(placed(sources.at(-1))).toBe(last);
  });

  test.each([
    [{ loading: { env: { TF_VAR_v: "1" } } }, "is set by TF_VAR_v"],
    [{ loading: { env: { TF_VAR_v: "1" }, inputs: [{ assignment: "v=2" }] } }, "is set for this run"],
    [{ variables: { v: 1 } }, "is set for this run"],
    [{ askVariable: async () => "1" }, "was entered for this run"],
  ])("outside any file, with %j", async (options, note) => {
    expect((await explain('variable "v" {}', "var.v", options)).sources[1].note).toBe(note);
  });
});

test("every source of an unknown is found, and no unknown that was not used", async () => {
  const main = `variable "v" {}
data "acme_thing" "t" {}
resource "acme_box" "late" {
  count = length(data.acme_thing.t.names)
}
resource "acme_box" "b" {
  dynamic "rule" {
    for_each = [var.v]
    content {
      port = rule.value
    }
  }
}
locals {
  all = { used = "\${var.v} \${timestamp()} \${acme_box.late[0].id} \${acme_box.b.arn}", other = acme_box.b.id }
}`;
  const causes = async (expression) =>
    (await explain(main, expression, { unknownVariables: true })).sources.flatMap(({ address, causesUnknown }) =>
      causesUnknown ? address : [],
    );
  expect((await causes("local.all.used")).sort()).toEqual([
    "acme_box.b.arn",
    "data.acme_thing.t.names",
    "timestamp()",
    "var.v",
  ]);
  expect(await causes("acme_box.b.rule[0].port")).toEqual(["acme_box.b.rule[0].port", "var.v"]);
  expect(await causes("length(local.all)")).toEqual([]);
});

describe("a secret is not given away", () => {
  const main = `variable "key" {
  default   = "hunter2"
  sensitive = true
}
locals {
  plain  = "hunter2"
  table  = { hunter2 = 1, other = 2 }
  first  = 1
  second = 2
  marked = { part = sensitive(local.plain) }
}
output "key" {
  value     = local.table[local.plain]
  sensitive = true
}
output "secret" {
  value     = local.plain
  sensitive = true
}`;

  test.each([
    "var.key",
    "output.secret",
    "local.marked",
    '{ a = 1 }[var.key == "" ? "a" : "a"]',
    "[for c in [var.key] : c]",
  ])("by %s", async (expression) => {
    expect(JSON.stringify(await explain(main, expression))).not.toContain("hunter2");
  });

  test("by a key that is part of it", async () => {
    expect(addresses(await explain(main, "output.key"))).toEqual(["output.key", "local.plain", "local.table[*]"]);
  });

  test("by the key or the branch that it chooses, unless secrets are shown", async () => {
    const expression = '[local.table[var.key], var.key == "" ? local.first : local.second]';
    expect(addresses(await explain(main, expression))).toEqual([
      "var.key",
      "local.table[*]",
      "local.first",
      "local.second",
    ]);
    expect(addresses(await explain(main, expression, { showSensitive: true }))).toEqual([
      "var.key",
      "local.table.hunter2",
      "local.second",
    ]);
  });
});

test("a long chain needs no deep stack, and a shared value is listed once", async () => {
  const chain = Array.from({ length: 5000 }, (_, at) => `v${at + 1} = max(local.v${at}, local.v${at})`);
  const { sources } = await explain(`locals {\nv0 = 1\n${chain.join("\n")}\n}`, "local.v5000");
  expect(sources).toHaveLength(5002);
});

test("tracing is refused past the limit on steps", async () => {
  const chain = Array.from({ length: 100 }, (_, at) => `v${at + 1} = local.v${at}`);
  const explained = await explain(`locals {\nv0 = 1\n${chain.join("\n")}\n}`, "local.v100", {
    loading: { limits: { steps: 500 } },
  });
  expect(explained).toMatchObject({ sources: [], diagnostics: [{ code: "limit-exceeded" }] });
});
