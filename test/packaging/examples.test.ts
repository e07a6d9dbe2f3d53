import { cpSync } from "node:fs";
import { join } from "node:path";
import { checkout, installPacked, project, shell, SLOW, succeed, writeFiles } from "../support/pack";

beforeAll(installPacked, SLOW);

function withExamples(files: Record<string, string>): string {
  const folder = project(files);
  cpSync(join(checkout, "examples"), folder, { recursive: true });
  return folder;
}

describe("unused.mjs", () => {
  test("names what nothing refers to, module by module", async () => {
    const folder = withExamples({
      "main.tf": `variable "name" {}
        variable "checked" {
          validation {
            condition     = var.checked != ""
            error_message = "It is empty."
          }
        }
        variable "region" {}
        provider "aws" { region = var["region"] }
        locals {
          label = var.name
          spare = 1
        }
        module "app" {
          source = "./app"
          name   = local.label
        }`,
      "app/main.tf": `variable "name" {}`,
      "terraform.tfvars": `checked = "yes"`,
    });
    expect(await shell("node unused.mjs", folder)).toEqual({
      status: 1,
      output:
        "main.tf:2: var.checked is never used\n" +
        "main.tf:12: local.spare is never used\n" +
        "app/main.tf:1: var.name is never used\n",
    });
  });

  test("passes where another file has the use", async () => {
    const folder = withExamples({
      "main.tf": `variable "name" {}`,
      "outputs.tf.json": '{ "output": { "name": { "value": "${var.name}" } } }',
    });
    expect(await shell("node unused.mjs", folder)).toEqual({ status: 0, output: "" });
  });

  test("gives no verdict on a broken file", async () => {
    const result = await shell("node unused.mjs", withExamples({ "main.tf": `variable "name" {` }));
    expect(result).toEqual({ status: 2, output: expect.stringContaining("Unclosed configuration block") });
  });
});

describe("policy-edge.mjs", () => {
  const run = (address: string) => {
    const main = `
      resource "aws_instance" "web" { subnet_id = aws_subnet.main.id }
      resource "aws_subnet" "main" {}
      resource "aws_cloudtrail" "audit" {}`;
    return shell('node policy-edge.mjs "$1"', withExamples({ "main.tf": main }), address);
  };

  test("puts one resource before the others", async () => {
    expect(await run("aws_cloudtrail.audit")).toEqual({
      status: 0,
      output: "wave 2: aws_cloudtrail.audit\nwave 3: aws_subnet.main\nwave 4: aws_instance.web\n",
    });
  });

  test.each([
    ["needs another", "aws_instance.web", /^error: Cycle/],
    ["is missing", "aws_cloudtrail.other", /^error: Policy not met\nThe configuration has no aws_cloudtrail.other/],
  ])("fails where that resource %s", async (_, address, message) => {
    expect(await run(address)).toEqual({ status: 1, output: expect.stringMatching(message) });
  });
});

describe("pr-comment.mjs", () => {
  async function commentOn(changes: Record<string, string>, since = "HEAD") {
    const folder = withExamples({
      "infra/size|<b>.tf": `locals { size = "small" }`,
      "infra/main.tf": `
        resource "aws_instance" "web" { instance_type = local.size }
        resource "aws_s3_bucket" "logs" {}
        output "id" { value = aws_instance.web.id }`,
    });
    await succeed("git init -q; git add .; git commit -q -m Start", folder);
    writeFiles(folder, changes);
    return shell('node pr-comment.mjs "$1" infra', folder, since);
  }

  test("lists what a change reaches, and keeps names as text", async () => {
    const { output } = await commentOn({ "infra/size|<b>.tf": `locals { size = "large" }` });
    const file = "<code>size&#124;&#60;b&#62;.tf</code>";
    expect(output.trimEnd().split("\n").slice(4)).toEqual([
      `| <code>aws_instance.web</code> | through <code>local.size</code> | ${file} |`,
      `| <code>output.id</code> | through <code>aws_instance.web</code> | ${file} |`,
    ]);
  });

  test("says so where nothing changed", async () => {
    expect(await commentOn({})).toEqual({ status: 0, output: "### What this change affects\n\nNothing.\n" });
  });

  test("writes no comment for a ref that does not exist", async () => {
    expect(await commentOn({}, "nowhere")).toEqual({ status: 1, output: expect.not.stringContaining("###") });
  });
});
