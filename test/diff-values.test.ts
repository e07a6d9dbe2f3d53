import { diff, diffRoots, load } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";
import { repository } from "./support/git";
import { aws, between as anyBetween, block, output, thing, variable, type Files } from "./support/repository";

const call = (source: string, ...lines: string[]) => block('module "m"', `source = "${source}"`, ...lines);

async function between(before: Files, after: Files, options = {}) {
  const result = await anyBetween(before, after, options);
  expect(result.diagnostics).toEqual([]);
  return result;
}

const changeOf = ([item]: readonly { change: string }[]) => item?.change ?? "none";

// Where both values are known, the answer is that of OpenTofu 1.11.5.
test.each([
  ["80", '"80"', "changed"],
  ["{ x = true }", '{ x = "true" }', "changed"],
  ['tolist(["a"])', 'toset(["a"])', "changed"],
  ['["a"]', 'tolist(["a"])', "changed"],
  ['{ a = "x" }', 'tomap({ a = "x" })', "changed"],
  ['{ a = ["x"] }', '{ a = tolist(["x"]) }', "changed"],
  ["{ a = 1, b = null }", "{ a = 1 }", "changed"],
  ["{ a = null }", "{ a = tostring(null) }", "changed"],
  ["[null]", "[tostring(null)]", "changed"],
  ["slice(tolist([1]), 0, 0)", 'slice(tolist(["a"]), 0, 0)', "changed"],
  ['["a", "b"]', '["b", "a"]', "changed"],
  ['"{\\"a\\":1}"', '"{ \\"a\\": 1 }"', "changed"],
  ['"x"', "null", "changed"],
  ['toset(["a", "b"])', 'toset(["b", "a"])', "none"],
  ["1", "1.0", "none"],
  ["null", "tostring(null)", "none"],
  ["null", undefined, "none"],
  [undefined, "null", "none"],
  ["{ id = aws_x.a.id, port = 80 }", '{ id = aws_x.a.id, port = "80" }', "changed"],
  ['{ id = aws_x.a.id, l = ["a"] }', '{ id = aws_x.a.id, l = true ? ["a"] : [] }', "changed"],
  ['{ id = aws_x.a.id, l = tolist(["a"]) }', '{ id = aws_x.a.id, l = true ? ["a"] : [] }', "none"],
  ["try({ id = aws_x.a.id }, null)", "{ id = aws_x.a.id }", "none"],
  ["try([aws_x.a.id, 80], null)", 'try([aws_x.a.id, "80"], null)', "may-change"],
  ["[aws_x.a.id, aws_x.a.arn]", "[aws_x.a.arn, aws_x.a.id]", "may-change"],
  ["aws_x.a.port", "80", "none"],
  ["aws_x.a.port", "81", "changed"],
  ["aws_x.a.port", '"80"', "may-change"],
  ["aws_x.a.port", "tostring(aws_x.a.port)", "may-change"],
  ["aws_x.a.zones", "toset(aws_x.a.zones)", "may-change"],
])("an output that goes from %s to %s: %s", async (before, after, change) => {
  const files = (value?: string) => aws("a", "port = 80", 'zones = ["a"]') + (value ? output("o", value) : "");
  const result = await between(files(before), files(after));
  expect([changeOf(result.outputs), result.changed]).toEqual([change, change !== "none"]);
});

test.each([
  ["80", '"80"', "none"],
  ['["a"]', 'toset(["a"])', "none"],
  ["{ a = 1, b = null }", 'tomap({ a = "1" })', "none"],
  ['["a", "b"]', '["b", "a"]', "may-change"],
  ['"{\\"a\\":1}"', '"{ \\"a\\": 1 }"', "may-change"],
])("what reads an argument that a provider converts, from %s to %s: %s", async (before, after, change) => {
  const files = (value: string) =>
    aws("a", `x = ${value}`) + thing("b", "input = aws_x.a.x") + output("o", "{ x = aws_x.a.x, id = aws_x.a.id }");
  const { outputs, resources } = await between(files(before), files(after));
  const kept = resources.filter(({ type }) => type === "terraform_data");
  expect([changeOf(outputs), changeOf(kept)]).toEqual([change, change]);
});

test.each([
  ["x = 80", 'x = "80"', "may-change", ["x"]],
  ['x = ["a"]', 'x = toset(["a"])', "may-change", ["x"]],
  ["x = null", "", "may-change", ["x"]],
  ["x = { a = 80, b = 1 }", 'x = { a = "80", b = 2 }', "changed", ["x.b", "x.a"]],
  ["x = [80]", "x = [for n in [79] : n + 1]", "none", []],
])("a module that is not installed, from %s to %s: %s", async (before, after, change, paths) => {
  const { modules } = await between(call("acme/net/aws", before), call("acme/net/aws", after));
  expect([changeOf(modules), modules.flatMap((item) => item.arguments.map(({ path }) => path))]).toEqual([
    change,
    paths,
  ]);
});

test("the type of an input may matter to a Terragrunt unit with a remote source", async () => {
  const unit = (port: string) => ({
    "u/terragrunt.hcl": block("terraform", 'source = "git::https://example.com/m.git"') + `inputs = { x = [${port}] }`,
  });
  const { folder, edit } = repository(unit("80"));
  edit(unit('"80"'));
  const { deployments } = await diffRoots(folder, { since: "HEAD", env: {} });
  expect(deployments).toMatchObject([{ settings: [{ address: "inputs.x", change: "may-change" }] }]);
});

