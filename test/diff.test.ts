import { join } from "node:path";
import { diff, diffRoots, load } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";
import { repository, type Edits } from "./support/git";
import { aws, backend, between, block, output, remoteState, thing, variable, type Files } from "./support/repository";

const moved = (from: string, to: string) => block("moved", `from = ${from}`, `to = ${to}`);
const call = (source: string, ...lines: string[]) => block('module "m"', `source = "${source}"`, ...lines);
const zones = block('data "aws_zones" "all"');
const throughLocal = (n: number, ...lines: string[]) =>
  aws("a", `n = ${n}`, "m = 0") +
  block("locals", "m = aws_x.a.m") +
  block('data "aws_ami" "a"', "m = local.m", ...lines);

const side = (value) =>
  value === undefined ? "none" : value.sensitive ? "secret" : (value.expression ?? JSON.stringify(value.value));

/** One line for each thing that differs. */
function linesOf({ resources, deferred, modules, providers, settings, outputs }) {
  return [resources, deferred, modules, providers, settings, outputs]
    .flat()
    .map(({ address, change, arguments: differences, because }) => {
      const details = change.includes("change")
        ? differences.map(({ path, before, after }) => ` ${path}: ${side(before)} > ${side(after)}`)
        : [];
      return `${change} ${address}${details.join()}${because.length > 0 ? ` (${because.join()})` : ""}`;
    });
}

// prettier-ignore
test.each<[string, Files, Files]>([
  ["an extracted local", aws("a") + aws("b", 'x = "n-${aws_x.a.id}-${upper(aws_x.a.arn)}"'), aws("a") + 'locals { n = "n-${(aws_x.a)["id"]}" }\n' + aws("b", 'x = format("%s-%s", local.n, upper(aws_x.a.arn))')],
  ["a renamed variable", variable("a", "default = 1") + aws("a", "x = var.a"), variable("b", "type = string", "default = 1") + aws("a", "x = var.b")],
  ["count to for_each", aws("a", "count = 1") + aws("b", "x = aws_x.a[*].id"), aws("a", 'for_each = toset(["k"])') + moved("aws_x.a[0]", 'aws_x.a["k"]') + aws("b", "x = [for a in aws_x.a : a.id]")],
  ["a move into a module", zones + aws("a", "x = data.aws_zones.all.id") + output("id", "aws_x.a.id"), { "main.tf": call("./m") + moved("aws_x.a", "module.m.aws_x.a") + output("id", "module.m.id"), "m/main.tf": zones + aws("a", "x = data.aws_zones.all.id") + output("id", 'try(aws_x.a.id, "")') }],
  ["dynamic blocks", aws("a") + aws("b", block("rule", "port = 1", "to = aws_x.a.id")), aws("a") + aws("b", "y = null", block('dynamic "rule"', "for_each = [{ port = 1, to = aws_x.a.id }]", block("content", "port = rule.value.port", 'to = lookup(rule.value, "to", null)')))],
  ["a loop's variable over an unknown", zones + aws("a", "x = [for z in data.aws_zones.all.names : upper(z)]"), zones + aws("a", "x = [for name in data.aws_zones.all.names : upper(name)]")],
  ["a block whose instances are unknown", zones + aws("a", "for_each = data.aws_zones.all.names", "x = each.key"), zones + "locals { all = data.aws_zones.all.names }\n" + aws("a", "for_each = local.all", 'x = "${each.key}"')],
  ["an ignored argument", aws("a", "tags = { a = 1 }", block("lifecycle", "ignore_changes = [tags.a]")), aws("a", "tags = { a = 2 }", block("lifecycle", 'ignore_changes = [tags["a"]]'))],
  ["a whole instance that is kept as it is", aws("a", "n = 1") + thing("b", "input = aws_x.a") + output("c", "{ a = aws_x.a }"), aws("a", "n = 1") + "locals { a = aws_x.a }\n" + thing("b", "input = local.a") + output("c", "{ a = local.a }")],
  ["a renamed remote module", call("acme/net/aws") + output("id", "module.m.id"), call("acme/net/aws").replace('"m"', '"n"') + moved("module.m", "module.n") + output("id", "module.n.id")],
])("%s is no change", async (_, before, after) => {
  const result = await between(before, after);
  expect(linesOf(result).filter((line) => !line.startsWith("moved"))).toEqual([]);
  expect(result).toMatchObject({ changed: false, diagnostics: [], gaps: [] });
});

