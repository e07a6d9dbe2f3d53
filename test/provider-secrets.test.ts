import { listFunctions, load } from "@tfwalk/library/index";
import { requiring } from "./support/plugins";

const SECRET = "hunter2";
const VARIABLE = `variable "secret" {\n sensitive = true\n default = "${SECRET}"\n}\n`;
const func = (source: string) =>
  `${requiring("p", "valentindeaconu/func")}provider "p" {\n library { source = "${source}" }\n}\n`;
const lua = (script: string) => `${requiring("p", "opentofu/lua")}provider "p" { lua = "${script}" }\n`;

async function report(text: string, showSensitive = false) {
  const config = await load({ files: { "main.tf": VARIABLE + text }, env: {} });
  return JSON.stringify(await listFunctions(config, { showSensitive }));
}

test.each([
  ["a warning about a file", func("./${var.secret}.js")],
  ["a warning about an address", func("https://example.com/${var.secret}/lib.js")],
  ["the cause of a missing function", func("./${var.secret}.js") + "locals { a = provider::p::f() }"],
  ["a description", lua("-- Signs with ${var.secret}.\\nfunction f() end")],
])("a secret in a provider block shows in %s only where it is asked for", async (_, text) => {
  expect(await report(text)).not.toContain(SECRET);
  expect(await report(text, true)).toContain(SECRET);
});

test("a warning with a fixed text is shown beside a secret", async () => {
  expect(await report(lua("function exec() return '${var.secret}' end"))).toContain("Rename the script's");
});