const password = (word: string) => variable("db_password", `default = "${word}"`);

/** What a change from one secret to another shows of `x`, in a changed resource and in an added one. */
async function shownOf(files: (word: string, resource: (x: string) => string) => Files, options = {}) {
  const { resources } = await between(
    files("hunter22", (x) => aws("a", `x = ${x}`)),
    files("hunter33", (x) => aws("a", `x = ${x}`) + aws("b", `x = ${x}`)),
    options,
  );
  const sides = resources.flatMap((each) => each.arguments.filter(({ path }) => path.startsWith("x")));
  return sides.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
}

function expectHidden(sides: Awaited<ReturnType<typeof shownOf>>) {
  expect(sides.map(({ sensitive }) => sensitive)).toEqual([true, true, true]);
  expect(JSON.stringify(sides)).not.toMatch(/hunter/i);
}

test.each([
  'base64encode("DB_PASSWORD=${var.db_password}")',
  "upper(var.db_password)",
  "substr(var.db_password, 4, 4)",
  '"${upper(var.db_password)}${aws_x.c.id}"',
  "replace(aws_x.c.id, 1, upper(var.db_password))",
  "nonsensitive(var.db_password)",
])("%s is hidden", async (x) => {
  expectHidden(await shownOf((word, resource) => password(word) + aws("c") + resource(x)));
});

test.each(["", "count = length(aws_x.c.names)"])("a module's variable is hidden too, with %j", async (repetition) => {
  const files = (word: string) => ({
    "main.tf": aws("c") + call("./m", repetition, `token = "${word}"`),
    "m/main.tf": variable("token") + aws("a", "x = upper(var.token)"),
  });
  const result = await between(files("hunter22"), files("hunter33"));
  expect(result.changed).toBe(true);
  expect(JSON.stringify(result)).not.toMatch(/hunter/i);
});

test("the strings in a variable with a telling name are hidden", async () => {
  const files = (word: string, resource: (x: string) => string) =>
    variable("db_password", `default = { prod = "${word}" }`) + resource("var.db_password.prod");
  expectHidden(await shownOf(files));
});

test.each([
  'base64encode("DB_PASSWORD=@")',
  'base64gzip("#!/bin/sh\\nTOKEN=@")',
  'base64encode(jsonencode({ password = "@" }))',
  '"echo ${base64encode("DB_PASSWORD=@")} | base64 -d"',
  'base64encode("ID=${aws_x.c.id}\\nTOKEN=@")',
])("the literal in %s is hidden", async (x) => {
  expectHidden(await shownOf((word, resource) => aws("c") + resource(x.replace("@", word))));
});

test.each([
  'base64encode("NAME=@")',
  'aws_x.c.password == "" ? "@" : ""',
  'merge({ a = "@" }, { b = var.db_password }).a',
  '[for each in [{ a = "@", b = var.db_password }] : each.a]',
  'var.create_secret ? "@" : ""',
  '"@${var.token}"',
])("%s is shown", async (x) => {
  const variables =
    password("unrelated") + variable("create_secret", 'default = "true"') + variable("token", 'default = ""');
  const sides = await shownOf((word, resource) => variables + aws("c") + resource(x.replace("@", word)));
  expect(sides.map(({ sensitive }) => sensitive)).toEqual([false, false, false]);
});

test("showSensitive shows what is computed from a secret", async () => {
  const sides = await shownOf((word, resource) => password(word) + resource("upper(var.db_password)"), {
    showSensitive: true,
  });
  expect(sides.map(({ value }) => value)).toEqual(["HUNTER22", "HUNTER33", "HUNTER33"]);
});

test("a guessed secret causes no error, gap or change", async () => {
  const files = (name: string) =>
    variable(name, 'default = "hunter22"') +
    aws("a", `for_each = { "k\${var.${name}}" = aws_x.c.id }`) +
    aws("c") +
    thing("t", `input = "\${var.${name}}\${aws_x.c.id}"`) +
    output("o", `[upper(var.${name}), issensitive(var.${name})]`);
  expect(await between(files("word"), files("db_password"))).toMatchObject({ changed: false, gaps: [] });
});

test("a file that a guessed secret names is still compared", async () => {
  const main = variable("private_key", 'default = "./key.pem"') + aws("a", "x = var.private_key");
  const folder = temporaryFolder({ "a/main.tf": main, "a/key.pem": "a", "b/main.tf": main, "b/key.pem": "b" });
  const [against, config] = await Promise.all(["a", "b"].map((name) => load(`${folder}/${name}`, { env: {} })));
  expect(changeOf((await diff(config, { against })).resources)).toBe("may-change");
});

test.each([false, true])("a variable that one revision calls sensitive is hidden in both: %s", async (isLater) => {
  const files = (name: string, sensitive: boolean) =>
    variable("k", 'default = "hunter22"', `sensitive = ${String(sensitive)}`) + aws(name, "x = base64encode(var.k)");
  const result = await between(files("a", !isLater), files("b", isLater));
  expect(result.resources).toHaveLength(2);
  expect(JSON.stringify(result)).not.toContain(btoa("hunter22"));
});