test("a second call of a module leaves the defaults of the first as they were", async () => {
  const inside = variable("o", "type = object({ t = optional(any, { a = 1 }) })") + aws("r", "v = var.o");
  const first = aws("u") + call("./m", "o = aws_x.u.z");
  const second = block('module "n"', 'source = "./m"', "o = {}");
  const [before, after] = [first, first + second].map((main) => ({ "main.tf": main, "m/main.tf": inside }));
  expect(linesOf(await between(before, after)).join()).not.toContain("module.m");
});

const policy = (action: string, resource: string) =>
  aws("a") +
  aws("b", `policy = jsonencode({ Statement = [{ Action = ["get", "${action}"], Resource = ${resource} }] })`);
const requiring = (version: string) =>
  block("terraform", block("required_providers", `aws = { source = "hashicorp/aws", version = "${version}" }`)) +
  aws("a");
const AWS = 'provider["registry.opentofu.org/hashicorp/aws"]';

// prettier-ignore
test.each<[string, Files, Files, string[]]>([
  ["a nested argument", aws("a", block("disk", "size = 1"), block("disk", "size = 5", "n = 1")), aws("a", block("disk", "size = 6", "n = 1")), ['changed aws_x.a disk[0]: {"size":1} > none, disk[0].size: 5 > 6']],
  ["instances, with what is destroyed first", aws("a", 'for_each = toset(["x", "z"])', "n = each.key"), aws("a", 'for_each = toset(["x", "y"])', "n = each.key"), ['removed aws_x.a["z"]', 'added aws_x.a["y"]']],
  ["a removed block", aws("a"), block("removed", "from = aws_x.a"), ["forgotten aws_x.a"]],
  ["what reads a changed instance, however far", aws("a", "n = 1") + aws("b", "x = aws_x.a.id") + aws("c", "x = aws_x.b.id") + aws("d", "x = aws_x.e.id") + aws("e"), aws("a", "n = 2") + aws("b", "x = aws_x.a.id") + aws("c", "x = aws_x.b.id") + aws("d", "x = aws_x.e.id") + aws("e"), ["changed aws_x.a n: 1 > 2", "may-change aws_x.b (aws_x.a)", "may-change aws_x.c (aws_x.a)"]],
  ["a trigger", aws("a", "n = 1") + aws("b", block("lifecycle", "replace_triggered_by = [aws_x.a]")), aws("a", "n = 2") + aws("b", block("lifecycle", "replace_triggered_by = [aws_x.a]")), ["changed aws_x.a n: 1 > 2", "may-change aws_x.b (aws_x.a)"]],
  ["another attribute of the same instance", aws("a") + aws("b", "x = aws_x.a.id"), aws("a") + aws("b", "x = aws_x.a.arn"), ["may-change aws_x.b x: aws_x.a.id > aws_x.a.arn"]],
  ["the text around an unknown", aws("a") + aws("b", 'x = "${aws_x.a.id}/a"'), aws("a") + aws("b", 'x = "${aws_x.a.id}/b"'), ['changed aws_x.b x: "${aws_x.a.id}/a" > "${aws_x.a.id}/b"']],
  ["an operand beside an unknown", aws("a") + aws("b", "x = aws_x.a.n + 1"), aws("a") + aws("b", "x = aws_x.a.n + 2"), ["may-change aws_x.b x: (aws_x.a.n + 1) > (aws_x.a.n + 2)"]],
  ["one key of a merge with an unknown", aws("a") + aws("b", "x = merge({ a = 1 }, { id = aws_x.a.id })"), aws("a") + aws("b", "x = merge({ a = 2 }, { id = aws_x.a.id })"), ["changed aws_x.b x.a: 1 > 2"]],
  ["a policy that holds an unknown", policy("put", "aws_x.a.arn"), policy("delete", "aws_x.a.arn"), ['changed aws_x.b policy.Statement[0].Action[1]: "put" > "delete"']],
  ["YAML", aws("a", 'x = "a: 1\\nb: [1]\\n"'), aws("a", 'x = "b: [1]\\na: 2\\n"'), ["changed aws_x.a x.a: 1 > 2"]],
  ["a template with an unknown", { "main.tf": aws("a") + aws("b", 'x = templatefile("t", { id = aws_x.a.id })'), t: "a ${id}" }, { "main.tf": aws("a") + aws("b", 'x = templatefile("t", { id = aws_x.a.id })'), t: "b ${id}" }, ['changed aws_x.b x: "a ${aws_x.a.id}" > "b ${aws_x.a.id}"']],
  ["only an order", aws("a", "x = [1, 2]"), aws("a", "x = [2, 1]"), ["may-change aws_x.a x: [1,2] > [2,1]"]],
  ["the fallback for an output of a module that cannot be seen", call("acme/net/aws") + aws("a", "x = try(module.m.n, 1)"), call("acme/net/aws") + aws("a", "x = try(module.m.n, 2)"), ["may-change aws_x.a x: try(module.m.n, 1) > try(module.m.n, 2)"]],
  ["a data source that waits for a change", ...([1, 2].map((n) => aws("a", `n = ${n}`) + block('data "aws_ami" "a"', "depends_on = [aws_x.a]") + aws("b", "x = data.aws_ami.a.id")) as [Files, Files]), ["changed aws_x.a n: 1 > 2", "may-change aws_x.b (aws_x.a)", "may-change data.aws_ami.a (aws_x.a)"]],
  ["one that reads a known argument of what changes", ...([1, 2].map((n) => aws("a", `n = ${n}`, "m = 0") + block('data "aws_ami" "a"', "m = aws_x.a.m")) as [Files, Files]), ["changed aws_x.a n: 1 > 2", "may-change data.aws_ami.a (aws_x.a)"]],
  ["none that reads it through a local", ...([1, 2].map((n) => throughLocal(n)) as [Files, Files]), ["changed aws_x.a n: 1 > 2"]],
  ["unless it has a condition", ...([1, 2].map((n) => throughLocal(n, block("lifecycle", block("postcondition", 'condition = self.id != ""', 'error_message = "No."')))) as [Files, Files]), ["changed aws_x.a n: 1 > 2", "may-change data.aws_ami.a (aws_x.a)"]],
  ["a trigger that loses its instances", ...([1, 0].map((n) => aws("a", `count = ${n}`) + aws("b", block("lifecycle", "replace_triggered_by = [aws_x.a]"))) as [Files, Files]), ["removed aws_x.a[0]", "may-change aws_x.b (aws_x.a[0])"]],
  ["an ignored map that turns unknown", ...([1, 2].map((n) => aws("a", `n = ${n}`) + aws("b", 'tags = aws_x.a.id == "" ? tomap({ a = "1" }) : tomap({ b = "1" })', block("lifecycle", "ignore_changes = [tags]"))) as [Files, Files]), ["changed aws_x.a n: 1 > 2", "may-change aws_x.b (aws_x.a)"]],
  ["one whose module waits", ...([1, 2].map((n) => ({ "main.tf": aws("a", `n = ${n}`) + call("./m", "depends_on = [aws_x.a]"), "m/main.tf": zones })) as [Files, Files]), ["changed aws_x.a n: 1 > 2", "may-change module.m.data.aws_zones.all (aws_x.a)"]],
  ["an order beside another edit", aws("a", "x = [1, 2, 3]"), aws("a", "x = [2, 1, 4]"), ["changed aws_x.a x: [1,2,3] > [2,1,4]"]],
  ["a password that is only a reference", aws("a") + aws("b", "password = aws_x.a.id"), aws("a") + aws("b", "password = aws_x.a.arn"), ["may-change aws_x.b password: aws_x.a.id > aws_x.a.arn"]],
  ["text that only speaks of a secret", aws("a", 'x = "arn:secret:a TOKEN=$(get)"'), aws("a", 'x = "arn:secret:b TOKEN=$(get)"'), ['changed aws_x.a x: "arn:secret:a TOKEN=$(get)" > "arn:secret:b TOKEN=$(get)"']],
  ["a type that terraform_data keeps", thing("a", "input = 1") + output("id", "terraform_data.a.id"), thing("a", 'input = "1"') + output("id", "terraform_data.a.id"), ['changed terraform_data.a input: 1 > "1"']],
  ["a data source's argument", block('data "aws_ami" "a"', "n = 1") + aws("a", "x = data.aws_ami.a.id"), block('data "aws_ami" "a"', "n = 2") + aws("a", "x = data.aws_ami.a.id"), ["may-change aws_x.a x: data.aws_ami.a.id > data.aws_ami.a.id (data.aws_ami.a)", "changed data.aws_ami.a n: 1 > 2"]],
  ["a provider's configuration", block('provider "aws"', 'region = "a"') + aws("a"), block('provider "aws"', 'region = "b"') + aws("a"), ["may-change aws_x.a (provider.aws)", 'changed provider.aws region: "a" > "b"']],
  ["a provider's version", requiring("~> 5.0"), requiring("~>6.0"), [`may-change aws_x.a (${AWS})`, `changed ${AWS} version: "~> 5.0" > "~> 6.0"`]],
  ["outputs", output("a", "1") + output("b", "1"), output("a", "2") + output("c", "1"), ["changed output.a : 1 > 2", "removed output.b", "added output.c"]],
  ["the backend", backend("s3", 'key = "a"'), backend("s3", 'key = "b"'), ['changed backend key: "a" > "b"']],
])("%s", async (_, before, after, lines) => {
  const result = await between(before, after);
  expect({ lines: linesOf(result), changed: result.changed, gaps: result.gaps }).toEqual({ lines, changed: true, gaps: [] });
});

