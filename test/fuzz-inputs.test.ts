import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tfwalk } from "@tfwalk/cli/test-support/run-in-process";
import fc from "fast-check";
import { temporaryFolder } from "./support/cli";

const fixture = (path) => readFileSync(join(__dirname, "../fixtures", path), "utf8");
const encrypted = JSON.parse(fixture("encrypted-states.jsonl").split("\n")[0]);
const planned = {
  "main.tf": fixture("tofu-json/main.tf"),
  "m/main.tf": fixture("tofu-json/m/main.tf"),
  "state.json": fixture("tofu-json/state.json"),
  "plan.json": fixture("tofu-json/expected.json"),
};
const password = 'resource "random_password" "a" { length = 8 }\noutput "o" { value = random_password.a.length }';
const terragrunt = {
  "module/main.tf": 'variable "size" { type = number }\noutput "size" { value = var.size }',
  "root.hcl": `locals { tags = { team = "core" } }
remote_state {
  backend = "s3"
  config  = { bucket = "states", key = "\${path_relative_to_include()}/state" }
}
generate "extra" {
  path     = "extra.tf"
  contents = "locals { team = \\"\${local.tags.team}\\" }"
}`,
  "network/terragrunt.hcl": 'terraform { source = "../module" }\ninputs = { size = 1 }',
  "app/terragrunt.hcl": `include "root" {
  path           = find_in_parent_folders("root.hcl")
  merge_strategy = "deep"
  expose         = true
}
terraform {
  source = "..//module"
  extra_arguments "more" {
    commands  = ["plan"]
    arguments = ["-var", "size=3"]
  }
}
dependency "network" {
  config_path  = "../network"
  mock_outputs = { size = 2 }
}
dependencies { paths = ["../network"] }
inputs = { size = dependency.network.outputs.size, tags = include.root.locals.tags }`,
};
const declared = {
  "app/main.tf": 'variable "size" {}',
  "prod.tfvars": "size = 1",
  "tfwalk.hcl": `format_version = 1
ignore = ["*.md"]
locals { environments = ["prod"] }
deployment "app" {
  for_each  = local.environments
  root      = "app"
  var_files = ["\${each.key}.tfvars"]
  variables = { size = 2 }
  workspace = each.key
}`,
};

// In each command, "@" stands for the folder.
const inputs = [
  ["a state", planned, "state.json", "plan @ --no-plugins --state @/state.json"],
  ["a plan", planned, "plan.json", "plan @ --plan @/plan.json"],
  [
    "a schema file",
    { "main.tf": password, "tfwalk.schema.json": fixture("schemas/version-1.json") },
    "tfwalk.schema.json",
    "plan @",
  ],
  [
    "OpenTofu's schemas",
    { "main.tf": password, "s.json": fixture("schemas/tofu.json") },
    "s.json",
    "validate @ --schema @/s.json",
  ],
  [
    "an encrypted state",
    { ...encrypted.files, "s.json": JSON.stringify(encrypted.state) },
    "s.json",
    "plan @ --state @/s.json",
  ],
  ["tfwalk.hcl", declared, "tfwalk.hcl", "roots @"],
  ["a Terragrunt unit", terragrunt, "app/terragrunt.hcl", "plan @/app"],
  ["a file that Terragrunt includes", terragrunt, "root.hcl", "plan @/app"],
];

const JUNK = [
  "null",
  "true",
  "-1",
  "1e999",
  '""',
  '"é\\u0000"',
  '"__proto__"',
  "[]",
  "[null]",
  "[[1]]",
  "{}",
  '{"a": null}',
];
/** A string, number or word, or a pair of brackets with no other inside. */
const PART = /"(?:[^"\\\n]|\\.)*"|[\w.]+|\[[^[\]{}]*\]|\{[^[\]{}]*\}/g;

function damaged(text, [place, junk, cutsText]) {
  if (cutsText) return text.slice(0, place % text.length) + text.slice((place % text.length) + junk.length);
  const parts = [...text.matchAll(PART)].filter(({ index, 0: part }) => !/^\s*:/.test(text.slice(index + part.length)));
  const { index, 0: part } = parts[place % parts.length];
  return text.slice(0, index) + junk + text.slice(index + part.length);
}

test.each(inputs)(
  "%s that is damaged gives a whole document, and no internal error",
  async (_, files, name, command) => {
    const folder = temporaryFolder(files);
    const run = async (text) => {
      writeFileSync(join(folder, name), text);
      const { status, stdout, stderr } = await tfwalk(
        [...command.split(" ").map((word) => word.replace("@", folder)), "--json"],
        { env: { TFWALK_DEBUG: "1" } },
      );
      expect({ stderr, text }).toEqual({ stderr: "", text });
      expect(JSON.parse(stdout).diagnostics.some(({ severity }) => severity === "error")).toBe(status === 1);
      return status;
    };
    expect(await run(files[name])).toBe(0);

    const edits = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...JUNK), fc.constantFrom(false, false, false, true));
    const statuses = new Set();
    const property = fc.asyncProperty(edits, async (edit) => void statuses.add(await run(damaged(files[name], edit))));
    await fc.assert(property, { seed: 20261229, numRuns: 40, endOnFailure: true });
    expect(statuses).toContain(1);
  },
);
