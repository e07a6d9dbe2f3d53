import { spawnSync } from "node:child_process";
import { render as renderDot } from "../render/graph/dot";
import { render as renderMermaid } from "../render/graph/mermaid";
import { cycle, luaSeed, output, runOn } from "../test-support/configurations";

const testWithDot = spawnSync("dot", ["-V"]).status === 0 ? test : test.skip;
const chain = `variable "a" {}\nlocals { b = var.a }\n${output("c", "[local.b, var.a]")}`;

test.each([
  ["dot", /-> .* \[label="provider::tester::main_a", color="#8250df"/, /-> .*color="#d1242f"/g],
  ["mermaid", /==>\|"provider::tester::main_a"\|/, /==> /g],
])("%s makes calls and cycles stand out", async (format, call, onCycle) => {
  expect(await runOn(luaSeed, ["graph", "--format", format])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(call),
  });
  const { status, stdout, stderr } = await runOn(cycle, ["graph", "--format", format]);
  expect(status).toBe(1);
  expect(stdout.match(onCycle)).toHaveLength(2);
  expect(stderr).toContain("Error: Cycle");
});

test.each([
  ["a broken configuration", "locals {", []],
  ["a focus that is not there", chain, ["--focus", "local.nope"]],
])("draws nothing for %s", async (_, text, args) => {
  expect(await runOn(text, ["graph", ...args])).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("Error: "),
  });
});

test("reduces the graph unless --all-edges", async () => {
  const direct = '"output.c (expand)" -> "var.a (expand, reference)"';
  expect((await runOn(chain, ["graph"])).stdout).not.toContain(direct);
  expect((await runOn(chain, ["graph", "--all-edges"])).stdout).toContain(direct);
});

test("--timings goes to stderr", async () => {
  const { stdout, stderr } = await runOn(chain, ["graph", "--json", "--timings"]);
  expect(stderr).toMatch(/load +\d+ ms\n +graph +\d+ ms[^]*total +\d+ ms/);
  expect(stdout).toBe((await runOn(chain, ["graph", "--json"])).stdout);
});

describe("names stay text", () => {
  const names = [
    'a"b',
    "ends in \\",
    "\\N",
    "<b>&amp;</b>",
    "`x` $$y$$ fa:fa-car",
    '"] --> z["',
    "x\n\x1b[2J\0",
    "é".repeat(20_000),
  ];
  const graph = {
    nodes: names.map((id) => ({ id, kind: "local" })),
    edges: names.slice(1).map((to) => ({ from: names[0], to, reasons: [{ function: to }] })),
  };

  testWithDot("in Graphviz", () => {
    const input = [...renderDot(graph)].join("");
    const { status, stdout, stderr } = spawnSync("dot", ["-Tjson"], { input, encoding: "utf8" });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    const drawn = JSON.parse(stdout).objects.map(({ _ldraw_: steps }) => steps.map(({ text = "" }) => text).join(""));
    expect(drawn).toEqual(names.with(6, "x\\u000a\\u001b[2J\\u0000"));
  });

  test("in Mermaid", () => {
    const labels = [...renderMermaid(graph)].flatMap(
      (line) => /^ {2}n\d+\("([^"<>&`$\\]*)"\)\n$/.exec(line)?.[1] ?? [],
    );
    const read = labels.map((label) => label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code)));
    expect(read).toEqual(names.with(6, "x\\u000a\\u001b[2J\\u0000"));
  });
});