// prettier-ignore
test.each<[string, Files, Files, string[], string]>([
  ["a module that is not installed", call("acme/net/aws", 'version = "1.0.0"', "n = 1") + aws("a", "x = module.m.id"), call("acme/net/aws", 'version = "2.0.0"', "n = 1") + aws("a", "x = module.m.id"), ["may-change aws_x.a (module.m)", 'changed module.m version: "1.0.0" > "2.0.0"'], "opaque-module"],
  ["a module that is opaque on one side", { "main.tf": call("./m"), "m/main.tf": aws("a") }, call("acme/net/aws"), ['changed module.m source: "./m" > "acme/net/aws"'], "opaque-module"],
  ["instances that cannot be listed", zones + aws("a", "count = data.aws_zones.all.n", "x = 1"), zones + aws("a", "count = data.aws_zones.all.n", "x = 2"), ["may-change aws_x.a[*] x: 1 > 2"], "deferred"],
  ["a module whose instances cannot be listed", { "main.tf": zones + call("./m", "count = data.aws_zones.all.n", "n = 1"), "m/main.tf": variable("n") + aws("a", "x = var.n") }, { "main.tf": zones + call("./m", "count = data.aws_zones.all.n", "n = 2"), "m/main.tf": variable("n") + aws("a", "x = var.n") }, ["may-change module.m[*].aws_x.a x: 1 > 2"], "deferred"],
  ["a module's key in place of an instance's", ...(["var.k", "each.key"].map((key) => ({ "main.tf": zones + call("./m", "for_each = data.aws_zones.all.s", "k = each.key", "s = data.aws_zones.all.s"), "m/main.tf": variable("k") + variable("s") + aws("a", "for_each = var.s", `x = ${key}`) })) as [Files, Files]), ["may-change module.m[*].aws_x.a[*] x: each.key > each.key"], "deferred"],
  ["a module that is not installed and is removed", call("acme/net/aws"), "", ["removed module.m"], "opaque-module"],
  ["a module that gains a count, which Terraform would destroy", { "main.tf": call("./m"), "m/main.tf": aws("a") }, { "main.tf": call("./m", "count = 1"), "m/main.tf": aws("a") }, ["moved module.m[0].aws_x.a"], "implied-move"],
  ["one that is forgotten", call("acme/net/aws"), block("removed", "from = module.m"), ["forgotten module.m"], "opaque-module"],
  ["instances that only one side can list", zones + aws("a", "count = 2"), zones + aws("a", "count = data.aws_zones.all.n"), ["may-change aws_x.a"], "deferred"],
])("%s is compared as far as it can be", async (_, before, after, lines, kind) => {
  const result = await between(before, after);
  expect({ lines: linesOf(result), changed: result.changed }).toEqual({ lines, changed: true });
  expect(result.gaps).toMatchObject([{ kind }]);
});

