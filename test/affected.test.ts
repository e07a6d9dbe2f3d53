import { existsSync } from "node:fs";
import { join } from "node:path";
import { affected, load } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";
import { repository, type Edits } from "./support/git";

const output = (name: string, value: string) => `output "${name}" { value = ${value} }\n`;
const call = (name: string, ...lines: string[]) => `module "${name}" {\n${lines.join("\n")}\n}\n`;
const resource = (name: string, body = "") => `resource "aws_thing" "${name}" {\n${body}\n}\n`;
const variable = (name: string, value = "1") => `variable "${name}" { default = ${value} }\n`;
const lock = (aws: string) =>
  `provider "registry.terraform.io/hashicorp/aws" { version = "${aws}" }\n` +
  'provider "registry.opentofu.org/hashicorp/null" { version = "1.0.0" }\n';
const requiring = (name: string, source: string, version = "1") =>
  `terraform {\n required_providers {\n ${name} = { source = "${source}", version = "${version}" }\n}\n}\n`;

/** It stays out of every answer but those that take in the whole root module. */
const bystander = { "root/bystander.tf": output("bystander", "0") };
const EVERYTHING = expect.arrayContaining(["output.bystander"]);
const child = { "mod/main.tf": variable("a") + variable("b") + output("a", "var.a") + output("b", "var.b") };
const local = 'source = "../mod"';
const remote = 'source = "acme/net/aws"';
const usesChild = output("a", "module.m.a") + output("b", "module.m.b");

async function ask(folder: string, change, options = {}) {
  const result = await affected(await load(join(folder, "root"), { env: {}, ...options }), change);
  return {
    ...result,
    addresses: result.nodes.map(({ address, removed }) => (removed ? `-${address}` : address)).sort(),
  };
}

function since(files: Edits, edits: Edits) {
  const { folder, edit } = repository({ ...bystander, ...files });
  edit(edits);
  return ask(folder, { since: "main" });
}

const main = (text: string) => ({ "root/main.tf": text });

