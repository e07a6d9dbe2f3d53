import { why } from "@tfwalk/core/queries/why";
import { block, call, graphOf, output, resource } from "../test-support/graphs";

const remote = (name, ...lines) => call(name, "acme/network/aws", ...lines);
const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

test("modules that feed each other make no cycle, and why follows the assumed edges", async () => {
  const result = await graphOf(
    block('variable "v"') +
      remote("a", "x = module.b.id") +
      remote("b", "x = module.a.id", "y = var.v") +
      output("o", "module.a.id"),
  );
  expect(errorsOf(result)).toEqual([]);
  const kinds = why(result.graph, "output.o", "var.v").edges.map(({ reasons }) => reasons[0].kind);
  expect(kinds).toEqual(["reference", "assumed", "module-close", "reference", "assumed", "module-close", "reference"]);
});

test("a provider configured from the module's output makes no cycle, and is kept for the module", async () => {
  const result = await graphOf(
    remote("a") + block('provider "aws"', "region = module.a.region") + output("o", "module.a.id"),
  );
  expect(errorsOf(result)).toEqual([]);
  expect(why(result.graph, "output.o", "provider.aws").edges.at(-1).reasons[0].kind).toBe("assumed");
});

test("assumed edges grow with the outputs, not with outputs times arguments", async () => {
  const numbers = Array.from({ length: 30 }, (_, at) => at);
  const { graph } = await graphOf(
    remote("a", ...numbers.map((n) => `in${n} = 1`)) + output("o", `[${numbers.map((n) => `module.a.out${n}`)}]`),
  );
  expect(graph.getAttribute("assumedEdges")).toHaveLength(30);
});

test("a target inside the module keeps the whole of it, and is a gap", async () => {
  const text =
    resource("used") + resource("unused") + remote("a", "x = terraform_data.used.id") + output("o", "module.a.id");
  const { graph, gaps } = await graphOf(text, { target: ["module.a.aws_vpc.this"] });
  expect(graph.nodes()).toEqual(expect.arrayContaining(["terraform_data.used (expand)", "output.o (expand)"]));
  expect(graph.hasNode("terraform_data.unused (expand)")).toBe(false);
  expect(gaps.map(({ kind }) => kind)).toContain("opaque-target");
});
