import { join } from "node:path";
import { affected, affectedRoots, listRoots, load, plan } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";
import { repository, type Edits } from "./support/git";
import { affectedBy, block, output, thing, variable } from "./support/repository";

const declaring = (...parts: string[]) => ({ "tfwalk.hcl": `format_version = 1\n${parts.join("\n")}` });
const db = (...more: string[]) =>
  block(
    'deployment "db"',
    'for_each = ["prod", "test"]',
    'root = "db"',
    'var_files = ["vars/common.tfvars", "vars/${each.key}.tfvars"]',
    "workspace = each.key",
    ...more,
  );
const files = {
  ...declaring('ignore = ["*.md", "sandbox/"]', db()),
  "db/main.tf":
    variable("size") +
    variable("region") +
    variable("tier", "default = 0") +
    output("all", "[var.size, var.region, var.tier, terraform.workspace]"),
  "web/main.tf": variable("size", "default = 1") + thing("a", 'input = file("NOTES.md")'),
  "sandbox/main.tf": thing("a"),
  "vars/common.tfvars": 'region = "north"',
  "vars/prod.tfvars": "size = 9",
  "vars/test.tfvars": "size = 1",
};
const both = ["db:prod", "db:test"];

// prettier-ignore
test.each<[string, Edits, string[]]>([
  ["one environment's variable file", { "vars/prod.tfvars": "size = 8" }, ["db:prod"]],
  ["a shared variable file", { "vars/common.tfvars": 'region = "south"' }, both],
  ["a variable file that no deployment names", { "db/draft.tfvars": "region = 1" }, []],
  ["a root that is not declared", { "web/more.tf": thing("b") }, ["web"]],
  ["an ignored file", { "db/README.md": "" }, []],
  ["an ignored file that is read", { "web/NOTES.md": "" }, ["web"]],
  ["an ignored root", { "sandbox/main.tf": thing("b") }, []],
  ["one environment's declaration", declaring('ignore = ["sandbox"]', db('variables = each.key == "test" ? { tier = 1 } : {}')), ["db:test"]],
  ["a comment in tfwalk.hcl", declaring("# note", db()), []],
  ["a new deployment", declaring(db(), block('deployment "site"', 'root = "web"')), ["site"]],
  ["a declaration that is removed", declaring(), ["db"]],
])("%s", async (_, edits, names) => {
  expect((await affectedBy(files, edits)).names).toEqual(names);
});

test("roots has each folder once, and a deployment has what a job needs but no secret", async () => {
  const settings = db(
    'variables = { tier = ["$${x}"], key = "hunter2" }',
    'backend_config = { key = each.key, secret_key = "hunter2" }',
  );
  const all = { ...files, ...declaring(settings), "db/key.tf": variable("key", "sensitive = true") };
  const { roots, deployments } = await affectedBy(all, { "db/more.tf": thing("a") });
  expect(roots).toMatchObject([{ directory: "db", causes: [{ kind: "added" }] }]);
  expect(deployments[0]).toMatchObject({
    name: "db:prod",
    directory: "db",
    workspace: "prod",
    variableFiles: ["../vars/common.tfvars", "../vars/prod.tfvars"],
  });
  expect([deployments[0].variables, deployments[0].backendConfig]).toEqual([{ tier: '["$${x}"]' }, { key: "prod" }]);
});

test("a variable that is only named like a secret is passed on, since a plan without it could be wrong", async () => {
  const all = { ...files, ...declaring(db('variables = { db_password = "a" }')), "db/p.tf": variable("db_password") };
  const { graph } = await listRoots(temporaryFolder(all));
  expect(graph.getNodeAttribute("db:prod", "variables")).toEqual({ db_password: "a" });
});

describe.each([
  ["a declared name", "app", [], "app"],
  ["the label of a block with for_each", "app", ['for_each = ["a"]'], "app:a"],
  ["the name of an instance", "app:a", ['for_each = ["a"]'], "app:a"],
])("an inferred root whose path is %s", (_, path, more, declared) => {
  test.each(["", "live"])("starts with ./ where DIR is %j", async (directory) => {
    const roots = (value: string) => ({
      [join(directory, path, "main.tf")]: output("inferred", value),
      [join(directory, "stacks/app/main.tf")]: output("declared", value),
    });
    const settings = declaring(block('deployment "app"', `root = "${join(directory, "stacks/app")}"`, ...more));
    const { names, folder } = await affectedBy({ ...settings, ...roots("1") }, roots("2"), { directory });
    expect(names).toEqual([`./${path}`, declared]);
    const top = join(folder, directory);
    expect((await listRoots(top)).waves).toEqual([names]);
    const reached = async (deployment: string) =>
      (await affected(await load(top, { deployment }), { since: "main" })).outputs;
    expect(await Promise.all(names.map(reached))).toEqual([["inferred"], ["declared"]]);
  });
});

