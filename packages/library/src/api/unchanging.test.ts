import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildGraph, load, plan } from "../index";
import { folderOf } from "../test-support/folders";
import { block, call, edgeLines, output, REQUIRES_BUILT_IN } from "../test-support/graphs";

const valueOf = async (config) => (await plan(config)).outputs.o.value;

describe("masks", () => {
  const variable = (sensitive) => block('variable "key"', `sensitive = ${sensitive}`);
  const loadWith = (sensitive) =>
    load({ files: { "main.tf": call("m", "./m", 'key = "hunter2"'), "m/main.tf": variable(sensitive) }, env: {} });
  const lineIn = ({ modules }) => modules[0].declarations[0].syntax[0].body.attributes[1].range.lineText;

  test.each([['variable "key" {\n  sensi'], [variable(false)], [null]])("stay after the edit %j", async (text) => {
    const original = await loadWith(true);
    await original.withFiles({ "m/main.tf": text });
    expect(lineIn(original)).toBe("  key = •••••••••");
  });

  test("that an edit adds are the new configuration's alone", async () => {
    const original = await loadWith(false);
    const edited = await original.withFiles({ "m/main.tf": variable(true) });
    expect([lineIn(original), lineIn(edited)]).toEqual(['  key = "hunter2"', "  key = •••••••••"]);
  });

  test.each([
    ["an import", block("import", "to = a_b.c", 'id = sensitive("hunter2")')],
    ["a local that is overridden", 'locals {\n  a = sensitive("hunter2")\n}', "locals { a = 1 }"],
    ["an output that is overridden", block('output "o"', "sensitive = true", 'value = "hunter2"'), output("o", 1)],
    ["a default", block('variable "v"', "sensitive = true", 'default = "hunter2"')],
    ["a passphrase", block("terraform", block("encryption", 'key_provider "pbkdf2" "a" { passphrase = "hunter2" }'))],
  ])("cover %s", async (_, text, override = "") => {
    const { modules } = await load({ files: { "main.tf": text, "override.tf": override }, env: {} });
    const { source } = modules[0].declarations[0].range;
    const line = text.split("\n").findIndex((each) => each.includes("hunter2")) + 1;
    expect(source.lineText(line)).toContain("•••••••••");
  });
});

test("a template that changes after loading changes neither the graph nor the plan", async () => {
  const folder = folderOf({
    "main.tf": REQUIRES_BUILT_IN + output("o", 'templatefile("a.tpl", {})'),
    "a.tpl": "${provider::terraform::encode_expr(1)}",
  });
  const config = await load(folder, { env: {} });
  writeFileSync(join(folder, "a.tpl"), "changed");
  expect(edgeLines(buildGraph(config).graph).join("\n")).toMatch(/^output.o \(expand\) -> provider/m);
  expect(await valueOf(config)).toBe("1");
});

test("a file that a function has read keeps its content", async () => {
  const folder = folderOf({ "main.tf": output("o", '[file("a"), filemd5("a"), fileexists("b")]'), a: "old" });
  const config = await load(folder, { env: {} });
  const first = await valueOf(config);
  for (const name of ["a", "b"]) writeFileSync(join(folder, name), "new");
  expect(await valueOf(config)).toEqual(first);
  expect(await valueOf(await load(folder, { env: {} }))).toMatchObject(["new", expect.any(String), true]);
});

test("withFiles sees no file that was added to the disk or deleted from it since", async () => {
  const folder = folderOf({ "main.tf": output("o", "local.a"), "old.tf": "locals { a = 1 }" });
  const config = await load(folder, { env: {} });
  rmSync(join(folder, "old.tf"));
  writeFileSync(join(folder, "new.tf"), "locals { a = 2 }");
  expect(await valueOf(await config.withFiles({ "main.tf": output("o", "-local.a") }))).toBe(-1);
});

test("what the caller does with its options afterwards makes no difference", async () => {
  const main = Buffer.from(`variable "a" {}\nvariable "b" {}\n${output("o", "[var.a, var.b]")}`);
  const options = { files: { "main.tf": main }, env: { TF_VAR_a: "old" }, variables: { b: ["old"] } };
  const config = await load(options);
  options.env.TF_VAR_a = options.variables.b[0] = "new";
  main.fill(0);
  for (const each of [config, await config.withFiles({})]) expect(await valueOf(each)).toEqual(["old", ["old"]]);
});
