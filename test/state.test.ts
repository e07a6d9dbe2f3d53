import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load, plan } from "@tfwalk/library/index";
import { planOf, stateOf as stateWith, storedData } from "@tfwalk/library/test-support/plans";
import { temporaryFolder } from "./support/cli";

// In each folder, `tofu apply` on before/ wrote before.tfstate, and actions.json holds what `tofu plan` then gave.
const folderOf = (name) => join(__dirname, "../fixtures/state", name);
const stateOf = (name) => readFileSync(join(folderOf(name), "before.tfstate"), "utf8");
const planWith = async (name, text = stateOf(name), options = {}) =>
  plan(await load(folderOf(name), { env: {} }), { state: { filename: "before.tfstate", text }, ...options });

/** tfwalk gives one word, where OpenTofu gives an action with a move or an import beside it. */
function inOneWord(recorded: string): string {
  const [action, extra] = recorded.split(" ");
  if (extra === "import") return "import";
  if (action === "no-op" && extra !== undefined) return "move";
  return { delete: "destroy", "delete+create": "replace", "create+delete": "replace" }[action] ?? action;
}

test.each(["terraform-data", "moved", "removed", "count-shrinks", "implied-moves", "ignored-parts"])(
  "%s has OpenTofu's actions",
  async (name) => {
    const recorded = JSON.parse(readFileSync(join(folderOf(name), "actions.json"), "utf8"));
    const { status, resources, outputs, removedOutputs } = await planWith(name);
    expect(status).toBe("complete");
    expect(Object.fromEntries(resources.map(({ address, action }) => [address, action]))).toEqual(
      Object.fromEntries(
        Object.entries<string>(recorded.resources).map(([address, text]) => [address, inOneWord(text)]),
      ),
    );
    for (const { address, previousAddress, importId } of resources) {
      expect(previousAddress ?? importId).toBe(recorded.resources[address].split(" ")[2]);
    }
    expect({
      ...Object.fromEntries(Object.entries(outputs).map(([output, { action }]) => [output, action])),
      ...Object.fromEntries(Object.keys(removedOutputs).map((output) => [output, "delete"])),
    }).toEqual(recorded.outputs);
  },
);

const stored = (type, name, instances, more = {}) => ({ mode: "managed", type, name, instances, ...more });
const ONE = [{ attributes: { id: "stored" } }];
const TWO = [0, 1].map((index_key) => ({ index_key, ...ONE[0] }));
const planOver = async (resources, files, options = {}) =>
  plan(await load({ files, env: {} }), {
    state: { filename: "state", text: JSON.stringify({ version: 4, resources }) },
    ...options,
  });
const actionsOf = ({ resources }) => resources.map(({ address, action }) => `${action} ${address}`);

test("ignore_changes does not hide a map that only the apply knows", async () => {
  const main = `resource "terraform_data" "new" {}
    resource "cloud_vm" "a" {
      tags = jsondecode(terraform_data.new.id)
      lifecycle { ignore_changes = [tags] }
    }`;
  const vm = stored("cloud_vm", "a", [{ attributes: { id: "1", tags: { a: "b" } } }]);
  expect((await planOver([vm], { "main.tf": main })).resources[0]).toMatchObject({ changedArguments: ["tags"] });
});

describe("a partial plan", () => {
  const keyed = (...keys) => keys.map((index_key) => ({ index_key, attributes: { id: `was ${index_key}` } }));
  test.each([
    ["a key that is gone, and no new one", 'for_each = toset(["x", "new"])', ["x", "old"], "keys(%)", ["old", "x"]],
    ["no index that it does not create", "count = 4", [0, 1], "length(%)", 2],
    ["an index that it does not destroy", "count = 1", [0, 1, 2], "length(%)", 3],
    ["the stored value of what it leaves out", "count = 2", [0, 1], "%[1].id", "was 1"],
  ])("lets a reference see %s", async (_, repetition, keys, source, value) => {
    const main = `resource "terraform_data" "a" { ${repetition} }
      output "o" { value = ${source.replace("%", "terraform_data.a")} }`;
    const target = [`terraform_data.a[${JSON.stringify(keys[0])}]`];
    const result = await planOver([stored("terraform_data", "a", keyed(...keys))], { "main.tf": main }, { target });
    expect(result.outputs.o).toMatchObject({ value, unknown: false });
  });

  const renamed = `
resource "terraform_data" "new" {}
moved {
  from = terraform_data.old
  to   = terraform_data.new
}`;
  test.each([
    [{ target: ["terraform_data.new"] }, ["Moved resource instances excluded by targeting"]],
    [{ exclude: ["terraform_data.new"] }, ["Moved resource instances excluded by targeting"]],
    [{ target: ["terraform_data.new", "terraform_data.old"] }, []],
  ])("must cover both ends of a move: %j", async (options, errors) => {
    const { diagnostics } = await planOver([stored("terraform_data", "old", ONE)], { "main.tf": renamed }, options);
    expect(diagnostics.filter(({ severity }) => severity === "error").map(({ summary }) => summary)).toEqual(errors);
  });

  test.each([
    ["module.m[0].terraform_data.a", ["no-op module.m[0].terraform_data.a", "destroy module.m[1].terraform_data.a"]],
    ["module.m.terraform_data.a", ["destroy module.m[1].terraform_data.a"]],
  ])("for %s destroys only that block's share of a lost module instance", async (target, actions) => {
    const resources = ["module.m[0]", "module.m[1]"].flatMap((module) =>
      ["a", "b"].map((name) => stored("terraform_data", name, ONE, { module })),
    );
    const files = {
      "main.tf": 'module "m" {\n source = "./m"\n count = 1\n}',
      "m/main.tf": 'resource "terraform_data" "a" {}\nresource "terraform_data" "b" {}',
    };
    expect(actionsOf(await planOver(resources, files, { target: [target] }))).toEqual(actions);
  });
});