test("a secret shows only that it changed, wherever it is", async () => {
  const files = (word: string) =>
    variable("key", "sensitive = true", `default = "${word}"`) +
    aws("a") +
    aws(
      "b",
      "one = var.key",
      'two = "${aws_x.a.id}${var.key}"',
      `password = "${word}"`,
      "three = jsonencode({ a = aws_x.a.id, b = var.key })",
      `four = jsonencode({ token = "${word}" })`,
      "five = replace(aws_x.a.id, var.key, 1)",
      "six = { (var.key) = aws_x.a.id }",
    ) +
    aws(
      word.length === 7 ? "c" : "d",
      `x = [jsonencode({ id = aws_x.a.id, token = "${word}" }), "\${var.key}\${aws_x.a.id}"]`,
      `auth { password = "${word}\${aws_x.a.id}" }`,
    ) +
    call(`git::https://user:${word}@example.com/m.git`, `db_password = "${word}"`);
  const result = await between(files("hunter2"), files("hunter33"));
  expect(result.resources.find(({ address }) => address === "aws_x.b").arguments).toHaveLength(7);
  expect(JSON.stringify(result)).not.toContain("hunter");
  expect(JSON.stringify(await between(files("hunter2"), files("hunter33"), { showSensitive: true }))).toContain(
    "hunter33",
  );
});

