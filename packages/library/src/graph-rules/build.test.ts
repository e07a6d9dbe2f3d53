import { hasCycle } from "graphology-dag";
import {
  block,
  briefly,
  BUILT_IN,
  call,
  graphOf,
  locals,
  output,
  REQUIRES_BUILT_IN,
  resource,
} from "../test-support/graphs";

const text = REQUIRES_BUILT_IN + locals("a = 1") + resource("first") + resource("second");
const node = (id, more = {}) => ({ id, kind: "policy", address: id, module: "", ...more });
const withTransformer = (transform, options = {}) =>
  graphOf(text, { ...options, transformers: (standard) => [...standard, { name: "Mine", transform }] });

test.each([
  ["first", (standard, mine) => [mine, ...standard]],
  ["last", (standard, mine) => [...standard, mine]],
])("a node from a transformer that is put %s gets every kind of edge", async (_, arrange) => {
  const references = () => [
    { subject: { kind: "local", name: "a" } },
    { subject: { kind: "function", function: { kind: "provider", provider: "terraform", name: "encode_expr" } } },
  ];
  const transform = (draft) => {
    draft.add(node("policy.p", { references }));
    for (const first of draft.find("terraform_data.first")) draft.connect("policy.p", first, { kind: "policy" });
  };
  const { graph, diagnostics } = await graphOf(text, { transformers: (standard) => arrange(standard, { transform }) });
  expect(diagnostics).toEqual([]);
  expect(graph.outNeighbors("policy.p").sort()).toEqual([
    "local.a (expand)",
    BUILT_IN,
    "terraform_data.first (expand)",
  ]);
  expect(graph.inNeighbors("policy.p")).toEqual([`${BUILT_IN} (close)`]);
  expect(graph.filterNodes((id) => graph.inDegree(id) === 0)).toEqual(["root"]);
});

test("targeting keeps what a transformer's edge leads to", async () => {
  const transform = (draft) =>
    draft.connect(draft.find("terraform_data.first")[0], "terraform_data.second (expand)", { kind: "policy" });
  const { graph } = await withTransformer(transform, { target: ["terraform_data.first"] });
  expect(graph.hasNode("terraform_data.second (expand)")).toBe(true);
});

test("standard transformers have the names of their classes, and can be left out", async () => {
  const transformers = (standard) => {
    expect(standard.map(({ name }) => name)).toEqual(standard.map(({ constructor }) => constructor.name));
    return standard.filter(({ name }) => name !== "ProviderFunctionTransformer");
  };
  const { graph } = await graphOf(REQUIRES_BUILT_IN + output("x", "provider::terraform::encode_expr(1)"), {
    transformers,
  });
  expect(graph.nodes()).toEqual(["output.x (expand)", "root"]);
});

test.each([
  ["a duplicate id", (draft) => draft.add(node("local.a (expand)")), 'Two nodes have the id "local.a (expand)"'],
  ["an id that a later step needs", (draft) => draft.add(node("root")), 'Two nodes have the id "root"'],
  ["an id that graphology cannot hold", (draft) => draft.add(node("constructor")), "cannot be the id"],
  ["a missing field", (draft) => draft.add({ id: "x" }), 'needs a string as its "kind"'],
  ["an unknown module", (draft) => draft.add(node("x", { module: "module.absent" })), "not a module"],
  [
    "an unknown kind of reference",
    (draft) => draft.add(node("x", { references: () => [{ subject: { kind: "var" } }] })),
    '"var"',
  ],
  ["an unknown vertex", (draft) => draft.connect("a", "b", { kind: "x" }), 'No vertex has the id "a"'],
  ["no reason", (draft) => draft.connect("a", "b"), "needs a reason"],
  ["a throw", () => JSON.parse("{"), "Mine stopped the build"],
  ["a promise", async () => {}, "must be synchronous"],
])("a transformer with %s gives an error", async (_, transform, detail) => {
  expect((await withTransformer(transform)).diagnostics).toEqual([
    expect.objectContaining({ severity: "error", detail: expect.stringContaining(detail) }),
  ]);
});

test("a list that is not of transformers is a TypeError", async () => {
  await expect(graphOf(text, { transformers: () => [1] })).rejects.toThrow(TypeError);
});