test.each([
  ["terraform_data.steady", false],
  ["terraform_data.shrinks", true],
  ["local.shrinks", true],
  ["module.m", true],
  ["module.m.passed", true],
  ["module.m.constant", false],
])("a data source that depends on %s loses its stored result: %s", async (entry, unknown) => {
  const resources = [
    stored("terraform_data", "steady", ONE),
    stored("terraform_data", "shrinks", TWO),
    stored("cloud_image", "base", ONE, { mode: "data" }),
  ];
  const main = `
resource "terraform_data" "steady" { depends_on = [terraform_data.shrinks] }
resource "terraform_data" "shrinks" { count = 1 }
locals { shrinks = terraform_data.shrinks }
module "m" {
  source = "./m"
  given  = local.shrinks
}
data "cloud_image" "base" { depends_on = [${entry}] }
output "image" { value = data.cloud_image.base.id }`;
  const child = 'variable "given" {}\noutput "passed" { value = var.given }\noutput "constant" { value = 1 }';
  const { outputs } = await planOver(resources, { "main.tf": main, "m/main.tf": child });
  expect(outputs.image.unknown).toBe(unknown);
});

test.each([
  ["terraform_data", { value: "stored", unknown: false }],
  ["cloud_thing", { unknown: true, unknownFrom: { offline: true } }],
])("only its provider knows what a null_resource is once it moves to %s", async (type, expected) => {
  const main = `
resource "${type}" "a" {}
moved {
  from = null_resource.a
  to   = ${type}.a
}
output "id" { value = ${type}.a.id }`;
  const { outputs } = await planOver([stored("null_resource", "a", ONE)], { "main.tf": main });
  expect(outputs.id).toMatchObject(expected);
});

describe("a resource whose provider tfwalk does not have", () => {
  test("is never said to have no changes", async () => {
    const { resources, gaps } = await planWith("other-providers");
    expect(resources.map(({ address, action, changedArguments }) => [address, action, changedArguments])).toEqual([
      ["random_password.database", "exists", undefined],
      ["random_pet.longer", "exists", ["length"]],
      ["random_pet.pinned", "exists", undefined],
      ["random_pet.same", "exists", undefined],
      ["terraform_data.label", "exists", ["input"]],
    ]);
    expect(gaps.filter(({ kind }) => kind === "undiffed-resource")).toHaveLength(5);
  });

  test("passes on its stored attributes only while its arguments match", async () => {
    const { outputs } = await planWith("other-providers");
    expect(outputs.same).toMatchObject({ unknown: false, value: { length: 3, id: expect.any(String) } });
    expect(outputs.pinned).toMatchObject({ unknown: false, value: [2, expect.any(String)] });
    expect(outputs.longer).toMatchObject({ unknown: true, unknownFrom: { subject: "random_pet.longer.id" } });
  });

  test("keeps the state's secrets", async () => {
    const stored = JSON.parse(stateOf("other-providers")).resources.find(({ type }) => type === "random_password");
    const { result } = stored.instances[0].attributes;
    expect(JSON.stringify(await planWith("other-providers"))).not.toContain(JSON.stringify(result));
    expect((await planWith("other-providers", undefined, { showSensitive: true })).outputs.password.value).toBe(result);
  });
});

