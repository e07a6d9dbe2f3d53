import { writeFileSync } from "node:fs";
import { diff, diffRoots, load } from "@tfwalk/library/index";
import { repository } from "./support/git";
import { aws, between, block, variable } from "./support/repository";

const a = (...lines: string[]) => aws("o") + aws("a", ...lines);
const life = (...lines: string[]) => a(block("lifecycle", ...lines));
const run = (...lines: string[]) => a(block('provisioner "local-exec"', ...lines));
const rule = (type: string, condition: string) => block(type, `condition = ${condition}`, 'error_message = "No."');
const moved = (from: string, to: string) => block("moved", `from = ${from}`, `to = ${to}`);
const call = (name: string, ...lines: string[]) => block(`module "${name}"`, 'source = "./m"', ...lines);
const withModule = (main: string, inside = aws("i")) => ({ "main.tf": main, "m/main.tf": inside });
const alias = block('provider "aws"', 'alias = "b"');
const one = variable("v", "default = 1");
const AWS = "registry.opentofu.org/hashicorp/aws";

const side = (value) =>
  value === undefined ? "none" : value.sensitive ? "secret" : (value.expression ?? JSON.stringify(value.value));
const linesOf = ({ settings }) =>
  settings.flatMap(({ address, arguments: all }) =>
    all.map(
      ({ path, before, after }) => `${address.replace(" (settings)", "")} ${path}: ${side(before)} > ${side(after)}`,
    ),
  );

// prettier-ignore
test.each([
  [a(), a("depends_on = [aws_x.o]"), 'aws_x.a depends_on: none > ["aws_x.o"]'],
  [withModule(a() + call("m")), withModule(a() + call("m", "depends_on = [aws_x.o]")), 'module.m depends_on: none > ["aws_x.o"]'],
  [life("ignore_changes = [n]"), life(), 'aws_x.a ignore_changes: ["n"] > none'],
  [life("prevent_destroy = true"), life(), "aws_x.a prevent_destroy: true > false"],
  [a("count = 3"), a("count = 3", block("lifecycle", "create_before_destroy = true")), "aws_x.a create_before_destroy: false > true"],
  [life("replace_triggered_by = [aws_x.o.id]"), life("replace_triggered_by = [aws_x.o.arn]"), 'aws_x.a replace_triggered_by[0]: "aws_x.o.id" > "aws_x.o.arn"'],
  [life(rule("postcondition", "self.n > 1")), life(rule("postcondition", "self.n > 2")), 'aws_x.a postcondition[0]: "self.n > 1" > "self.n > 2"'],
  [run('command = "a"'), run('command = "b"'), 'aws_x.a provisioner[0].command: "a" > "b"'],
  [run('command = "a"'), run('command = "a"', "on_failure = continue"), 'aws_x.a provisioner[0].on_failure: none > "continue"'],
  [a(block("connection", 'host = "h"', 'password = "a"')), a(block("connection", 'host = "h"', 'password = "b"')), "aws_x.a connection.password: secret > secret"],
  [alias + a(), alias + a("provider = aws.b"), `aws_x.a provider: "${AWS}" > "${AWS}.b"`],
  [withModule(alias + call("m")), withModule(alias + call("m", "providers = { aws = aws.b }")), `module.m.aws_x.i provider: "${AWS}" > "${AWS}.b"`],
  [a(), a() + block("import", "to = aws_x.a", 'id = "i"'), 'aws_x.a import: none > [{"id":"i"}]'],
  [block("removed", "from = aws_x.a"), block("removed", "from = aws_x.a", block("lifecycle", "destroy = true")), "aws_x.a removed[0].destroy: false > true"],
  [one, variable("v", "default = 1", rule("validation", "var.v > 0")), 'var.v validation: none > ["var.v > 0"]'],
  [variable("v", "type = object({ n = optional(number, 1) })"), variable("v", "type = object({ n = optional(number, 2) })"), 'var.v type[0]: "object({ n = optional(number, 1) })" > "object({ n = optional(number, 2) })"'],
  [one, one + variable("w"), "var.w required: none > true"],
  [one, variable("v"), "var.v required: none > true"],
  [one, one + block('check "c"', rule("assert", "var.v > 0")), 'root module check: none > ["var.v > 0"]'],
  [one, one + block("terraform", 'required_version = ">= 1"'), 'root module terraform: none > ["required_version = \\">= 1\\""]'],
  [...["a", "b"].map((key) => block("terraform", block("encryption", block('key_provider "pbkdf2" "k"', `passphrase = "${key.repeat(16)}"`)))), "root module encryption[0]: secret > secret"],
])("a setting that differs is a change: %#", async (before, after, line) => {
  const result = await between(before, after);
  expect({ ...result, lines: linesOf(result) }).toMatchObject({ lines: [line], changed: true, diagnostics: [] });
});

