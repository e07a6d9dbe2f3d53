import { buildApplyGraph } from "../api/apply-graph";
import { buildGraph } from "../api/build-graph";
import { load } from "../api/load";
import { why } from "../api/queries";
import { block, call, output, resource } from "../test-support/graphs";
import { stateOf, storedData } from "../test-support/plans";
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

/** What a matcher makes of a question: true, false, or the text that it throws. */
function verdictOf(graph, matcher, one, other) {
  const [first, second] = [one, other].map((address) => address.replace("@", "terraform_data."));
  try {
    return matchers[matcher](graph, first, second).pass;
  } catch (thrown) {
    return thrown.message;
  }
}

describe("toRunBefore with a module that is not installed", () => {
  const remote = (name, ...lines) => call(name, "acme/x/y", ...lines);
  const UNKNOWN = expect.stringContaining("is not known until tofu get");
  const files = {
    "main.tf":
      resource("c") +
      resource("free") +
      remote("r", "v = terraform_data.c.id") +
      remote("unread", "v = terraform_data.c.id") +
      remote("held", "v = 1", "depends_on = [terraform_data.c]") +
      call("outer", "./outer", "v = terraform_data.c.id") +
      call("plain", "./plain", "v = terraform_data.c.id") +
      resource("reads", "input = [module.r.o, module.outer.o, module.plain.o]") +
      resource("waits", "depends_on = [module.r, module.outer]"),
    "outer/main.tf":
      block('variable "v"') + resource("own", "input = var.v") + remote("in") + output("o", "terraform_data.own.id"),
    "plain/main.tf": block('variable "v"') + output("o", "var.v"),
  };

  test.each([
    ["module.r", "@reads", UNKNOWN],
    ["@c", "module.r", UNKNOWN],
    ["@c", "module.unread", UNKNOWN],
    ["module.r", "@waits", true],
    ["module.outer", "@waits", true],
    ["@c", "module.held", true],
    ["@free", "module.r", false],
    ["@reads", "module.r", false],
    ["module.outer", "@reads", false],
    ["@c", "module.outer", false],
    ["@c", "module.plain", false],
  ])("%s before %s", async (first, second, expected) => {
    expect(verdictOf(await graphOf(files), "toRunBefore", first, second)).toEqual(expected);
  });

  test("is not known in an apply graph either", async () => {
    const { graph } = await buildApplyGraph(await load({ files, env: {} }), { plugins: false });
    expect(verdictOf(graph, "toRunBefore", "module.r", "@reads")).toEqual(UNKNOWN);
  });
});

describe("addresses in an apply graph", () => {
  const NO_STEP = expect.stringContaining("The graph has no step for");
  const files = {
    "main.tf":
      resource("a", "count = 2", 'triggers_replace = "new"') +
      resource("b", "count = 2", "triggers_replace = terraform_data.a[count.index].id") +
      resource("one", "triggers_replace = terraform_data.a[0].id") +
      call("m", "./m", 'for_each = toset(["x", "y.z"])', "v = terraform_data.a[0].id") +
      call("plain", "./plain", "count = 1") +
      resource("last", 'input = [module.m["x"].o, module.plain[0].o]'),
    "m/main.tf":
      block('variable "v"') +
      resource("r", "count = 1", "triggers_replace = var.v") +
      output("o", "terraform_data.r[0].id"),
    "plain/main.tf": output("o", "1"),
  };
  const user = storedData("old", { dependencies: ["terraform_data.a"] });
  const state = stateOf({
    "terraform_data.a[0]": storedData("old"),
    "terraform_data.a[1]": storedData("old"),
    "terraform_data.b[0]": user,
    "terraform_data.b[1]": user,
    "terraform_data.one": user,
    "terraform_data.gone[0]": user,
    'module.m["x"].terraform_data.r': user,
  });
  let apply;
  beforeAll(async () => {
    apply = (await buildApplyGraph(await load({ files, env: {} }), { state, plugins: false })).graph;
  });

  test.each([
    ["toRunBefore", "@a[9]", "@one", NO_STEP],
    ["toDependOn", "@one", '@a["typo"]', NO_STEP],
    ["toDependOn", "@one", "resource.@a[9]", NO_STEP],
    ["toDependOn", "@one[0]", "@a", NO_STEP],
    ["toDependOn", "@last", 'module.m["typo"]', NO_STEP],
    ["toDependOn", "@last", 'module.m["typo"].o', NO_STEP],
    ["toDependOn", "@last", 'module.m["typo"].@r', NO_STEP],
    ["toDependOn", "@last", "module.m.@r[9]", NO_STEP],
    ["toDependOn", "@last", 'module.m["y.z"].@r', true],
    ["toDependOn", "@last", 'module.m["x"].o', true],
    ["toDependOn", "@last", "module.m[*].@r[0]", true],
    ["toDependOn", "@last", "module.plain[0].o", true],
    ["toDependOn", 'module.m["x"]', 'module.m["y.z"]', false],
    ["toRunBefore", 'module.m["x"]', "@last", true],
    ["toRunBefore", "@a", "@b", true],
    ["toRunBefore", "@a[0]", "@one", true],
    ["toRunBefore", "@a", "@one", false],
    ["toRunBefore", "@a[0]", "module.m", true],
    ["toRunBefore", "@b", "@a", false],
    ["toDependOn", "@a", "@b", false],
    ["toDependOn", "@a", "@one", false],
    ["toRunBefore", "@gone", "@a", true],
    ["toRunBefore", "@b (destroy)", "@a (destroy)", true],
    ["toRunBefore", "module.m (destroy)", "@a (destroy)", true],
    ["toRunBefore", "@a (destroy)", "@b (destroy)", false],
    ["toRunBefore", "@a[9] (destroy)", "@b", NO_STEP],
    ["toRunBefore", "@last (destroy)", "@b", NO_STEP],
    ["toRunBefore", "@a.id (destroy)", "@b", expect.stringContaining("nothing named")],
  ])("%s(%s, %s)", (matcher, one, other, expected) => {
    expect(verdictOf(apply, matcher, one, other)).toEqual(expected);
  });

  test("an attribute of an instance is answered for that instance", () => {
    const { edges, widenedTo } = why(apply, "terraform_data.b[1].id", "terraform_data.a[1].id");
    expect(edges).toMatchObject([{ from: "terraform_data.b[1]", to: "terraform_data.a[1]" }]);
    expect(widenedTo).toEqual({ from: "terraform_data.b[1]", to: "terraform_data.a[1]" });
  });

  test("a failure says which steps are destroys", () => {
    expect(() => expect(apply).not.toRunBefore("terraform_data.gone", "terraform_data.a[0]")).toThrow(
      "  v\nterraform_data.gone[0] (destroy)",
    );
    expect(() => expect(apply).toRunBefore("terraform_data.a (destroy)", "terraform_data.a[0]")).toThrow(
      "terraform_data.a[0] does not wait for terraform_data.a[1] (destroy), although",
    );
  });

  test.each([
    ["@a[9]", true],
    ['module.m["typo"].@r[9]', true],
    ["@gone[0]", false],
    ["@gone[9]", NO_STEP],
  ])("in a plan's graph, a key selects a block, or an orphan that has it: %s", async (address, expected) => {
    const { graph } = buildGraph(await load({ files, env: {} }), { state });
    expect(verdictOf(graph, "toDependOn", "@last", address)).toEqual(expected);
  });
});
