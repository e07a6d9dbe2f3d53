import { graphOf, locals, output, resource } from "../test-support/graphs";
import { configOf, planOf } from "../test-support/plans";
import { diff } from "./diff";
import { openEvaluator } from "./evaluator";
import { validate } from "./provider-validate";
import { readArgument } from "./read-argument";

const source = `
variable "token" {
  default   = "made-up-token"
  sensitive = true
}
provider "aws" {
  alias = "west"
  default_tags {
    tags = { Owner = "core" }
  }
}
data "aws_region" "here" { provider = aws.west }
resource "aws_vpc" "main" { provider = aws.west }
resource "aws_subnet" "each" {
  provider = aws.west
  for_each = toset(["a"])
  vpc_id   = aws_vpc.main.id
  zone     = data.aws_region.here.name
  tags     = { Name = each.key, Token = var.token }
}
`;
const WEST = 'provider["registry.opentofu.org/hashicorp/aws"].west';
const subnetOf = ({ resources }) => resources.find(({ type }) => type === "aws_subnet");

test("a resource's report says where it is and who makes it", async () => {
  expect(subnetOf(await planOf(source))).toMatchObject({
    module: "",
    key: "a",
    provider: WEST,
    actions: ["create"],
    range: { filename: "main.tf", start: { line: 14 } },
  });
});

test("a rule can read a provider's default tags", async () => {
  const { providers } = await planOf(source, { showValues: true });
  expect(providers).toMatchObject([{ address: WEST, alias: "west" }]);
  expect(readArgument(providers[0], "default_tags", 0, "tags", "Owner")).toEqual({ status: "known", value: "core" });
});

test.each([
  [["tags", "Name"], { status: "known", value: "a" }],
  [["tags", "Owner"], { status: "absent" }],
  [["toString"], { status: "absent" }],
  [["tags", "Token"], { status: "sensitive" }],
  [["tags"], { status: "sensitive" }],
  [["vpc_id"], { status: "unknown", origin: { subject: "aws_vpc.main.id" } }],
  [["zone", "deeper"], { status: "unknown", origin: { subject: "data.aws_region.here.name" } }],
])("readArgument at %j gives %j", async (path, reading) => {
  expect(readArgument(subnetOf(await planOf(source, { showValues: true })), ...path)).toMatchObject(reading);
});

test("readArgument refuses a plan that has no values", async () => {
  const subnet = subnetOf(await planOf(source));
  expect(() => readArgument(subnet, "tags")).toThrow(/showValues/);
});

test("a plan survives structuredClone, ranges included", async () => {
  const { range } = subnetOf(structuredClone(await planOf(source)));
  expect(range).toMatchObject({ filename: "main.tf", start: { line: 14, column: 1 } });
});

test.each([
  ["validate", (config) => validate(config)],
  ["diff", async (config) => diff(config, { against: await configOf("") })],
])("so do the diagnostics of %s", async (_, run) => {
  const { diagnostics } = structuredClone(await run(await configOf(output("o", "local.ghost"))));
  expect(diagnostics[0].range).toMatchObject({ filename: "main.tf", start: { line: expect.any(Number) } });
});

test("a transformer may freeze the nodes", async () => {
  const freezer = { transform: (draft) => draft.nodes().forEach(Object.freeze) };
  const plan = await planOf(locals("a = 1") + output("o", "local.a"), { transformers: (all) => [...all, freezer] });
  expect(plan.outputs.o.value).toBe(1);
});

test("a transformer sees the types of resources, and after references their edges", async () => {
  const seen = {};
  const observer = (stage) => ({
    stage,
    transform(draft) {
      const types = draft.nodes().flatMap(({ resourceType }) => resourceType ?? []);
      const edges = draft.edges().filter(({ reasons }) => reasons.some(({ kind }) => kind === "reference"));
      seen[stage] = { types, edges: edges.map(({ from, to }) => `${from} -> ${to}`) };
    },
  });
  const transformers = (standard) => [...standard, observer("after-references"), observer("before-references")];
  await graphOf(resource("a") + output("o", "terraform_data.a.id"), { transformers });
  expect(seen).toEqual({
    "before-references": { types: ["terraform_data"], edges: [] },
    "after-references": { types: ["terraform_data"], edges: ["output.o (expand) -> terraform_data.a (expand)"] },
  });
});

test("a bug in the engine is thrown, and not given as the user's diagnostic", async () => {
  const evaluator = await openEvaluator(await configOf(locals('name = "a"')), { plugins: false });
  const broken = jest.spyOn(String.prototype, "toUpperCase").mockImplementation(() => {
    throw new ReferenceError("a bug");
  });
  try {
    await expect(evaluator.evaluate("upper(local.name)")).rejects.toThrow("a bug");
  } finally {
    broken.mockRestore();
    await evaluator.close();
  }
});
