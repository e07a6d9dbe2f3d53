import { buildGraph } from "../api/build-graph";
import { load } from "../api/load";
import { edgesOf, matchers } from "../testing";

expect.extend(matchers);

const blocks = [
  'terraform {\n  required_providers {\n    tester = { source = "acme/tester" }\n  }\n}',
  'variable "name" {}',
  'module "net" {\n  source = "./net"\n  name = provider::tester::slug(var.name)\n}',
  'resource "tester_app" "web" {\n  vpc = module.net.id\n}',
  'resource "tester_job" "last" {\n  depends_on = [module.net]\n}',
  'output "url" {\n  value = tester_app.web.url\n}',
];
const net = `variable "name" {}
resource "terraform_data" "vpc" { input = var.name }
resource "terraform_data" "logs" {}
output "id" { value = terraform_data.vpc.id }`;
const files = { "main.tf": blocks.join("\n"), "net/main.tf": net };

const graphOf = async (files, directory?) => buildGraph(await load({ files, directory, env: {} })).graph;

let graph;
beforeAll(async () => {
  graph = await graphOf(files);
});

describe("edgesOf", () => {
  const [tester, builtin] = [
    'provider["registry.opentofu.org/acme/tester"]',
    'provider["terraform.io/builtin/terraform"]',
  ];

  test("lists each dependency once, by address", () => {
    expect(edgesOf(graph)).toEqual([
      "module.net.output.id -> module.net.terraform_data.vpc (reference)",
      `module.net.terraform_data.logs -> ${builtin} (provider)`,
      "module.net.terraform_data.vpc -> module.net.var.name (reference)",
      `module.net.terraform_data.vpc -> ${builtin} (provider)`,
      `module.net.var.name -> ${tester} (provider::tester::slug)`,
      "module.net.var.name -> var.name (reference)",
      "output.url -> tester_app.web (reference)",
      "tester_app.web -> module.net.output.id (reference)",
      `tester_app.web -> ${tester} (provider)`,
      "tester_job.last -> module.net (depends-on)",
      "tester_job.last -> module.net.output.id (depends-on)",
      `tester_job.last -> ${tester} (provider)`,
    ]);
  });

  test("is the same with the blocks in other files, in another order, in another folder", async () => {
    const moved = Object.fromEntries(blocks.map((block, index) => [`${9 - index}.tf`, block.replaceAll("\n", "\r\n")]));
    const other = await graphOf({ ...moved, "net/net.tofu": net.split("\n").reverse().join("\n") }, "/elsewhere");
    expect(edgesOf(other)).toEqual(edgesOf(graph));
  });

  test("shows a call even where the resource waits for that provider anyway", async () => {
    const calling = await graphOf({ ...files, "more.tf": 'resource "tester_app" "b" { a = provider::tester::f() }' });
    expect(edgesOf(calling)).toContain(`tester_app.b -> ${tester} (provider, provider::tester::f)`);
  });

  test.each([
    [{ kind: "provider-function" }, ["module.net.var.name"]],
    [{ kind: ["depends-on", "provider-function"] }, ["module.net.var.name", "tester_job.last", "tester_job.last"]],
    [{ kind: "output", module: "" }, ["output.url", "tester_app.web", "tester_job.last"]],
    [{ kind: "output", module: "module.net" }, ["module.net.output.id", "tester_app.web", "tester_job.last"]],
    [{ kind: "check" }, []],
  ])("filters by %j", (filters, sources) => {
    expect(edgesOf(graph, filters).map((line) => line.split(" ")[0])).toEqual(sources);
  });

  test.each([
    [{ kind: "resorce" }, "Did you mean resource?"],
    [{ module: "net" }, "Did you mean module.net?"],
    [{ kinds: "resource" }, "Did you mean kind?"],
  ])("refuses %j", (filters, message) => {
    expect(() => edgesOf(graph, filters)).toThrow(message);
  });

  test("refuses what is not a graph, and the graph of a folder that did not load", async () => {
    expect(() => edgesOf({ graph })).toThrow("Expected a graph");
    const empty = await graphOf({});
    expect(() => edgesOf(empty)).toThrow("The graph is empty");
  });
});

describe("the matchers", () => {
  test.each([
    ["toDependOn", "output.url", "provider.tester", true],
    ["toDependOn", "output.url", "provider::tester::slug", true],
    ["toDependOn", "tester_app.web", "module.net", true],
    ["toDependOn", "var.name", "output.url", false],
    ["toDependOn", "tester_app.web", "tester_job.last", false],
    ["toRunBefore", "var.name", "output.url", true],
    ["toRunBefore", "module.net", "tester_job.last", true],
    ["toRunBefore", "module.net", "tester_app.web", false],
    ["toRunBefore", "output.url", "var.name", false],
  ])("%s(%s, %s) is %s", (matcher, one, other, holds) => {
    const [passing, failing] = holds ? [expect(graph), expect(graph).not] : [expect(graph).not, expect(graph)];
    passing[matcher](one, other);
    expect(() => failing[matcher](one, other)).toThrow(`Expected ${one} ${holds ? "not to" : "to"} `);
  });

  test("a failure prints the chain with its source lines", () => {
    const chain = "output.url\n  |  reference at main.tf:18\n  |    value = tester_app.web.url\n  v\ntester_app.web";
    expect(() => expect(graph).not.toDependOn("output.url", "tester_app.web")).toThrow(chain);
    expect(() => expect(graph).toRunBefore("output.url", "tester_app.web")).toThrow(chain);
  });

  test("a failure names the part of a module that is not waited for", () => {
    expect(() => expect(graph).toRunBefore("module.net", "tester_app.web")).toThrow(
      "tester_app.web does not wait for module.net.terraform_data.logs",
    );
  });

  test.each(["toDependOn", "toRunBefore"])("%s fails on a misspelt address, under .not too", (matcher) => {
    expect(() => expect(graph).not[matcher]("output.ulr", "var.name")).toThrow("Did you mean output.url?");
    expect(() => expect(graph).not[matcher]("var.name")).toThrow("two addresses");
  });

  test("a chain through an opaque module proves nothing either way", async () => {
    const opaque = await graphOf({
      "main.tf":
        'variable "a" {}\nmodule "m" {\n source = "acme/m/aws"\n a = var.a\n}\noutput "b" { value = module.m.b }',
    });
    expect(() => expect(opaque).toDependOn("output.b", "var.a")).toThrow("is not known");
    expect(() => expect(opaque).not.toDependOn("output.b", "var.a")).toThrow("is not known");
  });
});
