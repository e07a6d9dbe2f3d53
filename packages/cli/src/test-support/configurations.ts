import { temporaryFolder } from "../../../../test/support/cli";
import { tfwalk } from "./run-in-process";

export const luaSeed = {
  "main.tf": `terraform {
  required_providers {
    tester = { source = "terraform.local/local/testfunctions" }
  }
}
provider "tester" {
  lua = file("./main.lua")
}
output "test" {
  value = provider::tester::main_a(1)
}
`,
  "main.lua": 'function main_a(_) return { cat = "meow", cow = "moo", dog = "woof" } end',
};

export const cycle = "locals {\n  a = local.b\n  b = local.a\n}\n";

export const output = (name: string, value: string, more = "") =>
  `output "${name}" {\n  value = ${value}\n  ${more}\n}\n`;

export const state = (outputs: object, resources: object[] = []) =>
  JSON.stringify({ version: 4, terraform_version: "1.11.5", serial: 1, lineage: "test", outputs, resources });

/** Runs a command on a configuration, which is the text of main.tf or a set of files. */
export function runOn(configuration: string | Record<string, string>, ...[args, settings]: Parameters<typeof tfwalk>) {
  const files = typeof configuration === "string" ? { "main.tf": configuration } : configuration;
  const folder = temporaryFolder(files);
  return tfwalk([...args.map((argument) => argument.replace("$DIR", folder)), folder], settings);
}
