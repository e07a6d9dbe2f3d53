import { pathToFileURL } from "node:url";
import { callsIn, evaluate, parseExpression, parseFile, referencesIn, walk } from "../hcl";
import {
  affected,
  affectedRoots,
  buildGraph,
  listFunctions,
  listGraph,
  load,
  openEvaluator,
  plan,
  viewGraph,
  why,
} from "../index";
import { edgesOf } from "../testing";

const files = { "main.tf": 'variable "a" { default = 1 }\noutput "b" { value = var.a }' };

let config, graph;
beforeAll(async () => {
  config = await load({ files, env: process.env });
  ({ graph } = buildGraph(config));
});

test.each([
  ["a URL for a folder", () => load(pathToFileURL("infra")), "must be the path of a folder"],
  ["a folder under another name", () => load({ dir: "infra" }), 'load() has no option "dir". It has directory, '],
  ["a Map of files", () => load({ files: new Map(Object.entries(files)) }), "text or bytes for each path"],
  ["bare assignments", () => load({ files, inputs: ["a=1"] }), "The option inputs of load() must be"],
  ["a path and a text", () => config.withFiles("main.tf", ""), "text or bytes for each path"],
  ["a promise of a configuration", () => buildGraph(load({ files })), "Is an await missing?"],
  ["a misspelt option", () => buildGraph(config, { targets: ["a.b"] }), "Did you mean target?"],
  ["one target with no array", () => listGraph(config, { target: "a.b" }), "must be an array of strings"],
  ["an array of transformers", () => buildGraph(config, { transformers: [] }), "(standard) => [...standard"],
  ["a result for its graph", () => why(buildGraph(config), "output.b", "var.a"), "Expected a graph"],
  ["a listing for a graph", () => viewGraph(listGraph(config)), "Expected a graph"],
  ["one address", () => why(graph, "output.b"), "two addresses"],
  ["a misspelt view", () => viewGraph(graph, { resource: true }), "Did you mean resources?"],
  ["no change", () => affected(config), "The options of affected() must be an object"],
  ["a configuration for a folder", () => affectedRoots(config, { files: [] }), "must be a string"],
  ["an option of load", () => plan(config, { confine: "." }), 'plan() has no option "confine"'],
  ["a string for a switch", () => plan(config, { showSensitive: "false" }), "must be true or false"],
  ["a misspelt hook", () => plan(config, { hooks: { afterNod() {} } }), "among beforeWalk"],
  ["a controller for its signal", () => listFunctions(config, { signal: new AbortController() }), "AbortSignal"],
  ["a parsed state", () => openEvaluator(config, { state: { version: 4 } }), "{ filename, text }"],
  ["a bare file name", () => parseFile("{}", "main.tf.json"), "The options of parseFile() must be an object"],
  ["a result for its expression", () => evaluate(parseExpression("1")), "an expression, or its text"],
  ["bare variables", () => evaluate("a", { a: 1 }), 'evaluate() has no option "a"'],
  ["a result for its body", () => referencesIn(parseFile("a = b")), "const { body }"],
  ["text for syntax", () => callsIn("f()"), "The syntax must be"],
  ["a function for a visitor", () => walk(parseFile("").body, () => {}), "The visitor must be an object"],
  ["a bare filter", () => edgesOf(graph, "output"), "The options of edgesOf() must be an object"],
  ["a filter that nothing could pass", () => edgesOf(graph, { kind: [] }), "one or more"],
])("%s is a TypeError that says what is expected", async (_, misuse, message) => {
  const thrown = await (async () => misuse())().catch((error) => error);
  expect(thrown).toBeInstanceOf(TypeError);
  expect(thrown.message).toContain(message);
});

test("an option may be undefined, and hooks may keep data", async () => {
  const hooks = {
    seen: [],
    afterNode({ address }) {
      this.seen.push(address);
    },
  };
  expect((await plan(config, { hooks, state: undefined })).status).toBe("complete");
  expect(hooks.seen).toContain("output.b");
});
