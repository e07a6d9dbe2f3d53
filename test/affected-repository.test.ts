import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { affected, affectedRoots, diff, listRoots, load } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";
import { repository, type Edits } from "./support/git";
import { affectedBy, backend, block, output, thing, variable } from "./support/repository";

const other = { "other/main.tf": thing("a") };
const app = (...blocks: string[]) => ({ "app/main.tf": blocks.join("") });
const usesSize = variable("size") + thing("a", "input = var.size");
const calling = (source: string, ...lines: string[]) => block('module "m"', `source = "${source}"`, ...lines);
const submodule = ["-c", "protocol.file.allow=always", "submodule"];

// prettier-ignore
describe.each<[string, [string, Edits, Edits, string[]][]]>([
  ["variable files", [
    ["one below a folder that only declares variables", { ...app(usesSize), "vars/common.tf": variable("env"), "vars/live/app.tfvars": "size = 1" }, { "vars/live/app.tfvars": "size = 2" }, ["app"]],
    ["one in another root's folder", app(usesSize), { "other/shared.tfvars": "size = 2" }, ["app", "other"]],
    ["only the values that changed", { ...app(usesSize), "a.tfvars": "size = 1\nx = 1" }, { "a.tfvars": "x = 2\nsize = 1 # same" }, []],
    ["a deleted one", { ...app(usesSize), "a.tfvars.json": '{"size": 1}' }, { "a.tfvars.json": null }, ["app"]],
    ["one that does not parse", app(usesSize), { "a.tfvars": "size = {" }, ["app"]],
    ["one with the extension .hcl", app(usesSize), { "envs/prod.hcl": "size = 1" }, ["app"]],
    ["JSON that holds only variables", app(usesSize), { "envs/prod.json": '{"size": 1}' }, ["app"]],
    ["but no other JSON", app(usesSize), { "package.json": '{"size": 1, "name": "a"}' }, []],
    ["one behind a link that is turned", { ...app(usesSize), "app/terraform.tfvars": { link: "../current" }, current: { link: "a.vars" }, "a.vars": "size = 1", "b.vars": "size = 2" }, { current: { link: "b.vars" } }, ["app"]],
    ["a backend's file of any name", app(backend("s3")), { "init/prod.backend": 'bucket = "x"' }, ["app"]],
    ["another root's automatic one", { ...app(usesSize), "b/main.tf": usesSize }, { "b/terraform.tfvars": "size = 1" }, ["b"]],
    ["an automatic one in a folder that is no root's", app(usesSize), { "x/terraform.tfvars": "size = 1" }, ["app"]],
    ["that of a root which is deleted", { ...app(usesSize), "b/main.tf": usesSize, "b/terraform.tfvars": "size = 1" }, { b: null }, []],
    ["a file that completes a backend", { ...app(backend("s3")), "b/main.tf": backend("s3", 'bucket = "b"', 'key = "k"') }, { "init/prod.hcl": 'bucket = "x"' }, ["app"]],
  ]],
  ["what is a root", [
    ["not a folder whose files are linked into others", { ...app(""), "shared/p.tf": "locals { a = 1 }", "app/p.tf": { link: "../shared/p.tf" } }, { "shared/p.tf": "locals { a = 2 }" }, ["app"]],
    ["an environment that another links to", { "dev/main.tf": usesSize, "dev/terraform.tfvars": "size = 1", "prod/main.tf": { link: "../dev/main.tf" } }, { "dev/main.tf": usesSize + thing("b") }, ["dev", "prod"]],
    ["one that has just lost all but its variables", { ...app(thing("a")), "app/variables.tf": variable("a") }, { "app/main.tf": null }, ["app"]],
    ["one that its own examples call", { ...app(thing("a")), "app/examples/simple/main.tf": calling("../..") }, app(thing("b")), ["app", "app/examples/simple"]],
    ["not one that a root calls too", { ...app(thing("a")), "app/examples/simple/main.tf": calling("../.."), "live/main.tf": calling("../app") }, app(thing("b")), ["app/examples/simple", "live"]],
    ["one that is called, and has its own variable file", { ...app(usesSize), "app/terraform.tfvars": "size = 1", "live/main.tf": calling("../app", "size = 2") }, app(usesSize, thing("b")), ["app", "live"]],
    ["one whose only call is a comment", { ...app(thing("a")), "live/main.tf": '# source = "../app"\n' + thing("a") }, app(thing("b")), ["app"]],
  ]],
  ["what only some run loads", [
    ["a module that a variable file chooses, and one that it calls", { ...app(variable("v", 'default = "a"'), calling("../mods/${var.v}")), "app/prod.tfvars": 'v = "b"', "mods/a/main.tf": thing("a"), "mods/b/main.tf": calling("../c"), "mods/c/main.tf": thing("a") }, { "mods/c/main.tf": thing("b") }, ["app", "mods/b"]],
    ["a module that is called through a branch", { ...app(calling("git::https://example.com/all.git//mod?ref=main")), "mod/main.tf": thing("a") }, { "mod/main.tf": thing("b") }, ["app", "mod"]],
    ["but not through a version", { ...app(calling("git::https://example.com/all.git//mod?ref=v1.2.0")), "mod/main.tf": thing("a") }, { "mod/main.tf": thing("b") }, ["mod"]],
    ["a unit's source that is a branch", { "unit/terragrunt.hcl": block("terraform", 'source = "git@example.com:me/all.git//mod"'), "mod/main.tf": thing("a") }, { "mod/main.tf": thing("b") }, ["mod", "unit"]],
    ["the nearest version of the tool", { ...app(thing("a")), "app/.opentofu-version": "1.9.0" }, { ".opentofu-version": "1.11.0" }, ["other"]],
  ]],
  ["paths that are evaluated", [
    ["a link inside a folder that is packed", { ...app(thing("a", 'source_dir = "../src"')), "src/deep/lib": { link: "../../lib" }, "lib/a.py": "" }, { "lib/a.py": "1" }, ["app"]],
    ["a link deep inside the module", { ...app(thing("a")), "app/src/lib": { link: "../../lib" }, "lib/a.py": "" }, { "lib/a.py": "1" }, ["app"]],
    ["a link on the way that is turned", { ...app(output("a", 'file("../a")')), a: { link: "b" }, b: { link: "c" }, c: "1", d: "2" }, { b: { link: "d" } }, ["app"]],
    ["one in a template that is read as text", { ...app('locals { t = file("t") }\n', output("a", "templatestring(local.t, {})")), "app/t": '${file("../docs/a")}' }, { "docs/a": "" }, ["app"]],
    ["a key that leaves the module", app(thing("a", 'for_each = toset(["../docs/a"])', 'input = file("${path.module}/${each.key}.json")')), { "docs/a.json": "" }, ["app"]],
    ["but not the file beside it", app(thing("a", 'for_each = toset(["a"])', 'input = file("../docs/${each.key}.json")')), { "docs/b.json": "" }, []],
    ["one from YAML", { ...app(thing("a", 'for_each = yamldecode(file("list.yaml"))', "input = file(each.value.path)")), "app/list.yaml": "x: { path: ../docs/a }" }, { "docs/a": "" }, ["app"]],
    ["a folder from JSON that a provider reads", { ...app(thing("a", 'for_each = jsondecode(file("list.json"))', "source_dir = each.value")), "app/list.json": '{"x": "../src"}' }, { "src/a.py": "" }, ["app"]],
    ["one through replace", app(output("a", 'file(replace("..:docs:a", ":", "/"))')), { "docs/a": "" }, ["app"]],
    ["one in a for expression", app(output("a", '[for name in ["a", "b"] : file(join("/", ["..", "docs", name]))]')), { "docs/b": "" }, ["app"]],
    ["one in a dynamic block", app(thing("a", block('dynamic "x"', 'for_each = ["a"]', block("content", 'y = file("../docs/${x.value}")')))), { "docs/b": "" }, []],
    ["one by count", app(thing("a", "count = 2", 'input = file("../docs/${count.index}")')), { "docs/2": "" }, []],
    ["an argument of each module instance", { "mod/main.tf": variable("name") + output("a", 'file("${path.module}/${var.name}")'), ...app(calling("../mod", 'for_each = toset(["a"])', 'name = "../docs/${each.key}"')), "b/main.tf": calling("../mod", 'name = "../docs/b"') }, { "docs/a": "" }, ["app"]],
    ["a module's output", { "mod/main.tf": output("up", '".."'), ...app(calling("../mod"), output("a", 'file("${module.m.up}/a")')) }, { a: "" }, ["app"]],
    ["a value of a distant variable file", { ...app(variable("name"), output("a", 'file("policies/${var.name}.json")')), "vars/prod.tfvars": 'name = "../../docs/a"' }, { "docs/a.json": "" }, ["app"]],
    ["but no other file, once the repository gives values", { ...app(variable("name"), output("a", 'file("policies/${var.name}.json")')), "vars/prod.tfvars": 'name = "a"' }, { "docs/a.json": "" }, []],
    ["any file of that kind, where it gives none", app(variable("name"), output("a", 'file("policies/${var.name}.json")')), { "docs/a.json": "" }, ["app"]],
    ["but none of another kind", app(variable("name"), output("a", 'file("policies/${var.name}.json")')), { "docs/a.md": "" }, []],
    ["one in a template's loop", { ...app(output("a", 'templatefile("t", { all = ["../docs/a"] })')), "app/t": "%{ for name in all }${file(name)}%{ endfor }" }, { "docs/a": "" }, ["app"]],
  ]],
])("%s", (_, cases) => {
  test.each(cases)("%s", async (_, files, edits, names) => {
    expect((await affectedBy({ ...other, ...files }, edits)).names).toEqual(names);
  });
});

