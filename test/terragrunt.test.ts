import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { affected, affectedRoots, buildGraph, diffRoots, listRoots, load, plan } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";
import { repository, type Edits } from "./support/git";
import { affectedBy, block, output, remoteState, thing, variable } from "./support/repository";

const include = (...lines: string[]) => block('include "root"', 'path = find_in_parent_folders("root.hcl")', ...lines);
const source = (name: string, ...lines: string[]) => block("terraform", `source = "../../modules//${name}"`, ...lines);
const generate = (path: string, contents: string, ifExists = "overwrite") =>
  block(`generate "${path}"`, `path = "${path}"`, `if_exists = "${ifExists}"`, `contents = <<E\n${contents}\nE`);
const echo = { "modules/echo/main.tf": variable("all", "type = any") + output("all", "var.all") };
const unit = (...parts: string[]) => ({ "live/app/terragrunt.hcl": parts.join("\n") });

async function planOf(files: Record<string, string>, options = {}) {
  const folder = temporaryFolder({ ...echo, ".git/HEAD": "", ...files });
  return { folder, ...(await plan(await load(join(folder, "live/app"), { env: {}, ...options }))) };
}

const parent = 'inputs = { all = { list = [1], map = { a = 1, b = { c = 1 } }, text = "x", gone = 1 } }';
const child = 'inputs = { all = { list = [2], map = { b = { d = 2 } }, text = "", gone = null } }';
const paths =
  "[path_relative_to_include(), path_relative_from_include(), basename(get_parent_terragrunt_dir()), basename(get_terragrunt_dir()), get_path_from_repo_root(), get_path_to_repo_root()]";
const net = { "live/net/terragrunt.hcl": "", "live/net/main.tf": "" };

/** Each has the value that Terragrunt 1.0 renders for the input `all`. */
// prettier-ignore
const RENDERED: [string, Record<string, string>, unknown][] = [
  ["a shallow merge", { "live/root.hcl": parent, ...unit(include(), source("echo"), child) }, { list: [2], map: { b: { d: 2 } }, text: "", gone: null }],
  ["a deep merge", { "live/root.hcl": parent, ...unit(include('merge_strategy = "deep"'), source("echo"), child) }, { list: [1, 2], map: { a: 1, b: { c: 1, d: 2 } }, text: "", gone: null }],
  ["an exposed include that is not merged", { "live/root.hcl": "locals { a = 1 }\ninputs = { all = 2 }", ...unit(include("expose = true", 'merge_strategy = "no_merge"'), source("echo"), "inputs = { all = [include.root.locals.a, include.root.inputs.all] }") }, [1, 2]],
  ["the later of two includes", { "live/root.hcl": "inputs = { all = [1] }", "live/b.hcl": "inputs = { all = [2] }", ...unit(include(), block('include "b"', 'path = "../b.hcl"'), source("echo")) }, [2]],
  ["the path functions in an included file", { "live/root.hcl": `inputs = { all = ${paths} }`, ...unit(include(), source("echo")) }, ["app", "..", "live", "app", "live/app", "../.."]],
  ["files, beside the included file and beside the unit", { "live/a.txt": "top", "live/app/a.txt": "own", "live/app/a.tfvars": "a = 1", "live/root.hcl": 'inputs = { all = [file("a.txt"), jsondecode(read_tfvars_file("a.tfvars"))] }', ...unit(include(), source("echo")) }, ["top", { a: 1 }]],
  ["read_terragrunt_config", { "live/env.hcl": "locals {\nname = local.own\nown = basename(get_terragrunt_dir())\n}", ...unit(source("echo"), 'locals { env = read_terragrunt_config(find_in_parent_folders("env.hcl")) }', 'inputs = merge({ all = 0 }, { all = [local.env.locals.name, read_terragrunt_config("no.hcl", 2), find_in_parent_folders("no", "f")] })') }, ["live", 2, "f"]],
  ["defaults of the environment and of a feature", unit(source("echo"), block('feature "f"', "default = true"), 'inputs = { all = [get_env("TFWALK_UNSET", "d"), feature.f.value] }'), ["d", true]],
  ["mock outputs that are merged deeply", { ...net, "live/root.hcl": block('dependency "net"', 'config_path = "../net"', "skip_outputs = true", "mock_outputs = { a = [1] }"), ...unit(include('merge_strategy = "deep"'), source("echo"), block('dependency "net"', 'config_path = "../net"', "mock_outputs = { a = [2] }"), "inputs = { all = dependency.net.outputs.a }") }, [1, 2]],
];

