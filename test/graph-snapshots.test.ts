import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buildGraph } from "@tfwalk/library/api/build-graph";
import { load } from "@tfwalk/library/api/load";

const folder = join(__dirname, "../fixtures/cases");
const hasGraph = (name) => JSON.parse(readFileSync(join(folder, name, "expected.json"), "utf8")).graph?.edges;
const allNames = readdirSync(folder).filter((name) => !name.startsWith(".") && hasGraph(name));
const names = allNames.filter((name) => /^(lua|fn)-/.test(name));

async function edgesOf(name) {
  const { graph } = buildGraph(await load(join(folder, name), { env: {} }));
  const edges = graph.mapEdges((_key, { reasons }, from, to) => ({ from, to, reasons }));
  return { graph, edges };
}

function lineOf({ from, to, reasons }) {
  const kinds = new Set(reasons.map((reason) => reason.function ?? reason.kind));
  return `${from} -> ${to} (${[...kinds].join(", ")})`.replaceAll('"', "'");
}

test("the founding example's output waits for the provider that supplies main_a", async () => {
  const { edges } = await edgesOf("lua-seed");
  expect(edges.map(lineOf)).toContain(
    "output.test (expand) -> provider['terraform.local/local/testfunctions'] (provider::tester::main_a)",
  );
});

test.each(names)("in %s, each call runs after its supplier is configured and before it is closed", async (name) => {
  const { graph, edges } = await edgesOf(name);
  const calls = edges.filter(({ reasons }) => reasons.some(({ kind }) => kind === "provider-function"));
  expect(calls).not.toEqual([]);
  for (const { from, to } of calls) {
    expect(graph.getNodeAttribute(to, "kind")).toBe("provider");
    expect(graph.getNodeAttribute(from, "wave")).toBeGreaterThan(graph.getNodeAttribute(to, "wave"));
    expect(graph.outNeighbors(`${to} (close)`)).toContain(from);
  }
  expect(edges.map(lineOf).sort().join("\n")).toMatchSnapshot();
});

test.each(allNames.filter((name) => !names.includes(name)))(
  "in %s, every edge leads to an earlier wave",
  async (name) => {
    const { graph, edges } = await edgesOf(name);
    const waveOf = (id) => graph.getNodeAttribute(id, "wave");
    expect(edges.filter(({ from, to }) => waveOf(from) <= waveOf(to))).toEqual([]);
    expect(edges.map(lineOf).sort().join("\n")).toMatchSnapshot();
  },
);