const guarded = (name: string, other: string) =>
  variable(name, "default = 1", rule("validation", `var.${name} > 0`)) +
  aws(other) +
  aws(
    "a",
    `depends_on = [aws_x.${other}]`,
    block("lifecycle", `replace_triggered_by = [aws_x.${other}.id]`, rule("precondition", `var.${name} > 0`)),
    block('provisioner "local-exec"', `command = "echo \${self.id} \${aws_x.${other}.id} \${var.${name}}"`),
  );

// prettier-ignore
test.each([
  ["a renamed variable and resource", guarded("v", "o"), guarded("w", "p") + moved("aws_x.o", "aws_x.p")],
  ["a renamed module", withModule(call("m") + a("depends_on = [module.m]")), withModule(call("n") + a("depends_on = [module.n]") + moved("module.m", "module.n"))],
  ["a move into a module that has the provider and waits", alias + aws("o") + aws("i", "provider = aws.b", "depends_on = [aws_x.o]"), withModule(alias + aws("o") + call("m", "providers = { aws = aws.b }", "depends_on = [aws_x.o]") + moved("aws_x.i", "module.m.aws_x.i"))],
  ["a renamed variable that has no value", variable("v"), variable("w")],
  ["a default that is written out", a(), life("prevent_destroy = false")],
])("%s changes no setting", async (_, before, after) => {
  const result = await between(before, after);
  expect({ ...result, lines: linesOf(result) }).toMatchObject({ lines: [], changed: false });
});

const unit = (text: string) => ({ "r/terragrunt.hcl": text });
const inTerraform = (header: string, line: string) =>
  unit(block("terraform", block(header, 'commands = ["plan"]', line)));
const declared = (line: string) => ({
  "tfwalk.hcl": `format_version = 1\n${block('deployment "d"', 'root = "r"', line)}`,
});

// prettier-ignore
test.each([
  [unit('iam_role = "a"'), unit('iam_role = "b"'), 'iam_role : "a" > "b"'],
  [inTerraform('after_hook "h"', 'execute = ["a"]'), inTerraform('after_hook "h"', 'execute = ["b"]'), 'after_hook.h execute[0]: "a" > "b"'],
  [inTerraform('extra_arguments "e"', 'env_vars = { A = "a" }'), inTerraform('extra_arguments "e"', 'env_vars = { A = "b" }'), "extra_arguments.e env_vars: secret > secret"],
  [declared('workspace = "a"'), declared('workspace = "b"'), 'deployment workspace: "a" > "b"'],
  [declared('backend_config = { key = "a" }'), declared('backend_config = { key = "b" }'), 'deployment backend_config.key: "a" > "b"'],
])("a deployment's setting that differs is a change: %#", async (before, after, line) => {
  const { folder, edit } = repository({ "r/main.tf": a(), ...before });
  edit(after);
  const { changed, deployments } = await diffRoots(folder, { since: "HEAD", env: {} });
  expect({ changed, lines: deployments.flatMap(linesOf) }).toEqual({ changed: true, lines: [line] });
});