// prettier-ignore
describe.each<[string, [string, Edits, Edits, unknown][]]>([
  ["blocks", [
    ["one local of a block", main(`locals {\na = 1\nb = 1\n}\n${output("a", "local.a")}${output("b", "local.b")}`), main(`locals {\na = 2\nb = 1\n}\n${output("a", "local.a")}${output("b", "local.b")}`), ["local.a", "output.a"]],
    ["a deleted block", main(resource("a") + resource("b")), main(resource("a")), ["-aws_thing.b"]],
    ["a deleted file", main(resource("a")), { "root/main.tf": null }, ["-aws_thing.a"]],
    ["an untracked file", {}, { 'root/-a "b"\n\tü.tf': resource("a") }, ["aws_thing.a"]],
    ["a file with an odd name", { 'root/:a "b"\nü*.tf': resource("a") + resource("b") }, { 'root/:a "b"\nü*.tf': resource("a", "x = 1") + resource("b") }, ["aws_thing.a"]],
    ["a JSON file", { "root/a.tf.json": '{"locals": {"a": 1, "b": 1}}' }, { "root/a.tf.json": '{"locals": {"b": 1, "a": 2}}' }, ["local.a"]],
    ["a .tofu file that hides a .tf file", main(resource("a") + resource("b")), { "root/main.tofu": resource("a") }, ["-aws_thing.b"]],
    ["a deleted override", { ...main(resource("a")), "root/override.tf": resource("a", "x = 1") }, { "root/override.tf": null }, ["aws_thing.a"]],
    ["a renamed override", { ...main(resource("a")), "root/a_override.tf": resource("a", "x = 1") }, { "root/a_override.tf": null, "root/z_override.tf": resource("a", "x = 1") }, ["aws_thing.a"]],
    ["a deleted provider block", main(`provider "aws" { region = "a" }\n${resource("a")}`), main(resource("a")), ["aws_thing.a", 'provider["registry.opentofu.org/hashicorp/aws"]']],
    ["a provider's alias", main(`provider "aws" { alias = "w" }\n${resource("a")}${resource("w", "provider = aws.w")}`), main(`provider "aws" {\nalias = "w"\nx = 1\n}\n${resource("a")}${resource("w", "provider = aws.w")}`), ["aws_thing.w", 'provider["registry.opentofu.org/hashicorp/aws"].w']],
    ["a moved block", main(resource("a") + resource("b")), { "root/moves.tf": 'moved {\nfrom = aws_thing.old\nto = aws_thing.a["x"]\n}' }, ["aws_thing.a"]],
    ["an import block", main(resource("a") + resource("b")), { "root/i.tf": 'import {\nfor_each = ["x"]\nid = each.key\nto = aws_thing.b[each.key]\n}' }, ["aws_thing.b"]],
    ["a backend", {}, main('terraform {\nbackend "s3" {}\n}'), EVERYTHING],
    ["a base that does not parse", main("locals {"), main("locals {}"), EVERYTHING],
    ["a linked file", { "shared/common.tf": "locals {\na = 1\nb = 1\n}", "root/common.tf": { link: "../shared/common.tf" } }, { "shared/common.tf": "locals {\na = 1\n}" }, ["-local.b"]],
  ]],
  ["modules", [
    ["one argument", { ...child, ...main(call("m", local, "a = 1", "b = 1") + usesChild) }, main(call("m", local, "b = 1") + usesChild), ["module.m.output.a", "module.m.var.a", "output.a"]],
    ["a shared module outside the root, at each call", { ...child, ...main(call("m", local) + call("n", local)) }, { "mod/main.tf": child["mod/main.tf"].replace("var.b", "2") }, ["module.m.output.b", "module.n.output.b"]],
    ["a deleted output of a module that is used whole", { "mod/a.tf": output("a", "1"), "mod/b.tf": output("b", "1"), ...main(call("m", local) + output("all", "module.m")) }, { "mod/b.tf": null }, ["-module.m.output.b", "output.all"]],
    ["a deleted call and its folder", { "mod/a.tf": resource("a"), ...main(call("m", local)) }, { "root/main.tf": null, mod: null }, ["-module.m", "-module.m.aws_thing.a"]],
    ["a local that names a version", main(`locals { v = "1.0.0" }\n${call("m", remote, "version = local.v")}`), main(`locals { v = "2.0.0" }\n${call("m", remote, "version = local.v")}`), ["local.v", "module.m"]],
    ["an argument of an opaque module", main(call("m", remote, "a = 1", "b = 1") + output("b", "module.m.b")), main(call("m", remote, "a = 2", "b = 1") + output("b", "module.m.b")), ["module.m", "module.m.output.b", "module.m.var.a", "output.b"]],
    ["the provider of an opaque module", main(call("m", remote) + 'provider "aws" { x = 1 }'), main(call("m", remote) + 'provider "aws" { x = 2 }'), ["module.m", 'provider["registry.opentofu.org/hashicorp/aws"]']],
    ["a link that is turned to another module", { "v1/a.tf": output("a", "1"), "v2/a.tf": output("a", "2"), mod: { link: "v1" }, ...main(call("m", local)) }, { mod: { link: "v2" } }, ["module.m", "module.m.output.a"]],
    ["a child's requirement", { "mod/v.tf": requiring("aws", "hashicorp/aws"), ...main(call("m", local) + resource("a")) }, { "mod/v.tf": requiring("aws", "hashicorp/aws", "2") }, ["aws_thing.a", 'provider["registry.opentofu.org/hashicorp/aws"]']],
  ]],
  ["files that are read", [
    ...["file", "filebase64", "filesha256", "fileexists"].map((name): [string, Edits, Edits, unknown] => [`${name}()`, { ...main(output("a", `${name}("../a.txt")`)), "a.txt": "1" }, { "a.txt": "2" }, ["output.a"]]),
    ["a deleted one", { ...main(output("a", 'file("${path.module}/a.txt")')), "root/a.txt": "1" }, { "root/a.txt": null }, ["output.a"]],
    ["a renamed one", { ...main(output("a", 'file("a.txt")')), "root/a.txt": "1" }, { ...main(output("a", 'file("b.txt")')), "root/a.txt": null, "root/b.txt": "1" }, ["output.a"]],
    ["one that a template reads", { ...main(output("a", 'templatefile("a.tftpl", { dir = ".." })')), "root/a.tftpl": '${file("${dir}/b.txt")}' }, { "b.txt": "" }, ["output.a"]],
    ["one behind a link", { ...main(output("a", 'file("data/a.txt")')), "root/data": { link: "../real" }, "real/a.txt": "1" }, { "real/a.txt": "2" }, ["output.a"]],
    ["a new member of a fileset", main(output("a", 'fileset("../docs", "**/*.md")') + output("b", 'fileset("../docs", "*.json")')), { "docs/deep/a.md": "" }, ["output.a"]],
    ["one whose name waits for the walk", main(resource("a", 'for_each = {}\nx = file("${path.module}/../policies/${each.key}.json")')), { "policies/a.json": "" }, ["aws_thing.a"]],
    ["one whose whole path waits for the walk", main(resource("a", 'for_each = { a = "../far/away" }\nx = file(each.value)')), { "far/away": "" }, ["aws_thing.a"]],
    ["one whose folder waits for the walk", main(resource("a", 'for_each = {}\nx = file("${each.value}/policy.json")')), { "far/policy.json": "" }, ["aws_thing.a"]],
    ["one that a sure call and an unsure one may share", main(resource("a", "for_each = {}\nx = file(each.value)") + output("b", 'file("b")')), { "root/b": "" }, ["aws_thing.a", "output.b"]],
    ["one that another variable file names", { ...main('variable "f" {}\n' + output("a", "file(var.f)")), "root/prod.tfvars": 'f = "../keys/prod"' }, { "keys/prod": "" }, ["output.a", "var.f"]],
    ["one for another value of a variable", main(variable("env", '"dev"') + output("a", 'file(format("../config/%s.yaml", var.env))')), { "config/prod.yaml": "" }, ["output.a"]],
    ["one for another workspace", main('locals { f = "../config/${terraform.workspace}" }\n' + output("a", "file(local.f)")), { "config/prod": "" }, ["local.f", "output.a"]],
    ["one whose path is a loop of locals", main('locals {\na = "${local.b}/x"\nb = "${local.a}${local.a}"\n}\n' + output("a", "file(local.a)")), { "root/x": "" }, expect.arrayContaining(["output.a"])],
    ["a Lua script", { ...main(requiring("t", "terraform.local/local/testfunctions") + 'provider "t" { lua = file("main.lua") }\n' + output("a", "provider::t::f()")), "root/main.lua": "" }, { "root/main.lua": "while true do end" }, ["output.a", 'provider["terraform.local/local/testfunctions"]']],
    ["a JavaScript library", main(requiring("func", "valentindeaconu/func") + 'provider "func" {\nlibrary { source = "file://${path.module}/../lib.js" }\n}\n' + output("a", "provider::func::f()")), { "lib.js": "for (;;);" }, ["output.a", 'provider["registry.opentofu.org/valentindeaconu/func"]']],
    ["a folder that an argument names", main(resource("a", 'source_dir = "${path.module}/../src"')), { "src/deep/index.py": "" }, ["aws_thing.a"]],
    ["a script that format() names", main(resource("a", 'program = format("%s/../bin/%s.py", path.module, "up")')), { "bin/up.py": "" }, ["aws_thing.a"]],
    ["a script under a computed absolute path", main(resource("a", 'program = "${dirname(path.cwd)}/bin/up.py"') + resource("b", 'paths = ["/", "/*", "//", "/${aws_thing.c.id}", "/usr/bin"]')), { "bin/up.py": "" }, ["aws_thing.a"]],
    ["a folder under a computed absolute path", main(resource("a", 'for_each = {}\ndir = "${trimsuffix(abspath(path.root), "root")}src/${each.key}"')), { "src/a/index.py": "" }, ["aws_thing.a"]],
    ["a folder that a default names", main(variable("dir", '"../src"') + resource("a", "source_dir = var.dir")), { "src/index.py": "" }, ["aws_thing.a", "var.dir"]],
    ["a provisioner's script", main(resource("a", 'provisioner "local-exec" { command = "sh ../bin/up.sh --now" }')), { "bin/up.sh": "" }, ["aws_thing.a"]],
  ]],
  ["other files", [
    ["one value of a variable file", { ...main(variable("a") + variable("b")), "root/terraform.tfvars": "a = 1\nb = 1" }, { "root/terraform.tfvars": "b = 1" }, ["var.a"]],
    ["a deleted variable file", { ...main(variable("a") + variable("b")), "root/x.auto.tfvars.json": '{"b": 2}' }, { "root/x.auto.tfvars.json": null }, ["var.b"]],
    ["a variable file beside the root", main(variable("a") + variable("b")), { "envs/prod.tfvars": "a = 2\nother = 1" }, ["var.a"]],
    ["a variable file that this run does not load", {}, { "root/prod.tfvars": "a = 1" }, EVERYTHING],
    ["one provider in the lock file", { ...main(resource("a") + 'resource "null_resource" "n" {}'), "root/.terraform.lock.hcl": lock("1.0.0") }, { "root/.terraform.lock.hcl": lock("2.0.0") }, ["aws_thing.a", 'provider["registry.opentofu.org/hashicorp/aws"]']],
    ["an unclaimed file in the root", {}, { "root/scripts/run": "" }, EVERYTHING],
    ["an unclaimed file behind a link", { "root/scripts": { link: "../bin" }, "bin/run": "1" }, { "bin/run": "2" }, EVERYTHING],
    ["an unclaimed file in a module", { "mod/a.tf": resource("a"), ...main(call("m", local)) }, { "mod/README": "" }, ["module.m", "module.m.aws_thing.a"]],
    ["any file, for a root that does not load", main("locals {"), { elsewhere: "" }, EVERYTHING],
  ]],
])("since: %s", (_, cases) => {
  test.each(cases)("%s", async (_, files, edits, addresses) => {
    expect(await since(files, edits)).toMatchObject({ affected: true, addresses });
  });
});

