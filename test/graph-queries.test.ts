import { viewGraph, why } from "@tfwalk/library/api/queries";
import {
  block,
  BUILT_IN,
  call,
  edgeLines,
  graphOf,
  locals,
  output,
  REQUIRES_BUILT_IN,
  resource,
} from "@tfwalk/library/test-support/graphs";

const WEST = 'provider["registry.opentofu.org/hashicorp/aws"].west';
let graph;

beforeAll(async () => {
  ({ graph } = await graphOf({
    "main.tf":
      REQUIRES_BUILT_IN +
      block('provider "aws"', 'alias = "west"') +
      block('variable "cidr"') +
      locals("name = provider::terraform::encode_expr(var.cidr)", "alone = 1") +
      block('resource "aws_vpc" "this"', "provider = aws.west", "count = 1", "name = local.name") +
      call("app", "./app", "vpc = aws_vpc.this[0].id") +
      output("url", "module.app.url"),
    "app/main.tf":
      block('variable "vpc"') + resource("server", "input = var.vpc") + output("url", "terraform_data.server.id"),
  }));
});

describe("why", () => {
  test.each([
    ["output.url", "var.cidr", "output.url (expand)", "var.cidr", 6],
    ["output.url (expand)", "module.app", "output.url (expand)", "module.app.output.url (expand)", 1],
    ["module.app.url", "aws_vpc.this[0].id", "module.app.output.url (expand)", "aws_vpc.this (expand)", 3],
    [
      'module.app["a.b"].terraform_data.server',
      "module.app.var.vpc",
      "module.app.terraform_data.server (expand)",
      "module.app.var.vpc (expand, input)",
      1,
    ],
    ["module.app", "provider.aws.west", "module.app.var.vpc (expand, input)", WEST, 2],
    ["resource.aws_vpc.this", WEST, "aws_vpc.this (expand)", WEST, 1],
    ["aws_vpc.this", "provider::terraform::encode_expr", "aws_vpc.this (expand)", BUILT_IN, 2],
    ["[root] root", "provider.terraform", "root", BUILT_IN, 2],
  ])("%s waits for %s", (from, to, first, last, length) => {
    const { edges, reversed } = why(graph, from, to);
    expect([edges[0].from, edges.at(-1).to, edges.length, reversed]).toEqual([first, last, length, false]);
    expect(edges.slice(1).map((edge) => edge.from)).toEqual(edges.slice(0, -1).map((edge) => edge.to));
  });

  test("says when the dependency runs the other way", () => {
    expect(why(graph, "var.cidr", "local.name")).toMatchObject({
      reversed: true,
      edges: [{ from: "local.name (expand)" }],
    });
  });

  test.each([
    ["local.alone", "output.url"],
    ["var.cidr", "var.cidr"],
    ["provider.aws.west", "local.name"],
  ])("finds nothing between %s and %s", (from, to) => {
    expect(why(graph, from, to)).toEqual({ edges: [], reversed: false, diagnostics: [] });
  });

  test.each([
    ["output.ulr", "Did you mean output.url?"],
    ["cidr", "Did you mean var.cidr?"],
    ["module.app.ulr", "Did you mean module.app.output.url?"],
    ["provider.aws.east", "Did you mean provider.aws.west?"],
    ["provider::terraform::encode_exp", "Did you mean provider::terraform::encode_expr?"],
    ["provider.google", "A provider that nothing uses has no vertex."],
  ])("advises on %s", (address, advice) => {
    expect(why(graph, address, "var.cidr").diagnostics).toEqual([
      expect.objectContaining({ detail: expect.stringContaining(advice) }),
    ]);
  });
});

describe("viewGraph", () => {
  test("keeps resources and suppliers, with the paths between them", () => {
    const view = viewGraph(graph, { resources: true, reduce: true }).graph;
    expect(edgeLines(view)).toEqual([
      `aws_vpc.this (expand) -> ${BUILT_IN}`,
      "module.app.terraform_data.server (expand) -> aws_vpc.this (expand)",
    ]);
    const reasons = view.getEdgeAttribute("aws_vpc.this (expand)", BUILT_IN, "reasons");
    expect(reasons.map(({ kind }) => kind)).toEqual(["indirect", "provider-function"]);
  });

  test.each([
    [{ focus: "aws_vpc.this", depth: 0 }, ["aws_vpc.this (expand)"]],
    [
      { focus: "aws_vpc.this", depth: 1 },
      ["aws_vpc.this (expand)", "local.name (expand)", "module.app.var.vpc (expand, input)", WEST, `${WEST} (close)`],
    ],
    [{ focus: "local.alone" }, ["local.alone (expand)", "root"]],
    [{ focus: "var.cidr", resources: true, depth: 1 }, ["aws_vpc.this (expand)", "var.cidr"]],
  ])("with %j", (options, nodes) => {
    expect(viewGraph(graph, options).graph.nodes().sort()).toEqual(nodes);
  });

  test.each([
    [{ focus: "local.absent" }, "Unknown address"],
    [{ depth: 1 }, "Invalid depth"],
    [{ focus: "var.cidr", depth: -1 }, "Invalid depth"],
  ])("refuses %j", (options, summary) => {
    expect(viewGraph(graph, options).diagnostics).toEqual([expect.objectContaining({ severity: "error", summary })]);
  });
});

describe("the view of resources", () => {
  const many = (length, make) => Array.from({ length }, (_, at) => make(at));

  test("marks a loop that runs through what it leaves out", async () => {
    const text =
      locals("a = terraform_data.a", "b = terraform_data.b") +
      resource("a", "input = local.b") +
      resource("b", "input = local.a") +
      resource("c", "input = local.a");
    const view = viewGraph((await graphOf(text)).graph, { resources: true, reduce: true }).graph;
    expect(view.mapEdges((_key, { cycle }, from) => [from, cycle])).toEqual([
      ["terraform_data.a (expand)", true],
      ["terraform_data.b (expand)", true],
      ["terraform_data.c (expand)", undefined],
    ]);
  });

  test("stays small where each resource reads a list of all those before it", async () => {
    const step = (at) =>
      resource(`r${at}`, `input = local.l${at}`) + locals(`l${at + 1} = [local.l${at}, terraform_data.r${at}]`);
    const whole = (await graphOf(locals("l0 = []") + many(1500, step).join(""))).graph;
    expect(viewGraph(whole, { resources: true, reduce: true }).graph.size).toBe(1499);
  });

  test("refuses to join all with all, but can focus there", async () => {
    const hub = locals(`all = [${many(1001, (at) => `terraform_data.a${at}`).join()}]`);
    const pairs = many(1001, (at) => resource(`a${at}`) + resource(`b${at}`, "input = local.all"));
    const whole = (await graphOf(hub + pairs.join(""))).graph;
    expect(viewGraph(whole, { resources: true }).diagnostics).toMatchObject([{ summary: "View too large" }]);
    expect(viewGraph(whole, { resources: true, focus: "terraform_data.b0" }).graph.size).toBe(1001);
  });
});

test("a cycle's error hides a secret on its loop, and the secret's length", async () => {
  const { diagnostics } = await graphOf(locals('a = [sensitive("a long secret"), local.b]', "b = local.a"));
  expect(diagnostics[0].detail).toContain("a = [sensitive(•••), local.b]");
});