test.each(RENDERED)("evaluates %s", async (_, files, value) => {
  expect(await planOf(files)).toMatchObject({ diagnostics: [], gaps: [], outputs: { all: { value } } });
});

const live = {
  "live/root.hcl": [
    'locals { env = read_terragrunt_config("../env.hcl").locals }',
    block("remote_state", 'backend = "s3"', 'config = { bucket = "states", key = path_relative_to_include() }'),
    "inputs = { region = local.env.region }",
  ].join("\n"),
  "live/env.hcl": 'locals {\nregion = "north"\nspare = 1\n}',
  "live/net/terragrunt.hcl": include() + source("net") + "inputs = { size = 1 }",
  ...unit(
    include(),
    source("app"),
    block('dependency "net"', 'config_path = "../net"'),
    "inputs = { id = dependency.net.outputs.id, size = 1 }",
  ),
  "live/last/terragrunt.hcl":
    block("terraform", 'source = "git::https://example.com/m.git?ref=v1.0.0"') +
    block("dependencies", 'paths = ["../app"]'),
  "modules/net/main.tf":
    variable("size") + variable("region") + output("id", '"id-${var.size}"') + output("region", "var.region"),
  "modules/app/main.tf": variable("id") + variable("size") + thing("a", "input = var.size") + output("id", "var.id"),
};

const hasTerragrunt = spawnSync("terragrunt", ["--version"]).status === 0;

(hasTerragrunt ? describe : describe.skip)("real Terragrunt", () => {
  const terragrunt = (cwd: string, ...args: string[]) =>
    JSON.parse(execFileSync("terragrunt", [...args, "--json"], { cwd, stdio: "pipe" }).toString());

  test.each(RENDERED)("renders %s", (_, files, value) => {
    expect(terragrunt(join(repository({ ...echo, ...files }).folder, "live/app"), "render").inputs.all).toEqual(value);
  });

  test("finds the same units and dependencies", async () => {
    const { folder } = repository(live);
    const { graph } = await listRoots(folder);
    const found = terragrunt(folder, "find", "--dependencies").map(({ path, dependencies = [] }) => [
      path,
      dependencies,
    ]);
    expect(Object.fromEntries(graph.mapNodes((name) => [name, graph.outNeighbors(name)]))).toEqual(
      Object.fromEntries(found),
    );
  });
});