// prettier-ignore
test.each<[string, Edits, Edits]>([
  ["no change", main(resource("a")), {}],
  ["comments, layout and line endings", main(resource("a", "x = [1, 2]\ny = 2")), main(`\ufeff# note\r\n${resource("a", "y=2\r\nx = [\r\n1,\r\n2,\r\n]")}`)],
  ["a renamed file", main(resource("a")), { "root/main.tf": null, "root/things.tf": resource("a") }],
  ["another root", { ...main(variable("a")), "root-2/main.tf": variable("a") + resource("a") }, { "root-2/main.tf": "", "root-2/terraform.tfvars": "a = 2" }],
  ["another root's own version of a variable file", { ...main(variable("a")), "root/env/prod.tfvars": "", "root-2/main.tf": resource("a") }, { "root-2/env/prod.tfvars": "a = 2" }],
  ["an ignored file, and what init leaves", { ".gitignore": "*.log" }, { "root/a.log": "", "root/.terraform/providers/x": "" }],
  ["a file that a pattern rules out", main(resource("a", 'for_each = {}\nx = file("../a/${each.key}.json")')), { "a/x.md": "", "ab/x.json": "" }],
  ["text that only looks like a path", main(resource("a", 'path = "/"\nurl = "https://example.com/../.."\ncidr = "10.0.0.0/8"')), { "README.md": "" }],
])("nothing is affected by %s", async (_, files, edits) => {
  expect(await since(files, edits)).toMatchObject({ affected: false, causes: [], nodes: [], diagnostics: [] });
});

