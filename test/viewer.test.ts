import { join } from "node:path";
import { unpackTable } from "../packages/cli/src/viewer/table";
import { runCli, temporaryFolder } from "./support/cli";

function html(files, ...options) {
  const inShop = Object.entries(files).map(([path, text]) => [`shop/${path}`, text]);
  return runCli(["graph", "--format", "html", ...options], {
    cwd: join(temporaryFolder(Object.fromEntries(inShop)), "shop"),
  });
}

function dataOf(page) {
  return JSON.parse(/<script type="application\/json" id="data">(.*)<\/script>/.exec(page)[1]);
}

/** The source lines that a page quotes. */
function quotedLines(page) {
  return unpackTable(dataOf(page).reasons).flatMap(({ text }) => text || []);
}

const name = 'locals {\n  name = "app"\n}\n';
const secretChild = { "child/main.tf": 'variable "password" {\n  sensitive = true\n}\n' };
const call = (value) => `${name}module "child" {\n  source = "./child"\n  password = ${value}\n}\n`;

test("the same folder gives the same bytes, wherever it is", () => {
  const files = { "main.tf": call("local.name"), ...secretChild };
  const first = html(files);
  expect(first).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(/^<!doctype html>/) });
  expect(html(files).stdout).toBe(first.stdout);
});

test("CRLF, a BOM and tabs leave the quoted lines clean", () => {
  const text = '\ufeffoutput "a" { value = local.name }\r\nlocals {\r\n\tname = "app"\r\n\tb = local.name\r\n}';
  expect(quotedLines(html({ "main.tf": text }).stdout).sort()).toEqual([
    "b = local.name",
    'output "a" { value = local.name }',
  ]);
});

test("a very long line is cut around the reference", () => {
  const padding = "x".repeat(5000);
  const [line] = quotedLines(
    html({ "main.tf": `${name}output "a" { value = "${padding}\${local.name}${padding}" }` }).stdout,
  );
  expect(line).toMatch(/^…x{1,100}\$\{local\.name\}x{1,200}…$/);
});

test("a broken configuration gives no page", () => {
  expect(html({ "main.tf": "locals {" })).toMatchObject({ status: 1, stdout: "" });
});

test.each([
  [
    "a sensitive default",
    { "main.tf": 'variable "key" {\n  default = "hunter2"\n  sensitive = true\n}\nlocals {\n  a = var.key\n}' },
    "a = var.key",
  ],
  [
    "a default on one line that an override makes sensitive",
    {
      "main.tf": 'variable "key" { default = "hunter2" }\nlocals {\n  a = var.key\n}',
      "override.tf": 'variable "key" { sensitive = true }',
    },
    "a = var.key",
  ],
  [
    "a default in one line of JSON",
    {
      "main.tf.json": JSON.stringify({
        variable: {
          key: {
            default: "hunter2",
            sensitive: true,
            validation: { condition: '${var.key != ""}', error_message: "No." },
          },
        },
        locals: { a: "${var.key}" },
      }),
    },
    "… var.key …",
  ],
  [
    "a default that a validation repeats",
    {
      "main.tf": `${name}variable "key" {\n  ephemeral = true\n  validation {\n    condition = var.key != "hunter2\${local.name}"\n    error_message = "No."\n  }\n}`,
    },
    'condition = var.key != "•••${local.name}"',
  ],
  [
    "an argument for a sensitive variable",
    { "main.tf": call('"hunter2${local.name}"'), ...secretChild },
    'password = "•••${local.name}"',
  ],
  [
    "such an argument in a heredoc",
    { "main.tf": call("<<-END\n    a\n    hunter2 ${local.name} hunter2\n  END"), ...secretChild },
    "•••${local.name}•••",
  ],
  [
    "such an argument in a call in JSON",
    {
      "main.tf": 'terraform {\n  required_providers {\n    t = { source = "terraform.io/builtin/terraform" }\n  }\n}',
      "main.tf.json": JSON.stringify({
        module: { child: { source: "./child", password: '${provider::t::encode_expr("hunter2")}' } },
      }),
      ...secretChild,
    },
    expect.stringContaining("•••"),
  ],
  [
    "a sensitive output",
    { "main.tf": `${name}output "a" {\n  value = [local.name, "hunter2"]\n  sensitive = true\n}` },
    "value = [local.name, •••]",
  ],
  [
    "an argument of sensitive()",
    { "main.tf": `${name}resource "terraform_data" "a" {\n  input = [local.name, "open", sensitive("hunter2")]\n}` },
    'input = [local.name, "open", sensitive(•••)]',
  ],
  [
    "a value from a variables file",
    {
      "main.tf": 'variable "key" {}\nlocals {\n  a = var.key\n}',
      "terraform.tfvars": 'key = "hunter2"\nother = "hunter2"',
    },
    "a = var.key",
  ],
  [
    "credentials in the source of a module",
    { "main.tf": 'module "far" { source = "git::https://me:hunter2@example.com/far.git" }' },
    'module "far" { source = ••• }',
  ],
])("the page does not hold %s", (_, files, line) => {
  const { status, stdout } = html(files);
  expect(status).toBe(0);
  expect(quotedLines(stdout)).toContainEqual(line);
  expect(stdout).not.toContain("hunter2");
});