// prettier-ignore
test.each<[string, (word: string) => string]>([
  ["a script", (word) => aws("a", `x = "export DB_PASSWORD=${word}"`)],
  ["a connection string", (word) => aws("a", `x = "Server=db;Password=${word};"`)],
  ["a line of YAML", (word) => aws("a", `x = "token: '${word}'"`)],
  ["a header", (word) => aws("a", `x = { Authorization = "Basic ${word}" }`)],
  ["a private key", (word) => aws("a", `x = "-----BEGIN PRIVATE KEY-----\\n${word}\\n"`)],
  ["Helm's values", (word) => aws("a", block("set", 'name = "auth.adminPassword"', `value = "${word}"`), block("set_sensitive", `value = "${word}"`))],
  ["a pair that calls itself sensitive", (word) => aws("a", "sensitive = true", `value = "${word}"`)],
  ["an output", (word) => output("db_password", `"${word}"`)],
  ["a variable with a telling name", (word) => variable("db_password", `default = "${word}"`) + aws("b") + aws("a", 'x = "-p${var.db_password}"', "y = replace(aws_x.b.id, 1, var.db_password)", "z = { (var.db_password) = 1 }")],
  ["a variable that becomes sensitive", (word) => variable("k", `default = "${word}"`, `sensitive = ${String(word === "hunter33")}`) + aws(word.length === 7 ? "a" : "b", "x = [var.k]")],
])("a secret with no mark stays hidden in %s", async (_, files) => {
  const result = await between(files("hunter2"), files("hunter33"));
  expect(result.changed).toBe(true);
  expect(JSON.stringify(result)).not.toContain("hunter");
});

test("between two folders, what a path names is compared too", async () => {
  const main = aws("a", 'source_dir = "src"') + aws("b", 'filename = "./same.zip"', 'x = "."');
  const side = (name: string) => ({ [`${name}/main.tf`]: main, [`${name}/src/a/b`]: name, [`${name}/same.zip`]: "" });
  const folder = temporaryFolder({ ...side("old"), ...side("new") });
  const [against, config] = await Promise.all(["old", "new"].map((name) => load(join(folder, name), { env: {} })));
  expect(linesOf(await diff(config, { against }))).toEqual(["may-change aws_x.a (src)"]);
});

test("renamed instances get their moved blocks, and those then give no change", async () => {
  const files = (a: string, b: string) => aws(a, "n = 1") + aws(b, "count = 2", `x = aws_x.${a}.id`);
  const { suggestedMoves } = await between(files("a", "b"), files("c", "d"));
  expect(suggestedMoves).toHaveLength(3);
  const blocks = suggestedMoves.map(({ from, to }) => moved(from, to)).join("");
  expect(await between(files("a", "b"), files("c", "d") + blocks)).toMatchObject({
    changed: false,
    suggestedMoves: [],
  });
});

test("a state tells an update from a replacement", async () => {
  const attributes = { id: "1", input: null, output: null, triggers_replace: null };
  const stored = {
    mode: "managed",
    type: "terraform_data",
    name: "a",
    provider: 'provider["terraform.io/builtin/terraform"]',
    instances: [{ schema_version: 0, status: "tainted", attributes }],
  };
  const state = { filename: "state", text: JSON.stringify({ version: 4, resources: [stored] }) };
  const actionWith = async (options: object) =>
    (await between(thing("a"), thing("a", "input = 1"), options)).resources[0].action;
  expect([await actionWith({}), await actionWith({ state })]).toEqual(["update", "replace"]);
});