test("a path of which nothing is known may lead to any file, with a gap that names one outside the modules", async () => {
  const files = main('variable "f" {}\n' + output("a", "file(var.f)"));
  const gaps = [{ kind: "unknown-path", subject: "main.tf:2", detail: expect.stringContaining("../README.md") }];
  expect(await since(files, { "README.md": "" })).toMatchObject({ affected: true, gaps });
  expect(await since(files, { "root/a": "" })).toMatchObject({ affected: true, gaps: [] });
});

test("a change that reaches no node still affects the root", async () => {
  const result = await since({}, main("removed {\nfrom = aws_thing.gone\n}"));
  expect(result).toMatchObject({ affected: true, nodes: [], causes: [{ kind: "added" }] });
});

test("each node says what reaches it, and through what", async () => {
  const text = 'locals { a = file("a.txt") }\n' + output("a", "local.a");
  const { nodes, outputs } = await since(main(text), { "root/a.txt": "" });
  const cause = { kind: "read", file: "a.txt", detail: "a.txt is read by local.a." };
  expect(nodes).toMatchObject([
    { address: "local.a", cause, via: undefined },
    { address: "output.a", cause, via: "local.a" },
  ]);
  expect(outputs).toEqual(["a"]);
});

describe("git", () => {
  const errorsOf = ({ diagnostics }) => diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`).join("\n");

  test("compares with the merge base, and counts commits, staged, unstaged and untracked files", async () => {
    const names = ["theirs", "committed", "staged", "unstaged"];
    const file = (name: string, value: string) => ({ [`root/${name}.tf`]: output(name, value) });
    const { folder, git, edit, commit } = repository(Object.assign({}, ...names.map((name) => file(name, "1"))));
    git("branch", "feature");
    commit(file("theirs", "2"));
    git("switch", "feature");
    commit(file("committed", "2"));
    edit(file("staged", "2"));
    git("add", "--all");
    edit({ ...file("unstaged", "2"), ...file("untracked", "2") });
    expect((await ask(folder, { since: "main" })).outputs).toEqual(["committed", "staged", "unstaged", "untracked"]);
  });

  test("counts a submodule that moved", async () => {
    const inner = repository({ "net/main.tf": resource("a") });
    const { folder, git, commit } = repository({ ...bystander, ...main(call("m", 'source = "../vendor/net"')) });
    git("-c", "protocol.file.allow=always", "submodule", "add", inner.folder, "vendor");
    commit({});
    git("-C", "vendor", "commit", "--allow-empty", "--message=newer");
    expect((await ask(folder, { since: "main" })).addresses).toEqual(["module.m", "module.m.aws_thing.a"]);
  });

  test.each(["nope", "--output=written", "-h", "^main", "main..main", "main:root", "a\0b"])(
    "%j is an unknown ref, and everything is affected",
    async (ref) => {
      const { folder } = repository(bystander);
      const result = await ask(folder, { since: ref });
      expect(result).toMatchObject({ affected: true, addresses: EVERYTHING });
      expect(errorsOf(result)).toMatch(/^Unknown git ref/);
      expect(existsSync(join(folder, "written"))).toBe(false);
    },
  );

  test("a shallow clone says how to get the history", async () => {
    const origin = repository(bystander);
    origin.git("switch", "--create", "feature");
    origin.commit(main(""));
    const clone = temporaryFolder();
    origin.git("clone", "--depth=1", "--no-single-branch", `file://${origin.folder}`, clone);
    expect(errorsOf(await ask(clone, { since: "origin/main" }))).toMatch(/^No merge base.*fetch-depth: 0/);
    expect(errorsOf(await ask(clone, { since: "HEAD~1" }))).toMatch(/^Unknown git ref.*shallow/);
  });

  test("a folder that git cannot see is an error", async () => {
    expect(errorsOf(await ask(temporaryFolder(bystander), { since: "main" }))).toMatch(/^Not in a git repository/);
    const { folder } = repository({ ...bystander, ".gitignore": "root/" });
    expect(errorsOf(await ask(folder, { since: "main" }))).toMatch(/^Folder ignored by git/);
  });

  test("a module outside the repository is a gap", async () => {
    const outside = temporaryFolder({ "main.tf": "" });
    const source = `source = "../../${outside.split("/").at(-1)}"`;
    expect((await since(main(call("m", source)), {})).gaps).toMatchObject([{ kind: "outside-repository" }]);
  });
});