test("the version in a provider block is compared", async () => {
  const pinned = (version: string) => block('provider "aws"', `version = "${version}"`) + a();
  const { providers } = await between(pinned("~> 3.0"), pinned("~> 4.0"));
  expect(linesOf({ settings: providers })).toEqual([`provider["${AWS}"] version: "~> 3.0" > "~> 4.0"`]);
});

test.each([
  'x = "postgres://me:HIDDEN@host/db"',
  'x = "postgres://me:HIDDEN@${aws_x.o.id}/db"',
  'x = "export API_TOKEN=\\"HIDDEN\\""',
  'x = [{ name = "DB_PASSWORD", value = "HIDDEN" }]',
  'x = jsonencode([{ name = "DB_PASSWORD", value = "HIDDEN" }])',
  'x = jsonencode({ id = aws_x.o.id, url = "amqp://me:HIDDEN@host" })',
])("the secret in %s is not shown", async (line) => {
  for (const before of [aws("o"), a(), a(line.replace("HIDDEN", "HIDDEN2"))]) {
    const { changed, resources } = await between(before, a(line));
    const shown = JSON.stringify(resources.map(({ arguments: all }) => all));
    expect({ changed, shown }).toEqual({ changed: true, shown: expect.not.stringContaining("HIDDEN") });
  }
});

describe("an edit that shows only in another environment", () => {
  const sized = (by: string, size: string) => ({
    "r/main.tf": variable("env", 'default = "dev"') + aws("a", `n = ${by} == "prod" ? ${size} : 0`),
  });
  const edited = (by: string, size: string) => {
    const { folder, edit } = repository({
      ...sized(by, "1"),
      "r/prod.tfvars": 'env = "prod"',
      "r/qa.tfvars": 'env = "qa"',
    });
    edit(sized(by, size));
    return folder;
  };
  const single = async (folder: string, options = {}) =>
    diff(await load(`${folder}/r`, { env: {}, ...options }), { since: "HEAD" });

  test("is found with the variable file", async () => {
    const folder = edited("var.env", "2");
    const { deployments } = await diffRoots(folder, { since: "HEAD", env: {} });
    expect(deployments).toMatchObject([{ changed: false }, { changed: true, variableFile: "r/prod.tfvars" }]);
    expect(await single(folder)).toMatchObject({ changed: true, gaps: [{ subject: "prod.tfvars" }] });
    expect(await single(folder, { inputs: [{ file: `${folder}/r/qa.tfvars` }] })).toMatchObject({ changed: false });
    expect(await single(edited("var.env", "2 - 1"))).toMatchObject({ changed: false });
  });

  test.each([
    ["var.env", "unused-variable-file"],
    ["terraform.workspace", "other-workspaces"],
  ])("is not hidden by an edit that does show, where %s decides", async (by, kind) => {
    const folder = edited(by, "2");
    writeFileSync(`${folder}/r/more.tf`, aws("b"));
    expect(await single(folder)).toMatchObject({ resources: [{ address: "aws_x.b" }], gaps: [{ kind }] });
  });

  test("is a gap where no workspace is chosen", async () => {
    const folder = edited("terraform.workspace", "2");
    expect(await single(folder)).toMatchObject({ changed: true, gaps: [{ kind: "other-workspaces" }] });
    expect(await single(folder, { workspace: "default" })).toMatchObject({ changed: false });
  });
});

test("braces with no comma are not read as a glob", async () => {
  const { folder, edit } = repository({
    "main.tf": aws("a", 'x = "{Memory/16}"') + aws("b", 'x = "{d,e}/f.txt"'),
    "d/f.txt": "1",
  });
  edit({ "d/f.txt": "2" });
  const { resources } = await diff(await load(folder, { env: {} }), { since: "HEAD" });
  expect(resources.map(({ address }) => address)).toEqual(["aws_x.b"]);
});

