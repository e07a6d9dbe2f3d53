import { temporaryFolder } from "../../../../test/support/cli";
import { output, runOn } from "../test-support/configurations";
import { documentOf } from "../test-support/unknowns";

const files = {
  "main.tf": `variable "env" {}\ndata "acme_zone" "z" {}\nlocals {\n  name = "app-\${var.env}"\n}\n${output("url", '"${local.name}.${data.acme_zone.z.domain}/${local.name}"')}${output("key", '"k"', "sensitive = true")}`,
  "terraform.tfvars": '\nenv = "prod"',
};

test("prints a tree with the place of each value, and then the sources of unknowns", async () => {
  expect(await runOn(files, ["explain", "-e", "output.url", "--no-plugins"])).toEqual({
    status: 0,
    stderr: "",
    stdout: `output.url = (not known offline)  # main.tf:7
├─ local.name = "app-prod"  # main.tf:4
│  └─ var.env = "prod"  # terraform.tfvars:2
└─ data.acme_zone.z.domain = (not known offline)  # main.tf:2

Unknown because:
  data.acme_zone.z.domain comes from a data source that tfwalk does not read
`,
  });
});

test("--json fits its schema, after an error too", async () => {
  const document = await documentOf(
    "explain",
    temporaryFolder(files),
    "--no-plugins",
    "-e",
    "output.url",
    "-e",
    "local.nope",
  );
  expect(document.explanations.map(({ sources }) => sources.map(({ inputs }) => inputs))).toEqual([
    [[1], [2, 3], [4], [], []],
    [],
  ]);
  expect(document.diagnostics).toMatchObject([{ code: "reference-to-undeclared-local-value" }]);
});

test("needs an expression", async () => {
  expect(await runOn(files, ["explain"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("-e output.url"),
  });
});

test.each([
  ["output.key", [], 0, "(sensitive value)"],
  ["upper(output.key)", ["--show-sensitive"], 0, '"K"'],
  ["output.keys", [], 1, "Did you mean"],
  ["[output.key, local.nope]", [], 1, "local.nope"],
  ["output.key", ["--target", "data.acme_zone.z"], 1, "left out by targeting"],
  ["[for output in [{ a = 5 }] : output.a][0]", [], 0, "5"],
])("eval takes %s with %j", async (expression, args, status, text) => {
  const result = await runOn(files, ["eval", "-e", expression, "--no-plugins", ...args]);
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringContaining(text)]);
});