describe("named files", () => {
  const files = {
    ...bystander,
    ...child,
    ...main(variable("a") + call("m", local)),
    "root/things.tf": resource("a") + output("thing", "aws_thing.a"),
    "root/override.tf": variable("a", "2"),
    "root/.terraform.lock.hcl": lock("1.0.0"),
    "root/terraform.tfvars": "",
    "README.md": "",
  };
  const inChild = ["module.m.output.a", "module.m.output.b", "module.m.var.a", "module.m.var.b"];

  test.each([
    ["root/things.tf", ["aws_thing.a", "output.thing"]],
    ["mod/main.tf", inChild],
    ["mod/deleted.tf", ["module.m", ...inChild]],
    ["mod", ["module.m", ...inChild]],
    ["root/override.tf", EVERYTHING],
    ["root/.terraform.lock.hcl", ["aws_thing.a", "output.thing", 'provider["registry.opentofu.org/hashicorp/aws"]']],
    ["README.md", []],
  ])("%s", async (name, addresses) => {
    const folder = temporaryFolder(files);
    expect(await ask(folder, { files: [join(folder, name)] })).toMatchObject({ addresses });
  });

  test("a file given by --var-file may have set any variable", async () => {
    const folder = temporaryFolder({ ...bystander, ...main(variable("a") + variable("b")), "values.json": '{"a": 2}' });
    const file = join(folder, "values.json");
    expect((await ask(folder, { files: [file] }, { inputs: [{ file }] })).addresses).toEqual(["var.a", "var.b"]);
  });

  test("a path that leads nowhere gives a warning", async () => {
    const { diagnostics } = await ask(temporaryFolder(bystander), { files: ["bystander.tf"] });
    expect(diagnostics).toMatchObject([{ severity: "warning", summary: "Changed file not found" }]);
  });

  test("files in memory", async () => {
    const config = await load({ files: { "a.tf": output("a", "1"), "b.tf": output("b", "1") } });
    expect(await affected(config, { files: ["b.tf"] })).toMatchObject({ outputs: ["b"], diagnostics: [] });
    await expect(affected(config, {})).rejects.toThrow("either files");
  });
});
