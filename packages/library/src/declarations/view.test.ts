import { load } from "../api/load";

const files = {
  "main.tf": `
terraform {
  required_providers {
    cloud = { source = "acme/cloud" }
  }
  backend "s3" { key = var.key }
}
variable "key" {
  type        = list(string)
  description = "Where"
}
provider "cloud" { alias = "west" }
resource "cloud_net" "a" {
  provider = cloud.west
  count    = length(local.zones)
  secret   = sensitive("hunter2")
  lifecycle { ignore_changes = [tags.name] }
}
locals { zones = [for zone in module.one.zones : zone.name] }
module "one" {
  source = "./zones"
  size   = 1
}
module "two" { source = "./zones" }
module "far" { source = "git::https://robot:hunter2@example.com/m.git?ref=v1&sshkey=hunter2" }
moved {
  from = cloud_net.old
  to   = cloud_net.a
}
`,
  "override.tf": 'variable "key" { default = [] }\nmodule "one" { size = var.key }',
  "zones/main.tf.json":
    '{ "variable": { "size": { "default": 1 } }, "output": { "zones": { "value": "${var.size}" } } }',
};
const referring = (...addresses) => addresses.map((address) => ({ address }));

test("lists what each module declares, in order and with overrides applied", async () => {
  const { modules, diagnostics } = await load({ files, env: {} });
  expect(diagnostics.map(({ code }) => code)).toEqual(["module-not-installed"]);
  expect(modules.map(({ address, directory }) => [address, directory])).toEqual([
    ["", "."],
    ["module.one", "zones"],
    ["module.two", "zones"],
    ["module.far", undefined],
  ]);
  expect(modules[0].declarations).toMatchObject([
    { kind: "terraform", references: referring("var.key") },
    { address: "var.key", type: "list(string)", description: "Where", required: false },
    { address: "provider.cloud.west", source: "registry.opentofu.org/acme/cloud" },
    { address: "cloud_net.a", provider: "cloud.west", repetition: "count", references: referring("local.zones") },
    { address: "local.zones", references: referring("module.one.zones") },
    { address: "module.one", source: "./zones", arguments: ["size"], references: referring("var.key") },
    { address: "module.two", arguments: [] },
    { source: "git::https://•••@example.com/m.git?ref=v1&sshkey=•••" },
    { kind: "moved", references: [] },
  ]);
  expect(modules[1].declarations).toBe(modules[2].declarations);
  expect(modules[1].declarations[1]).toMatchObject({ address: "output.zones", references: referring("var.size") });
});

test("gives the syntax, which cannot be changed", async () => {
  const [{ declarations }] = (await load({ files, env: {} })).modules;
  const { syntax } = declarations.find(({ address }) => address === "module.one");
  expect(syntax.map(({ range }) => range.filename)).toEqual(["main.tf", "override.tf"]);
  expect(() => syntax[0].body.attributes.pop()).toThrow();
  expect(() => declarations.pop()).toThrow();
});

test("a copy has the places, and none of the text", async () => {
  const copy = structuredClone((await load({ files, env: {} })).modules);
  expect(copy[0].declarations[1].range).toMatchObject({ filename: "main.tf", start: { line: 8, column: 1 } });
  expect(JSON.stringify(copy)).not.toContain("hunter2");
});
