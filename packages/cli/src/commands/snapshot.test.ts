import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../../../test/support/cli";
import { cycle, output } from "../test-support/configurations";
import { tfwalk } from "../test-support/run-in-process";

const fixture = join(__dirname, "../../../../fixtures/snapshot-v1");
const read = (folder: string, name = "tfwalk.snapshot") => readFileSync(join(folder, name), "utf8");
const [main, saved] = [read(fixture, "main.tf"), read(fixture)];
const snapshot = (folder: string, ...flags: string[]) => tfwalk(["snapshot", folder, ...flags]);
const failure = (text: string) => ({ status: 1, stdout: "", stderr: expect.stringContaining(text) });

test("a file of format 1 still matches", async () => {
  expect(await snapshot(fixture)).toEqual({ status: 0, stdout: "tfwalk.snapshot matches: 3 edges.\n", stderr: "" });
});

test("only --update writes, and it leaves no other file", async () => {
  const folder = temporaryFolder({ "renamed.tf": main });
  expect(await snapshot(folder)).toEqual(failure("No snapshot"));
  expect(readdirSync(folder)).toEqual(["renamed.tf"]);
  expect(await snapshot(folder, "--update")).toMatchObject({ status: 0 });
  expect(readdirSync(folder)).toEqual(["renamed.tf", "tfwalk.snapshot"]);
  expect(read(folder)).toBe(saved);
});

test("a changed edge is exit 1 with a diff", async () => {
  const folder = temporaryFolder({
    "main.tf": main.replace(/provider::tester.*/, "var.größe"),
    "tfwalk.snapshot": saved,
  });
  expect(await snapshot(folder)).toEqual({
    ...failure("--update"),
    stdout:
      '- output.test -> provider["terraform.local/local/testfunctions"] (provider::tester::main_a)\n' +
      "+ output.test -> var.größe (reference)\n",
  });
  await snapshot(folder, "--update");
  expect(await snapshot(folder)).toMatchObject({ status: 0 });
});

test.each([
  ["CRLF and a byte order mark", `\ufeff${saved.replaceAll("\n", "\r\n")}`],
  ["no final newline", saved.trimEnd()],
  ["other spacing", saved.replaceAll(" -> ", "->").replaceAll(" (", "\t (").replace(", ref", ",ref")],
])("reads a file with %s", async (_, text) => {
  expect(await snapshot(temporaryFolder({ "main.tf": main, "tfwalk.snapshot": text }))).toMatchObject({ status: 0 });
});

test.each([
  ["a merge conflict", `${saved}<<<<<<< HEAD\n`, "Line 7 of"],
  ["nothing", "", "Line 1 of"],
  ["UTF-16", Buffer.from(`\ufeff${saved}`, "utf16le"), "not UTF-8"],
])("a file that holds %s is an error, which --update mends", async (_, content, message) => {
  const folder = temporaryFolder({ "main.tf": main, "tfwalk.snapshot": content });
  expect(await snapshot(folder)).toEqual(failure(message));
  await snapshot(folder, "--update");
  expect(read(folder)).toBe(saved);
});

test.each([
  ["the format is newer", main, "tfwalk snapshot, format 2\nanything\n", "Upgrade tfwalk"],
  ["the configuration does not parse", "locals {", saved, "Error"],
  ["there is a cycle", cycle, saved, "Cycle"],
])("the file is kept where %s", async (_, text, content, message) => {
  const folder = temporaryFolder({ "main.tf": text, "tfwalk.snapshot": content });
  expect(await snapshot(folder, "--update")).toEqual(failure(message));
  expect(read(folder)).toBe(content);
});

test("a link is neither read nor written through", async () => {
  const folder = temporaryFolder({ "main.tf": main, other: "kept" });
  symlinkSync("other", join(folder, "tfwalk.snapshot"));
  expect(await snapshot(folder, "--update")).toEqual(failure("not a regular file"));
  expect(read(folder, "other")).toBe("kept");
});

test("a configuration with no vertex has an empty snapshot", async () => {
  const result = await snapshot(temporaryFolder({ "main.tf": "terraform {}" }), "--update");
  expect(result).toMatchObject({ status: 0, stdout: "Wrote tfwalk.snapshot: 0 edges.\n" });
});

describe("a remote module", () => {
  const fresh = { "main.tf": `module "m" { source = "acme/net/aws" }\n${output("id", "module.m.id")}` };
  const record = { Key: "m", Source: "registry.opentofu.org/acme/net/aws", Version: "1.0.0", Dir: ".terraform/m" };
  const installed = {
    ...fresh,
    ".terraform/modules/modules.json": JSON.stringify({ Modules: [record] }),
    ".terraform/m/main.tf": `locals { inner = 1 }\n${output("id", "local.inner")}`,
  };

  test("is refused until it is installed", async () => {
    const folder = temporaryFolder(installed);
    await snapshot(folder, "--update");
    expect(read(folder)).toContain("module.m.local.inner");
    rmSync(join(folder, ".terraform"), { recursive: true });
    expect(await snapshot(folder)).toEqual(failure("--allow-opaque"));
    expect(await snapshot(folder, "--update")).toEqual(failure("--allow-opaque"));
  });

  test("with --allow-opaque, a fresh clone and an initialised one agree, and the file remembers it", async () => {
    const [first, second] = [temporaryFolder(fresh), temporaryFolder(installed)];
    expect(await snapshot(first, "--update", "--allow-opaque")).toMatchObject({ status: 0, stderr: "" });
    expect(read(first)).toContain("output.id -> module.m.output.id");
    writeFileSync(join(second, "tfwalk.snapshot"), read(first));
    expect(await snapshot(second)).toMatchObject({ status: 0, stderr: "" });
  });
});
