import { runCli, temporaryFolder } from "./support/cli";

function html(files, ...options) {
  return runCli(["graph", "--format", "html", ...options, temporaryFolder(files)]);
}

/** The source lines that a page quotes. */
function quotedLines(page) {
  const { reasons } = JSON.parse(/<script type="application\/json" id="data">(.*)<\/script>/.exec(page)[1]);
  return reasons.flatMap(({ excerpt }) => excerpt?.join("") ?? []);
}

const name = 'locals {\n  name = "app"\n}\n';
const secretChild = { "child/main.tf": 'variable "password" {\n  sensitive = true\n}\n' };
const call = (value) => `${name}module "child" {\n  source = "./child"\n  password = ${value}\n}\n`;

test("the same files give the same bytes, wherever they are", () => {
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