test("a long chain of unknown locals is compared", async () => {
  const chain = Array.from({ length: 3000 }, (_, index) => `l${index + 1} = upper(local.l${index})`);
  const files = (attribute: string) =>
    aws("a") + block("locals", `l0 = aws_x.a.${attribute}`, ...chain) + output("a", "local.l3000");
  expect([
    (await between(files("id"), files("id"))).changed,
    (await between(files("id"), files("arn"))).changed,
  ]).toEqual([false, true]);
});

describe("since a commit", () => {
  const sizes = (a: number, b: number) => `all = {\n  a = {\n    size = ${a}\n  }\n  b = {\n    size = ${b}\n  }\n}\n`;
  const files = {
    "app/main.tf":
      variable("all") +
      aws("db", "for_each = var.all", "size = each.value.size") +
      aws("zip", 'source_dir = "../src"') +
      output("text", 'file("../a.txt")'),
    "vars/prod.tfvars": sizes(1, 1),
    "a.txt": "one",
    "src/index.js": "",
  };

  async function since(edits: Edits, more: Edits = {}, directory = "app") {
    const { folder, edit, git } = repository({ ...files, ...more });
    edit(edits);
    const status = git("status", "--porcelain").toString();
    const inputs = directory === "app" ? [{ file: join(folder, "vars/prod.tfvars") }] : [];
    const result = await diff(await load(join(folder, directory), { inputs, env: {} }), { since: "main" });
    expect(git("status", "--porcelain").toString()).toBe(status);
    return result;
  }

  test("each side has its own variable files, and each change names its own line", async () => {
    const { resources } = await since({ "vars/prod.tfvars": sizes(2, 3) });
    const causes = resources.map(({ address, causes }) => [
      address,
      causes.map(({ file, range }) => `${file}:${range.start.line}`),
    ]);
    expect(causes).toEqual([
      ['aws_x.db["a"]', ["../vars/prod.tfvars:3"]],
      ['aws_x.db["b"]', ["../vars/prod.tfvars:6"]],
    ]);
  });

  test("a file that a function reads is compared, and one that a provider reads may change its resource", async () => {
    const result = await since({ "a.txt": "two", "src/index.js": "1" });
    expect(linesOf(result)).toEqual(["may-change aws_x.zip (../src/index.js)", 'changed output.text : "one" > "two"']);
    expect(result.outputs[0].causes).toMatchObject([{ file: "../a.txt" }]);
  });

  test.each<[string, Edits, Edits]>([
    ["unused-variable-file", { "vars/test.tfvars": sizes(1, 1) }, {}],
    ["untraced-file", { "app/run": "" }, {}],
    ["earlier-revision", { "app/more.tf": "" }, { "app/more.tf": "locals {" }],
  ])("it is never no change over the gap %s", async (kind, edits, more) => {
    expect(await since(edits, more)).toMatchObject({ changed: true, resources: [], gaps: [{ kind }] });
  });

  test("a new root is all added, and a changed output of another root reaches its readers", async () => {
    expect(linesOf(await since({ "new/main.tf": aws("a") }, {}, "new"))).toEqual(["added aws_x.a"]);
    const reader =
      remoteState("net", "local", '{ path = "../net/terraform.tfstate" }') +
      aws("a", "x = data.terraform_remote_state.net.outputs.id") +
      aws("b");
    expect(
      linesOf(
        await since(
          { "net/main.tf": output("id", "2") },
          { "net/main.tf": output("id", "1"), "edge/main.tf": reader },
          "edge",
        ),
      ),
    ).toEqual(["may-change aws_x.a (../net)"]);
  });

  describe("a root that reads another's outputs", () => {
    const read = (name: string, from: string) =>
      remoteState(from, "local", `{ path = "../${from}/terraform.tfstate" }`) +
      output(name, `data.terraform_remote_state.${from}.outputs.${name}`);
    const shared = (value: number) => output("id", String(value));
    const start = {
      "edge/main.tf": read("id", "net"),
      "net/main.tf":
        variable("size") + call("../shared") + output("id", '[module.m.id, var.size, local.a, file("../data/a.txt")]'),
      "net/linked.tf": { link: "../common/locals.tf" },
      "common/locals.tf": "locals { a = 1 }",
      "shared/main.tf": shared(1),
      "vars/prod.tfvars": "size = 1",
      "data/a.txt": "1",
    };

    test.each<[string, Edits]>([
      ["a module", { "shared/main.tf": shared(2) }],
      ["a linked file", { "common/locals.tf": "locals { a = 2 }" }],
      ["a variable file", { "vars/prod.tfvars": "size = 2" }],
      ["a deleted variable file", { "vars/prod.tfvars": null }],
      ["a data file", { "data/a.txt": "2" }],
    ])("sees a change to %s of that root", async (_, edits) => {
      expect(linesOf(await since(edits, start, "edge"))).toEqual(["may-change output.id (../net)"]);
    });

    test("is told of an output that it starts to read and the other lacks", async () => {
      const { diagnostics } = await since({ "edge/main.tf": read("typo", "net") }, start, "edge");
      expect(diagnostics).toMatchObject([{ code: "missing-output-of-another-root-module" }]);
    });
  });

  test("a deployment that is no longer declared is a change", async () => {
    const declare = (keys: string) =>
      `format_version = 1\n${block('deployment "a"', `for_each = [${keys}]`, 'root = "app"')}`;
    const { folder, edit } = repository({ "app/main.tf": aws("a"), "tfwalk.hcl": declare('"prod", "test"') });
    edit({ "tfwalk.hcl": declare('"test"') });
    expect(await diffRoots(folder, { since: "main", env: {} })).toMatchObject({ changed: true });
  });

  test.each([
    ["envs/prod.json", '{"size": 2}'],
    ["terraform.tfvars", "size = 2"],
  ])("a root is compared with %s, which lies outside it", async (file, text) => {
    const { folder, edit } = repository({ "app/main.tf": variable("size", "default = 1") + aws("a", "x = var.size") });
    edit({ [file]: text });
    const { deployments } = await diffRoots(folder, { since: "main", env: {} });
    expect(deployments.map((each) => [each.variableFile, linesOf(each)])).toEqual([
      [file, ["changed aws_x.a x: 1 > 2"]],
    ]);
  });

  test("a whole repository: stray variable files, units, and units whose module is remote", async () => {
    const unit = (source: string, size: number) =>
      block("terraform", `source = "${source}"`) + `inputs = { size = ${size}, id = run_cmd("id") }`;
    const units = (size: number) => ({
      "near/terragrunt.hcl": unit("../mod", size),
      "far/terragrunt.hcl": unit("tfr:///acme/net/aws", size),
    });
    const { folder, edit } = repository({
      ...files,
      ...units(1),
      "mod/main.tf": variable("size", "type = number") + variable("id") + aws("a", "size = var.size", "id = var.id"),
    });
    edit({ ...units(2), "vars/prod.tfvars": sizes(1, 2) });
    const { deployments } = await diffRoots(folder, { since: "main", env: {} });
    expect(deployments.map((each) => [each.name, each.variableFile, linesOf(each)])).toEqual([
      ["app", "vars/prod.tfvars", ['changed aws_x.db["b"] size: 1 > 2']],
      ["far", undefined, ["changed inputs.size : 1 > 2"]],
      ["near", undefined, ["changed aws_x.a size: 1 > 2"]],
    ]);
  });
});

test("a variable file whose name fits a guessed path is compared by its values", async () => {
  const { folder, edit } = repository({
    "main.tf": variable("size") + aws("a", "size = var.size") + aws("b", 'memory = "{Memory/16}"'),
    "terraform.tfvars": "size = 1",
  });
  edit({ "terraform.tfvars": "size = 2" });
  expect(linesOf(await diff(await load(folder), { since: "main" }))).toEqual(["changed aws_x.a size: 1 > 2"]);
});

test("two deployments of one root are compared", async () => {
  const declared = block(
    'deployment "db"',
    "for_each = { prod = 9, test = 1 }",
    'root = "."',
    "variables = { size = each.value }",
  );
  const folder = temporaryFolder({
    "tfwalk.hcl": `format_version = 1\n${declared}`,
    "main.tf": variable("size") + aws("a", "size = var.size"),
  });
  const [against, config] = await Promise.all(["db:test", "db:prod"].map((deployment) => load(folder, { deployment })));
  expect(linesOf(await diff(config, { against }))).toEqual(["changed aws_x.a size: 1 > 9"]);
  await expect(diff(config, {})).rejects.toThrow("either since");
});