describe("an edit behind a variable that has no value", () => {
  const unset = variable("v");
  const given = (...lines: string[]) => withModule(unset + call("m", "v = var.v"), variable("v", ...lines));

  test.each([
    [given("default = 1", "nullable = false"), given("default = 2", "nullable = false"), "default: 1 > 2"],
    [given("type = list(string)"), given("type = set(string)"), 'type[0]: "list(string)" > "set(string)"'],
  ])("shows in a module's variable: %#", async (before, after, line) => {
    expect(linesOf(await between(before, after))).toEqual([`module.m.var.v ${line}`]);
  });

  test("shows in the instances of a module", async () => {
    const counted = (count: string) => withModule(unset + call("m", `count = ${count}`));
    const { deferred } = await between(counted("var.v ? 1 : 0"), counted("var.v ? 0 : 1"));
    expect(deferred).toMatchObject([{ address: "module.m[*].aws_x.i", arguments: [{ path: "module_count" }] }]);
  });

  test.each(['file("d/${var.v}.txt")', 'templatefile("d/f.txt", var.v)'])("shows in what reads %s", async (read) => {
    const main = `${unset}locals { text = ${read} }\n${aws("a", "x = upper(local.text)")}${aws("o", "x = var.v")}`;
    const { folder, edit } = repository({
      "main.tf": main + block('output "t"', "value = local.text"),
      "d/f.txt": "1",
    });
    edit({ "d/f.txt": "2" });
    const { resources, outputs } = await diff(await load(folder, { env: {} }), { since: "HEAD" });
    expect([...resources, ...outputs]).toMatchObject([
      { address: "aws_x.a", because: ["d/f.txt"] },
      { address: "output.t", because: ["d/f.txt"] },
    ]);
  });
});

test("what reads an ignored argument only may change", async () => {
  const reading = (n: number) =>
    aws("a", `n = ${n}`, `m = ${n}`, block("lifecycle", "ignore_changes = [n]")) +
    block("locals", "n = aws_x.a.n") +
    aws("direct", "x = aws_x.a.m") +
    aws("stored", "x = local.n") +
    block('output "n"', "value = local.n");
  const { resources, outputs } = await between(reading(1), reading(2));
  expect([...resources, ...outputs].map(({ address, change }) => `${address} ${change}`)).toEqual([
    "aws_x.a changed",
    "aws_x.direct changed",
    "aws_x.stored may-change",
    "output.n may-change",
  ]);
});

const locking = (version: string) => ({ ".terraform.lock.hcl": block(`provider "${AWS}"`, `version = "${version}"`) });

test.each([
  [{}, { "override.tf": aws("a", "m = 1", "n = 2") }, ["override.tf:2", "override.tf:3"]],
  [{ "override.tf": aws("a", "n = 2") }, {}, ["override.tf:2"]],
  [locking("1.0.0"), locking("2.0.0"), [".terraform.lock.hcl:2"]],
])("an edit in an override or a lock file is named: %#", async (before, after, places) => {
  const main = { "main.tf": aws("a", "n = 1") };
  const { resources, providers } = await between({ ...main, ...before }, { ...main, ...after });
  const causes = [...resources, ...providers].flatMap((item) => item.causes);
  expect(causes.map(({ file, range }) => `${file}:${range.start.line}`)).toEqual(places);
});

test("a variable file that is given and also uploaded may change what names it", async () => {
  const { folder, edit } = repository({
    "main.tf": one + aws("a", 'source = "./terraform.tfvars"'),
    "terraform.tfvars": "v = 1",
  });
  edit({ "terraform.tfvars": "v = 2" });
  const { resources } = await diff(await load(folder, { env: {} }), { since: "HEAD" });
  expect(resources).toMatchObject([{ address: "aws_x.a", change: "may-change" }]);
});

test("an instance that is given as an object of some of its attributes is still the same instance", async () => {
  const inside =
    variable("v", "type = list(object({ id = string }))") +
    aws("i", "count = length(var.v)", "x = var.v[count.index].id");
  const given = (list: string) => withModule(a() + call("m", `v = [${list}]`), inside);
  const { resources } = await between(given("aws_x.a, aws_x.a"), given("aws_x.a, aws_x.o"));
  expect(resources.map(({ address }) => address)).toEqual(["module.m.aws_x.i[1]"]);
});