describe("a plan", () => {
  test("gets inputs as OpenTofu does through the environment, which also wins over them", async () => {
    const variables =
      variable("text") +
      variable("list", "type = list(number)") +
      variable("own") +
      output("all", "[var.text, var.list, var.own]");
    const files = {
      "live/app/main.tf": variables,
      ...unit('inputs = { text = [1], list = "[2]", own = "unit", spare = 1 }'),
    };
    expect(await planOf(files, { env: { TF_VAR_own: "job" } })).toMatchObject({
      diagnostics: [],
      outputs: { all: { value: ["[1]", [2], "job"] } },
    });
  });

  test("sees copied and generated files, and the variable files of extra_arguments, and writes nothing", async () => {
    const extra = block(
      'extra_arguments "v"',
      "commands = get_terraform_commands_that_need_vars()",
      'optional_var_files = ["${get_terragrunt_dir()}/../a.tfvars", "no.tfvars"]',
    );
    const files = {
      "live/a.tfvars": "all = 2",
      "live/app/own.tf": output("own", 'file("data")'),
      "live/app/data": "copied",
      ...unit(source("echo", extra), generate("made.tf", output("made", "3")), "inputs = { all = 1 }"),
    };
    const { folder, outputs } = await planOf(files);
    expect(outputs).toMatchObject({ all: { value: 2 }, own: { value: "copied" }, made: { value: 3 } });
    expect(readdirSync(join(folder, "modules/echo"))).toEqual(["main.tf"]);
    expect(
      buildGraph(await load(join(folder, "live/app"))).graph.someNode((_, { address }) => address === "output.made"),
    ).toBe(true);
  });

  test("runs nothing: what would is unknown, with a gap", async () => {
    const all = '[run_cmd("touch", "ran"), sops_decrypt_file("s.yaml"), get_aws_account_id(), 1]';
    const { folder, outputs, gaps } = await planOf(
      unit(source("echo"), `inputs = { all = ${all} }`, generate("g.tf", output("id", '"a-${get_aws_account_id()}"'))),
    );
    expect(outputs).toMatchObject({ all: { unknown: [true, true, true, false] }, id: { unknown: true } });
    expect(gaps.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["cloud-look-up", "encrypted-file", "external-command"]),
    );
    expect(existsSync(join(folder, "live/app/ran"))).toBe(false);
  });

  test("assumes the provider aliases that an unknown generated file must hold", async () => {
    const files = {
      "live/app/main.tf": block('resource "aws_vpc" "a"', "provider = aws.west"),
      ...unit(block('generate "p"', 'path = "p.tf"', 'if_exists = "skip"', 'contents = run_cmd("providers")')),
    };
    expect(await planOf(files)).toMatchObject({
      status: "complete",
      gaps: expect.arrayContaining([expect.objectContaining({ kind: "generated-file" })]),
    });
  });

  test("takes a dependency's outputs as unknown, from its mocks, or from its own plan", async () => {
    const mocked = {
      "live/app/terragrunt.hcl": live["live/app/terragrunt.hcl"].replace(
        '"../net"',
        '"../net"\nmock_outputs = { id = "mock" }',
      ),
    };
    expect(await planOf(live)).toMatchObject({
      outputs: { id: { unknown: true } },
      gaps: [{ kind: "dependency-outputs" }, { kind: "unknown-output" }],
    });
    expect(await planOf({ ...live, ...mocked })).toMatchObject({
      outputs: { id: { value: "mock" } },
      gaps: [{ kind: "mock-outputs" }],
    });
    expect(await planOf({ ...live, ...mocked }, { upstream: true })).toMatchObject({
      outputs: { id: { value: "id-1" } },
      gaps: [],
    });
  });

  // prettier-ignore
  test.each<[string, Record<string, string>]>([
    ["terragrunt-source-is-not-available", unit(block("terraform", 'source = "tfr:///acme/net/aws?version=1.0.0"'))],
    ["unreadable-module-directory", unit(source("typo"))],
    ["error-in-function-call", unit(source("echo"), 'inputs = { all = get_env("TFWALK_UNSET") }')],
    ["error-in-function-call", unit(source("echo"), 'inputs = read_terragrunt_config("terragrunt.hcl").inputs')],
    ["circular-reference", unit(source("echo"), "locals { a = local.a }", "inputs = { all = local.a }")],
    ["included-file-not-found", unit(block("include", 'path = "../no.hcl"'))],
    ["nested-include", { "live/root.hcl": block("include", 'path = "x"'), ...unit(include(), source("echo")) }],
    ["duplicate-generate-block", { "live/root.hcl": generate("a", ""), ...unit(include(), source("echo"), generate("a", "")) }],
    ["generated-file-already-exists", unit(source("echo"), generate("main.tf", "", "overwrite_terragrunt"))],
    ["terragrunt-stacks-are-not-supported", { "live/app/terragrunt.stack.hcl": "" }],
  ])("fails with %s", async (code, files) => {
    expect(await planOf(files)).toMatchObject({ status: "failed", diagnostics: expect.arrayContaining([expect.objectContaining({ code })]) });
  });
});

