import { block, briefly, BUILT_IN, call, graphOf, output, REQUIRES_BUILT_IN, resource } from "../test-support/graphs";

const CALL = "provider::terraform::encode_expr(1)";

test.each([
  ["a literal path", 'templatefile("${path.module}/inner.tftpl", {})', true],
  ["a path from a local", "core::templatefile(local.path, {})", true],
  [
    "a template inside a template",
    'templatefile("outer.tftpl", { dir = path.module, id = terraform_data.a.id })',
    true,
  ],
  ["variables from a local", 'templatefile("outer.tftpl", local.variables)', true],
  ["a template that renders itself", 'templatefile("again.tftpl", {})', true],
  ["a path that loading cannot know", "templatefile(terraform_data.a.id, {})", false],
  ["a file that is only read", 'file("inner.tftpl")', false],
  ["a template that is missing", 'templatefile("absent.tftpl", {})', false],
  ["a provider that is not declared", 'templatefile("stranger.tftpl", {})', false],
])("a call in a template, with %s", async (_, expression, connected) => {
  const { graph, diagnostics } = await graphOf({
    "main.tf":
      REQUIRES_BUILT_IN +
      block("locals", 'path = "inner.tftpl"', 'variables = { dir = "." }') +
      resource("a") +
      output("x", expression),
    "inner.tftpl": `Text\n\${${CALL}}`,
    "outer.tftpl": '${id}${templatefile("${dir}/inner.tftpl", {})}',
    "again.tftpl": `\${templatefile("again.tftpl", {})}\${${CALL}}`,
    "stranger.tftpl": "${provider::stranger::f()}",
  });
  expect(diagnostics).toEqual([]);
  expect(graph.hasEdge("output.x (expand)", BUILT_IN)).toBe(connected);
});

test("a call in a destroy-time provisioner gets its edge", async () => {
  const provisioner = block('provisioner "local-exec"', "when = destroy", `command = ${CALL}`);
  const { graph } = await graphOf(REQUIRES_BUILT_IN + block('resource "null_resource" "a"', provisioner));
  expect(graph.outNeighbors("null_resource.a (expand)")).toContain(BUILT_IN);
});

test("an undeclared alias falls back to the default, with one warning", async () => {
  const { graph, diagnostics } = await graphOf({
    "main.tf": call("a", "./m") + call("b", "./m"),
    "m/main.tf": REQUIRES_BUILT_IN + output("x", "provider::terraform::absent::encode_expr(1)"),
  });
  expect(briefly(diagnostics)).toEqual(["warning: Undeclared provider alias @7"]);
  expect(graph.outNeighbors("module.b.output.x (expand)")).toContain(BUILT_IN);
});

test("a supplier whose only caller is an unused provider goes with it", async () => {
  const { graph } = await graphOf(REQUIRES_BUILT_IN + block('provider "tls"', `setting = ${CALL}`));
  expect(graph.nodes()).toEqual(["root"]);
});

test("a provider that calls its own function is a cycle", async () => {
  const { diagnostics } = await graphOf(REQUIRES_BUILT_IN + block('provider "terraform"', `setting = ${CALL}`));
  expect(briefly(diagnostics)).toEqual([`error: Cycle: ${BUILT_IN} @7`]);
});
