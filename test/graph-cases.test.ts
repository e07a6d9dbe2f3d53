import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildGraph } from "@tfwalk/library/api/build-graph";
import { load } from "@tfwalk/library/api/load";
import { viewGraph } from "@tfwalk/library/api/queries";
import { edgeLines } from "@tfwalk/library/test-support/graphs";

const folder = join(__dirname, "../fixtures/cases");
const cases = readdirSync(folder)
  .filter((name) => !name.startsWith("."))
  .map((name) => ({ name, ...JSON.parse(readFileSync(join(folder, name, "expected.json"), "utf8")) }))
  .filter(({ graph }) => graph !== undefined);

async function build({ name, graphArgs = [] }, reduce) {
  const valuesOf = (flag) => graphArgs.filter((_, at) => graphArgs[at - 1] === flag);
  const inputs = valuesOf("--var").map((assignment) => ({ assignment }));
  const config = await load(join(folder, name), { inputs, env: {} });
  const { graph, diagnostics } = buildGraph(config, {
    target: valuesOf("--target"),
    exclude: valuesOf("--exclude"),
    reduce,
  });
  return { graph, errors: diagnostics.filter(({ severity }) => severity === "error") };
}

test.each(cases.filter(({ graph }) => !graph.error))("$name has OpenTofu's graph", async (fixture) => {
  const { graph, errors } = await build(fixture, true);
  expect(errors).toEqual([]);
  expect(graph.nodes().sort()).toEqual(fixture.graph.nodes.toSorted());
  expect(edgeLines(graph)).toEqual(fixture.graph.edges.map((edge) => edge.join(" -> ")).sort());

  const whole = (await build(fixture, false)).graph;
  expect(JSON.stringify(viewGraph(whole, { reduce: true }).graph)).toBe(JSON.stringify(graph));
  expect(whole.filterEdges((_key, { reasons }) => !reasons.some(({ range, note }) => range ?? note))).toEqual([]);
});

test.each(cases.filter(({ graph }) => graph.error))("$name has OpenTofu's error", async (fixture) => {
  const { errors } = await build(fixture, false);
  const { error: summary, file, line } = fixture.graph;
  const placed = errors.map(({ summary, range }) => ({ summary, file: range?.filename, line: range?.start.line }));
  expect(placed).toContainEqual(expect.objectContaining(file ? { summary, file, line } : { summary }));
});