test.each([
  ['["db"]', both],
  ['["db:test", "db"]', both],
  ['["db:test"]', ["db:test"]],
  ['["none"]', []],
])("depends_on = %s waits for %j", async (names, expected) => {
  const settings = declaring(
    block('deployment "web"', 'root = "web"', `depends_on = ${names}`),
    block('deployment "none"', "for_each = []", 'root = "db"'),
    db(),
  );
  const { links, diagnostics } = await listRoots(temporaryFolder({ ...files, ...settings }));
  expect([links.map(({ to }) => to).sort(), diagnostics]).toEqual([expected, []]);
});

describe("a removed deployment", () => {
  const each = (keys: string) => declaring(block('deployment "db"', `for_each = ${keys}`, 'root = "db"'));
  const fromFiles = declaring(
    block(
      'deployment "db"',
      'for_each = fileset("vars", "{prod,test}.*")',
      'root = "db"',
      'var_files = ["vars/${each.key}"]',
    ),
  );
  const gone = (name: string, directory = name) => [{ name, directory }];

  // prettier-ignore
  test.each<[string, Edits, Edits, object[]]>([
    ["a key of for_each", each('["prod", "test"]'), each('["test"]'), gone("db:prod", "db")],
    ["a key in a file that is read", { ...each('jsondecode(file("keys"))'), keys: '["a", "b"]' }, { keys: '["a"]' }, gone("db:b", "db")],
    ["a variable file that for_each lists", { ...fromFiles, "web/main.tf": thing("a") }, { "vars/prod.tfvars": null }, gone("db:prod.tfvars", "db")],
    ["a declared root", {}, { ...declaring('ignore = ["sandbox/"]'), db: null }, both.flatMap((name) => gone(name, "db"))],
    ["an inferred root", {}, { web: null }, gone("web")],
    ["a unit", { "unit/terragrunt.hcl": 'terraform { source = "git::https://example.com/m" }' }, { unit: null }, gone("unit")],
    ["a stack", { "stack/terragrunt.stack.hcl": "" }, { stack: null }, gone("stack")],
  ])("counts: %s", async (_, more, edits, removedDeployments) => {
    const result = await affectedBy({ ...files, ...more }, edits);
    expect(result).toMatchObject({ affected: true, names: [], removedDeployments });
    expect(new Set(result.files.map(({ outcome }) => outcome))).toEqual(new Set(["removed"]));
  });

  // prettier-ignore
  test.each<[string, Edits, Edits, boolean]>([
    ["a module that goes with its call", { "m/main.tf": thing("a"), "web/m.tf": block('module "m"', 'source = "../m"') }, { m: null, "web/m.tf": null }, true],
    ["a declared root that moves", each('["a"]'), { ...declaring(block('deployment "db"', 'for_each = ["a"]', 'root = "new"')), db: null, "new/main.tf": thing("a") }, true],
    ["an ignored root", {}, { sandbox: null }, false],
  ])("is not %s", async (_, more, edits, isAffected) => {
    expect(await affectedBy({ ...files, ...more }, edits)).toMatchObject({ affected: isAffected, removedDeployments: [] });
  });

  test("does not count outside DIR", async () => {
    const all = { ...files, ...each('["a", "b"]'), "web/main.tf": thing("a") };
    expect(await affectedBy(all, each('["a"]'), { directory: "web" })).toMatchObject({
      affected: false,
      removedDeployments: [],
    });
  });

  test("may be any emptied folder where there is no earlier revision", async () => {
    const folder = temporaryFolder(files);
    const result = await affectedRoots(folder, { files: [join(folder, "old/main.tf")] });
    expect(result).toMatchObject({ affected: true, removedDeployments: gone("old") });
  });
});

test("a named file counts for the deployments that use it", async () => {
  const folder = temporaryFolder(files);
  const ask = async (name: string) =>
    (await affectedRoots(folder, { files: [join(folder, name)] })).deployments.map(({ name }) => name);
  expect([await ask("vars/test.tfvars"), await ask("tfwalk.hcl")]).toEqual([["db:test"], both]);
});