test("every changed file has an outcome, and one that cannot be traced has a gap", async () => {
  const files = {
    ...app(thing("a")),
    "old/main.tf": thing("a"),
    "tfwalk.hcl": 'format_version = 1\nignore = ["*.md"]',
  };
  const edits = {
    ...app(thing("b")),
    old: null,
    "app/README.md": "",
    "a.tfvars": "x = 1",
    "stack.tm.hcl": "stack {}",
    ".tflint.hcl": "",
    "ci.yml": "",
  };
  const result = await affectedBy(files, edits);
  expect(Object.fromEntries(result.files.map(({ file, outcome }) => [file, outcome]))).toEqual({
    ".tflint.hcl": "unreached",
    "a.tfvars": "unreached",
    "app/README.md": "ignored",
    "app/main.tf": "traced",
    "ci.yml": "unreached",
    "old/main.tf": "removed",
    "stack.tm.hcl": "untraced",
  });
  expect(result.gaps).toMatchObject([{ kind: "untraced-file", subject: "stack.tm.hcl" }]);
});

describe("checkouts", () => {
  const ask = async (folder: string, since = "main") => {
    const result = await affectedRoots(folder, { since, env: {} });
    return { ...result, roots: result.roots.map(({ directory }) => directory) };
  };

  test("a sparse one reads what it lacks from git", async () => {
    const { folder, git, commit } = repository({
      ...other,
      "dev/main.tf": calling("../mod"),
      "live/main.tf": calling("../mod"),
      "mod/main.tf": thing("a"),
    });
    git("switch", "--create", "edit");
    commit({ "mod/main.tf": thing("b") });
    git("sparse-checkout", "set", "live");
    expect(await ask(folder)).toMatchObject({ roots: ["dev", "live"], removed: [], diagnostics: [], gaps: [] });
    expect((await listRoots(folder)).waves).toEqual([["dev", "live", "other"]]);
    const { nodes } = await affected(await load(join(folder, "live")), { since: "main" });
    expect(nodes.map(({ address }) => address).sort()).toEqual([
      "module.m.terraform_data.a",
      "module.m.terraform_data.b",
    ]);
  });

  test("a nested worktree is neither a change nor a root", async () => {
    const { folder, git } = repository(other);
    git("worktree", "add", "trees/feature");
    expect(await ask(folder)).toMatchObject({ roots: [], files: [], gaps: [] });
    expect(await ask(folder, "nope")).toMatchObject({ roots: ["other"] });
  });

  test("core.autocrlf does not make a heredoc an edit", async () => {
    const text = (value: string) => `locals {\n  a = <<E\nline\nE\n  b = ${value}\n}\n`;
    const { folder, git } = repository(app(text("1")));
    git("config", "core.autocrlf", "true");
    writeFileSync(join(folder, "app/main.tf"), text("2").replaceAll("\n", "\r\n"));
    const { deployments } = await ask(folder);
    expect(deployments[0].causes.map(({ detail }) => detail)).toEqual(["The change edits local.b."]);
  });

  test("a root that git ignores is a gap", async () => {
    const { gaps } = await affectedBy({ ...other, ...app(thing("a")), ".gitignore": "app/" }, {});
    expect(gaps).toMatchObject([{ kind: "outside-repository", subject: "app" }]);
  });

  test("a submodule that moved is compared where it holds the folder, and is a gap where it is absent", async () => {
    const inner = repository({ ...other, ...app(thing("a")) });
    const read = block('output "o"', 'value = try(file("../vendor/app/main.tf"), "")');
    const outer = repository({ "own/main.tf": read });
    outer.git(...submodule, "add", inner.folder, "vendor");
    outer.commit({});
    inner.commit(app(thing("b")));
    outer.git("switch", "--create", "bump");
    outer.git(...submodule, "update", "--remote");
    outer.commit({});
    expect(await ask(join(outer.folder, "vendor"))).toMatchObject({ roots: ["app"], gaps: [] });
    expect((await ask(outer.folder)).roots).toEqual(["own", "vendor/app"]);
    const clone = temporaryFolder();
    outer.git("clone", outer.folder, clone);
    expect(await ask(clone, "origin/main")).toMatchObject({
      files: [{ file: "vendor", outcome: "untraced" }],
      gaps: [{ subject: "vendor" }],
    });
    const absent = { gaps: [{ kind: "absent-submodule" }] };
    expect(await listRoots(clone)).toMatchObject(absent);
    expect(await diff(await load(join(clone, "own")), { since: "origin/main" })).toMatchObject(absent);
  });
});

test("a cause's line is masked like any other quoted source", async () => {
  const child = { "mod/main.tf": variable("key", "sensitive = true") + variable("name") + thing("a") };
  const main = (word: string, more = "") =>
    app(
      variable("size"),
      calling("../mod", `key = "${word}"`, `name = "plain-${word.length}"`),
      block("locals", `a = sensitive("${word}")`, more),
    );
  const { folder, edit } = repository({
    ...child,
    ...main("hunter", 'gone = "hunter0"'),
    "a.tfvars": 'size = "hunter"',
  });
  edit({ ...main("hunter2"), "a.tfvars": 'size = "hunter2"' });
  const single = await affected(await load(join(folder, "app")), { since: "main" });
  const { roots } = await affectedRoots(folder, { since: "main" });
  for (const { causes } of [single, roots[0]]) {
    const lines = causes.map(({ range }) => range.lineText);
    expect(lines).toHaveLength(5);
    expect(lines.join()).not.toContain("hunter");
    expect(lines).toContain('name = "plain-7"');
  }
});