test.each([
  [{ target: ["not an address"] }, 'error: Invalid target "not an address"'],
  [{ target: ["terraform_data.first"], exclude: ["terraform_data.second"] }, "error: Invalid combination of arguments"],
  [{ exclude: ["terraform_data.frist"] }, "warning: Address matches nothing"],
])("the selection %j gives %s", async (options, expected) => {
  expect(briefly((await graphOf(text, options)).diagnostics)).toEqual([expected]);
});

test.each([2, 5])("a graph past a limit of %d vertices is refused", async (vertices) => {
  const { diagnostics } = await graphOf(text, {}, { limits: { vertices } });
  expect(diagnostics.map(({ summary }) => summary)).toEqual(["Limit exceeded: vertices"]);
});

test("the graph is the same on every build, and graphology's libraries accept it", async () => {
  const [first, second] = [await graphOf(text), await graphOf(text)];
  expect(JSON.stringify(first.graph)).toBe(JSON.stringify(second.graph));
  expect(hasCycle(first.graph)).toBe(false);
  const waves = [BUILT_IN, "terraform_data.first (expand)", "root"].map((id) =>
    first.graph.getNodeAttribute(id, "wave"),
  );
  expect(waves).toEqual([1, 2, 4]);
});

describe("a cycle", () => {
  const marked = (graph) => graph.filterEdges((_key, { cycle }) => cycle).map((key) => graph.source(key));

  test("is explained by its shortest loop, which survives reduction", async () => {
    const source =
      locals("a = local.b", "b = local.c", "c = [local.a, local.d]", "d = local.c") + output("x", "local.a");
    const { graph, diagnostics } = await graphOf(source, { reduce: true });
    expect(briefly(diagnostics)).toEqual([
      "error: Cycle: local.a (expand), local.b (expand), local.c (expand), local.d (expand) @4",
    ]);
    expect(diagnostics[0].detail).toContain("local.d (expand) waits for local.c (expand)\n    main.tf:5: d = local.c");
    expect(marked(graph)).toEqual(["local.c (expand)", "local.d (expand)"]);
    expect(graph.mapNodes((_id, { wave }) => wave)).toEqual([1, 1, 1, 1, 2, 3]);
  });

  test("says where an edge comes from something unseen", async () => {
    const { diagnostics } = await graphOf({
      "main.tf": call("m", "./m", "depends_on = [terraform_data.a]") + resource("a", "input = module.m[*].x"),
      "m/main.tf": output("x", "1"),
    });
    expect(diagnostics[0].detail).toContain("depends_on on a module holds back everything inside it");
    expect(diagnostics[0].detail).toContain("reference to the whole of module.m");
  });

  test("says where an edge comes from a validation", async () => {
    const validation = block("validation", "condition = var.a != local.b", 'error_message = "No."');
    const { diagnostics } = await graphOf(block('variable "a"', validation) + locals("b = var.a"));
    expect(diagnostics[0].detail).toContain("Whatever reads var.a waits for its validation");
  });

  test("is reported once for each component", async () => {
    const { diagnostics } = await graphOf(
      locals("a = local.b", "b = local.a", "c = [local.a, local.d]", "d = local.c"),
    );
    expect(diagnostics).toHaveLength(2);
  });

  test("of 20,000 is marked whole, with a short message", async () => {
    const lines = Array.from({ length: 20_000 }, (_, at) => `v${at} = local.v${(at + 1) % 20_000}`);
    const { graph, diagnostics } = await graphOf(locals(lines.join("\n")), { reduce: true });
    expect(diagnostics[0].summary).toMatch(/and 19988 more$/);
    expect(diagnostics[0].detail.length).toBeLessThan(10_000);
    expect(marked(graph)).toHaveLength(20_000);
  });
});

test("refuses references to a whole module whose edges would outgrow the limit", async () => {
  const names = Array.from({ length: 20 }, (_, at) => `n${at}`);
  const files = {
    "main.tf": call("m", "./m") + locals(...names.map((name) => `${name} = module.m`)),
    "m/main.tf": names.map((name) => output(name, "1")).join(""),
  };
  const within = async (vertices) => briefly((await graphOf(files, {}, { limits: { vertices } })).diagnostics);
  expect(await within(100)).toEqual(["error: Limit exceeded: vertices"]);
  expect(await within(140)).toEqual([]);
});