test("a deployment is loaded by name from anywhere in the repository, and the caller's values win", async () => {
  const mocked = {
    "db/zone.tf": block('data "aws_zone" "z"') + output("zone", "data.aws_zone.z.id"),
    "m.hcl": block("override_data", "target = data.aws_zone.z", 'values = { id = "z1" }'),
  };
  const folder = temporaryFolder({
    ...files,
    ...mocked,
    ...declaring(db("variables = { tier = 3, size = 7 }", 'mock = "m.hcl"')),
  });
  const outputsOf = async (options: object) =>
    (await plan(await load(join(folder, "web"), { deployment: "db:prod", env: {}, ...options }))).outputs;
  expect(await outputsOf({})).toMatchObject({ all: { value: [7, "north", 3, "prod"] }, zone: { value: "z1" } });
  expect((await outputsOf({ variables: { size: 2 }, workspace: "w" })).all.value).toEqual([2, "north", 3, "w"]);
  expect((await load(folder, { deployment: "web" })).filenames).toEqual(["main.tf"]);
});

test("affected takes a deployment too", async () => {
  const { folder, edit } = repository(files);
  edit({ "vars/prod.tfvars": "size = 8" });
  const ask = async (deployment: string) =>
    (await affected(await load(folder, { deployment }), { since: "main" })).outputs;
  expect([await ask("db:prod"), await ask("db:test")]).toEqual([["all"], []]);
});

test.each([
  ["db", /Choose one of db:prod, db:test/],
  ["db:prd", /Did you mean db:prod/],
])("the name %s is an error", async (deployment, detail) => {
  const { diagnostics } = await load(temporaryFolder(files), { deployment });
  expect(diagnostics).toMatchObject([{ code: "unknown-deployment", detail: expect.stringMatching(detail) }]);
});

test.each([
  ["", "missing-format-version"],
  ["format_version = 2\nnovelty {}", "unsupported-format-version"],
  [`format_version = 1\n${block('deployment "a"')}`, "missing-required-argument"],
  [`format_version = 1\n${block('deployment "a"', 'root = "db"', 'var_file = "x"')}`, "unsupported-argument"],
  [`format_version = 1\n${block('deployment "a"', 'root = "db"', 'var_files = "x"')}`, "unsuitable-value"],
  [`format_version = 1\n${block('deployment "a"', "root = timestamp()")}`, "unsuitable-value"],
  [`format_version = 1\n${block('deployment "a"', 'root = "db"', "for_each = 3")}`, "unsuitable-value"],
  [`format_version = 1\n${block('deployment "a"', "root = local.a")}locals { a = local.a }`, "circular-reference"],
  [`format_version = 1\n${block('deployment "a"', 'root = "db"', 'depends_on = ["b"]')}`, "unknown-deployment"],
  [`format_version = 1\n${block('deployment "a"', 'root = "db"').repeat(2)}`, "duplicate-deployment"],
])("%j gives %s, and every root is then inferred", async (text, code) => {
  const { diagnostics, waves } = await listRoots(temporaryFolder({ ...files, "tfwalk.hcl": text }));
  expect(diagnostics).toMatchObject([{ severity: "error", code, range: { filename: "tfwalk.hcl" } }]);
  expect(waves).toEqual([["db", "sandbox", "web"]]);
});

test("a broken file with nothing beside it gives only its own error", async () => {
  const { diagnostics } = await listRoots(temporaryFolder({ "tfwalk.hcl": "" }));
  expect(diagnostics).toMatchObject([{ code: "missing-format-version" }]);
});

test("version 1 is read with a byte order mark, CRLF, locals and a list of files", async () => {
  const environments = 'locals { names = [for file in fileset("vars", "*t.tfvars") : trimsuffix(file, ".tfvars")] }';
  const text = declaring(environments, block('deployment "db"', "for_each = local.names", 'root = "db"'))["tfwalk.hcl"];
  const { waves, diagnostics } = await listRoots(
    temporaryFolder({ ...files, "tfwalk.hcl": `\ufeff${text.replaceAll("\n", "\r\n")}` }),
  );
  expect({ waves, diagnostics }).toEqual({ waves: [["db:test", "sandbox", "web"]], diagnostics: [] });
});