test.each([
  ["truncated", stateOf("moved").slice(0, 500), /cut|truncat/i],
  [
    "encrypted",
    JSON.stringify({ serial: 1, lineage: "a", meta: {}, encrypted_data: "AAAA", encryption_version: "v0" }),
    /encrypted.*tofu state pull/s,
  ],
  ["older", JSON.stringify({ version: 3, modules: [] }), /version 3/],
  ["newer", JSON.stringify({ version: 5 }), /version 5/],
])("a state that is %s stops the plan, with the cause", async (_, text, cause) => {
  const { status, diagnostics, resources } = await planWith("moved", text);
  expect({ status, resources }).toEqual({ status: "failed", resources: [] });
  expect(diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`)).toEqual([expect.stringMatching(cause)]);
});

test("a state with a BOM and CRLF gives the same plan", async () => {
  const saved = `\ufeff${JSON.stringify(JSON.parse(stateOf("moved")), null, 2).replaceAll("\n", "\r\n")}`;
  const state = join(temporaryFolder({ "saved.tfstate": saved }), "saved.tfstate");
  expect((await planWith("moved", undefined, { state })).resources).toEqual((await planWith("moved")).resources);
});

const orderOf = ({ applyOrder }) => applyOrder.map(({ action, address }) => `${action} ${address}`);

describe.each(["null_resource", "terraform_data"])("a %s that an assumed update may trigger", (type) => {
  const triggered = (name, by) => `resource "${type}" "${name}" {\n lifecycle { replace_triggered_by = [${by}] }\n}\n`;
  const stored = type === "terraform_data" ? storedData() : { attributes: { id: "stored" } };
  const state = stateWith({
    "aws_x.a": { attributes: { id: "1", size: "old", zone: "same" } },
    [`${type}.b`]: stored,
    [`${type}.c`]: stored,
  });
  const planBy = (trigger) =>
    planOf(
      `resource "aws_x" "a" {\n size = "new"\n zone = "same"\n}\n` +
        triggered("b", trigger) +
        triggered("c", `${type}.b.id`),
      { state },
    );

  test.each(["aws_x.a", "aws_x.a.size"])("is assumed to be replaced by %s, as is what it triggers", async (trigger) => {
    const result = await planBy(trigger);
    expect(orderOf(result)).toEqual([
      `destroy ${type}.c`,
      `destroy ${type}.b`,
      "update aws_x.a",
      `create ${type}.b`,
      `create ${type}.c`,
    ]);
    expect(result.applyOrder.every(({ assumed }) => assumed)).toBe(true);
    expect(result.resources[1]).toMatchObject({ action: "exists" });
    expect(result.resources[1].reason).toBeUndefined();
    expect(result.gaps[1].detail).toContain("assumes a replacement");
  });

  test.each(["aws_x.a.id", "aws_x.a.zone"])("is assumed to stay with %s", async (trigger) => {
    expect(orderOf(await planBy(trigger))).toEqual(["update aws_x.a"]);
  });
});

test("a cycle that only assumed replacements close is a warning", async () => {
  const body = 'input = "new"\n lifecycle { replace_triggered_by = [aws_x.a] }';
  const source = `resource "aws_x" "a" { size = "new" }
resource "terraform_data" "b" {\n ${body}\n depends_on = [terraform_data.c]\n}
resource "terraform_data" "c" {\n ${body}\n}`;
  const state = stateWith({
    "aws_x.a": { attributes: { size: "old" } },
    "terraform_data.b": storedData(),
    "terraform_data.c": storedData(undefined, { dependencies: ["terraform_data.b"] }),
  });
  expect((await planOf(source, { state })).diagnostics).toMatchObject([
    { severity: "warning", detail: expect.stringContaining("plans a replacement") },
  ]);
});

describe("a plan file with targets", () => {
  const source = `
resource "terraform_data" "a" { count = 2 }
resource "terraform_data" "b" { input = terraform_data.a[0].id }
resource "terraform_data" "c" {}
`;
  const names = ["terraform_data.a[0]", "terraform_data.a[1]", "terraform_data.b"];
  const state = stateWith({
    "terraform_data.a[0]": storedData(),
    "terraform_data.a[1]": storedData(),
    "terraform_data.b": storedData(undefined, { dependencies: ["terraform_data.a"] }),
  });
  const planned = (actions, options) => {
    const resource_changes = [["a", 0], ["a", 1], ["b"]].map(([name, index], at) => ({
      address: names[at],
      mode: "managed",
      type: "terraform_data",
      name,
      index,
      provider_name: "terraform.io/builtin/terraform",
      change: { actions },
    }));
    const text = JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes });
    return planOf(source, { state, planFile: { filename: "plan.json", text }, ...options });
  };

  test.each([
    [["delete", "create"], { target: ["terraform_data.c"] }],
    [["delete", "create"], { target: ["terraform_data.a"] }],
    [["update"], { target: ["terraform_data.a[0]", "terraform_data.b"] }],
    [["update"], { exclude: ["terraform_data.b"] }],
    [["delete"], { target: ["terraform_data.b"] }],
  ])("is refused where it has a %j outside %j", async (actions, options) => {
    const { status, diagnostics } = await planned(actions, options);
    expect(status).toBe("failed");
    expect(diagnostics).toMatchObject([{ detail: expect.stringContaining("that it was made with") }]);
  });

  test.each([
    [["update"], { target: ["terraform_data.a", "terraform_data.b"] }],
    [["update"], { exclude: ["terraform_data.c"] }],
    [["delete"], { target: ["terraform_data.a"] }],
  ])("orders each %j inside %j", async (actions, options) => {
    const { diagnostics, applyOrder } = await planned(actions, options);
    expect(diagnostics).toEqual([]);
    expect(applyOrder).toHaveLength(3);
  });

  // OpenTofu 1.11.5 plans to replace a[1], and its apply then destroys it and never creates it.
  test("warns of a step that OpenTofu plans and then skips", async () => {
    const result = await planned(["delete", "create"], { target: ["terraform_data.b"] });
    expect(orderOf(result)).not.toContain("create terraform_data.a[1]");
    expect(result.diagnostics).toMatchObject([
      { severity: "warning", detail: expect.stringContaining("terraform_data.a[1]") },
    ]);
  });
});