test("a view that points at a sensitive variable's header does not hold its default", () => {
  const files = {
    "main.tf": 'variable "key" { default = "hunter2" }\nresource "terraform_data" "a" { input = var.key }',
    "override.tf": 'variable "key" { sensitive = true }',
  };
  const { stdout } = html(files, "--resources", "--focus", "var.key");
  expect(quotedLines(stdout)).toContain('resource "terraform_data" "a" { input = var.key }');
  expect(stdout).not.toContain("hunter2");
});

test("the title is the name of the folder, as text", () => {
  const folder = temporaryFolder({ "<b>&/main.tf": name });
  expect(runCli(["graph", "--format", "html", join(folder, "<b>&")]).stdout).toContain(
    "<title>&lt;b>&amp; · tfwalk</title>",
  );
});

test("a page takes little more room than the lines that it quotes", () => {
  const line = (at) => `n${at} = [local.n${at >> 1}, local.n${Math.floor(at / 3)}, local.n${at - 1}]`;
  const source = `locals {\nn0 = 0\n${Array.from({ length: 3000 }, (_, at) => line(at + 1)).join("\n")}\n}`;
  expect(JSON.stringify(dataOf(html({ "main.tf": source }).stdout)).length).toBeLessThan(3.5 * source.length);
});

describe("the page of an apply", () => {
  const stored = (name, input, more = {}) => ({
    mode: "managed",
    type: "terraform_data",
    name,
    provider: 'provider["terraform.io/builtin/terraform"]',
    instances: [
      {
        schema_version: 0,
        attributes: {
          id: name,
          input: { value: input, type: "string" },
          output: { value: input, type: "string" },
          triggers_replace: null,
        },
        ...more,
      },
    ],
  });
  const secret = { sensitive_attributes: [[{ type: "get_attr", value: "input" }]] };
  const files = {
    "main.tf": `variable "key" { sensitive = true }
variable "size" {}
resource "terraform_data" "open" { input = var.size }
resource "terraform_data" "closed" { input = var.key }
resource "terraform_data" "fresh" { input = "\${var.key}!" }`,
    "terraform.tfvars": 'key = "hunter2-new"\nsize = "large   = </script>"',
    "state.json": JSON.stringify({
      version: 4,
      resources: [
        stored("open", "petite"),
        stored("closed", "hunter2-old", secret),
        stored("gone", "hunter2-gone", secret),
      ],
    }),
  };
  const apply = (...options) => html(files, "--type", "apply", "--state", "state.json", ...options).stdout;
  const steps = (page) => unpackTable(dataOf(page).vertices).filter(({ action }) => action !== "");

  test("has each action, and no value unless it is asked for", () => {
    const page = apply();
    expect(
      steps(page)
        .map(({ label, action, values }) => `${action} ${label}${values}`)
        .sort(),
    ).toEqual([
      "create terraform_data.fresh",
      "destroy terraform_data.gone (destroy)",
      "update terraform_data.closed",
      "update terraform_data.open",
    ]);
    expect(page).not.toMatch(/petite|large {3}=|hunter2/);
  });

  test.each([[[]], [["--show-sensitive"]]])("has values with --show-values %s, but no secret", (options) => {
    const page = apply("--show-values", ...options);
    const values = Object.fromEntries(steps(page).map(({ label, values }) => [label, values]));
    expect(values["terraform_data.open"]).toContain('~ input = "petite" -> "large   = </script>"');
    expect(values["terraform_data.closed"]).toContain("~ input = (sensitive value)");
    expect(page.match(/<\/script>/g)).toHaveLength(2);
    expect(page).not.toContain("hunter2");
  });
});

describe("the page of a diff", () => {
  const revision = (word) => ({
    "main.tf": `variable "size" { default = "size-${word}" }
variable "key" {
  default   = "hunter2-${word}"
  sensitive = true
}
resource "cloud_disk" "a" {
  size = var.size
  key  = "\${var.key}!"
}`,
  });
  const diff = (later, ...options) =>
    runCli([
      "diff",
      temporaryFolder(later),
      "--against",
      temporaryFolder(revision("old")),
      "--format=html",
      ...options,
    ]);

  test("names the arguments that differ, and holds their values only when asked", () => {
    const { stdout } = diff(revision("new"));
    expect(stdout).toContain("differs in: key, size");
    expect(stdout).not.toMatch(/size-old|size-new|hunter2/);
  });

  test("never holds a secret", () => {
    const { stdout } = diff(revision("new"), "--show-values", "--show-sensitive");
    expect(stdout).toContain('size: \\"size-old\\" -> \\"size-new\\"');
    expect(stdout).not.toContain("hunter2");
  });

  test("is not written for a revision that does not plan, or for many roots", () => {
    expect(diff({ "main.tf": 'output "a" { value = local.none }' })).toMatchObject({ status: 1, stdout: "" });
    expect(diff(revision("new"), "--recursive").stderr).toContain("draws one root module");
  });
});