describe("affected", () => {
  const replacing = (name: string, before: string, after: string) => ({ [name]: live[name].replace(before, after) });
  const command = unit(source("app"), 'inputs = { id = run_cmd("${get_repo_root()}/bin/id.sh"), size = 1 }');
  const sized = (value: string) =>
    unit(
      source("app"),
      `locals {\na = ${value}\nb = 1\n}`,
      'inputs = { id = 1, size = "${get_env("SIZE", "1")}${local.a}" }',
    );
  const varFile = unit(
    source(
      "app",
      block('extra_arguments "v"', 'commands = ["plan"]', 'optional_var_files = ["${get_repo_root()}/a.tfvars"]'),
    ),
  );

  // prettier-ignore
  test.each<[string, Edits, Edits, string[]]>([
    ["an input that feeds no output", {}, replacing("live/app/terragrunt.hcl", "size = 1", "size = 2"), ["live/app"]],
    ["an input that feeds an output which is read", {}, replacing("live/net/terragrunt.hcl", "size = 1", "size = 2"), ["live/app", "live/net"]],
    ["a shared value, only where a variable takes it", {}, replacing("live/env.hcl", "north", "south"), ["live/net"]],
    ["a shared value that nothing uses", {}, replacing("live/env.hcl", "spare = 1", "spare = 2"), []],
    ["a comment", {}, replacing("live/root.hcl", "inputs", "# note\ninputs"), []],
    ["the backend", {}, replacing("live/root.hcl", "states", "other"), ["live/app", "live/net"]],
    ["a module", {}, { "modules/app/more.tf": thing("b") }, ["live/app"]],
    ["a remote source's version", {}, replacing("live/last/terragrunt.hcl", "v1.0.0", "v2.0.0"), ["live/last"]],
    ["a unit's lock file", {}, { "live/last/.terraform.lock.hcl": block('provider "a/b/c"') }, ["live/last"]],
    ["a file that is taken out of a unit", { "live/app/own.tf": thing("own") }, { "live/app/own.tf": null }, ["live/app"]],
    ["a nearer file for find_in_parent_folders", { "live/root.hcl": null, "root.hcl": "" }, { "live/root.hcl": "inputs = { region = 1 }" }, ["live/net"]],
    ["a command's script", command, { "bin/id.sh": "" }, ["live/app"]],
    ["a known part of an unknown input", sized("1"), sized("2"), ["live/app"]],
    ["a local beside an unknown input", sized("1"), { "live/app/terragrunt.hcl": sized("1")["live/app/terragrunt.hcl"].replace("b = 1", "b = 2") }, []],
    ["an optional variable file that is deleted", { ...varFile, "a.tfvars": "size = 1" }, { "a.tfvars": null }, ["live/app"]],
    ["a file whose name depends on the environment", unit(source("app"), 'inputs = yamldecode(file("../${get_env("ENV", "dev")}.yaml"))'), { "live/prod.yaml": "" }, ["live/app"]],
    ["a source that is local in only some jobs", unit(block("terraform", 'source = get_env("CI", "") == "" ? "../../modules/net" : "git::https://example.com/m"')), { "modules/net/more.tf": thing("b") }, ["live/app", "live/net"]],
    ["a plain root that reads a unit's state", { "plain/main.tf": remoteState("net", "s3", '{ bucket = "states", key = "net" }') + output("a", "data.terraform_remote_state.net.outputs.region") }, replacing("live/env.hcl", "north", "south"), ["live/net", "plain"]],
  ])("%s", async (_, more, edits, names) => {
    expect(await affectedBy({ ...live, ...more }, edits)).toMatchObject({ names, diagnostics: [] });
  });

  test("a terragrunt.hcl that is only included is no unit, and a stack counts for any change", async () => {
    const files = {
      "live/terragrunt.hcl": "inputs = { all = 1 }",
      ...echo,
      ...unit(block("include", "path = find_in_parent_folders()"), source("echo")),
      "stack/terragrunt.stack.hcl": "",
    };
    expect(await affectedBy(files, { "live/terragrunt.hcl": "" })).toMatchObject({
      names: ["live/app", "stack"],
      gaps: [{ kind: "terragrunt-stack" }],
    });
  });

  test("a stack is a gap in a diff of the repository, once anything changes", async () => {
    const { folder, edit } = repository({ "app/main.tf": output("a", "1"), "stack/terragrunt.stack.hcl": "" });
    const ask = () => diffRoots(folder, { since: "main" });
    expect(await ask()).toEqual({ changed: false, deployments: [], diagnostics: [], gaps: [] });
    edit({ "README.md": "" });
    const gaps = [{ kind: "terragrunt-stack", subject: "stack" }];
    expect(await ask()).toMatchObject({ changed: true, deployments: [], diagnostics: [], gaps });
    edit({ "app/main.tf": output("a", "2") });
    expect(await ask()).toMatchObject({ deployments: [{ name: "app" }], diagnostics: [], gaps });
  });

  test.each([
    ["apply", ["live/app"]],
    ["destroy", []],
  ])("a variable file of extra_arguments for %s alone reaches %j", async (command, names) => {
    const extra = block('extra_arguments "v"', `commands = ["${command}"]`, 'required_var_files = ["../a.tfvars"]');
    const files = { ...unit(block("terraform", extra)), "live/app/main.tf": variable("a"), "live/a.tfvars": "a = 1" };
    expect((await affectedBy(files, { "live/a.tfvars": "a = 2" })).names).toEqual(names);
  });

  test("gives the nodes of one unit, and counts a named file", async () => {
    const { folder, edit } = repository(live);
    edit(replacing("live/net/terragrunt.hcl", "size = 1", 'size = "hunter2"'));
    const { outputs, causes } = await affected(await load(join(folder, "live/net")), { since: "main" });
    expect({ outputs, line: causes[0].range.lineText }).toEqual({
      outputs: ["id"],
      line: "inputs = { size = ••••••••• }",
    });
    const { roots } = await affectedRoots(folder, { files: [join(folder, "live/env.hcl")] });
    expect(roots.map(({ directory }) => directory)).toEqual(["live/app", "live/net"]);
  });
});
