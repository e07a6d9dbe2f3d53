// Each expected.json holds what Terraform 1.15 gave for a feature that OpenTofu 1.11 lacks.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildGraph, load, plan } from "@tfwalk/library/index";
import { edgeLines } from "@tfwalk/library/test-support/graphs";

const folder = join(__dirname, "../fixtures/terraform");
const cases = readdirSync(folder).map((name) => ({
  name,
  ...JSON.parse(readFileSync(join(folder, name, "expected.json"), "utf8")),
}));
const loaded = (name) => load(join(folder, name), { env: {} });

test.each(cases)("$name has Terraform's graph", async ({ name, graph: expected }) => {
  const { graph } = buildGraph(await loaded(name), { reduce: true });
  const edges = expected.edges.map((ends) =>
    ends.join(" -> ").replaceAll("registry.terraform.io", "registry.opentofu.org"),
  );
  // OpenTofu has a second vertex for each variable, whatever the features.
  const own = edgeLines(graph).filter((edge) => !/^\S+ \(expand, reference\)/.test(edge));
  expect(own.map((edge) => edge.replace(" (expand, reference)", ""))).toEqual(edges.sort());
});

test.each(cases)("$name has Terraform's outputs or error", async ({ name, plan: expected }) => {
  const { outputs, diagnostics } = await plan(await loaded(name), { plugins: false });
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const placed = errors.map(({ summary, range }) => ({ error: summary, file: range.filename, line: range.start.line }));
  expect(placed).toEqual(expected.error === undefined ? [] : [expected]);
  const known = (all) =>
    Object.entries(all).map(([key, { value, unknown }]) => [key, value, JSON.stringify(unknown).includes("true")]);
  if (expected.error === undefined) expect(known(outputs).sort()).toEqual(known(expected.outputs).sort());
});
