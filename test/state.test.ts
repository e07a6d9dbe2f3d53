import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load, plan } from "@tfwalk/library/index";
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
