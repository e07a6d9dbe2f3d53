import { buildGraph, listGraph } from "@tfwalk/library/api/build-graph";
import { load } from "@tfwalk/library/api/load";
import { viewGraph } from "@tfwalk/library/api/queries";
import {
  block,
  BUILT_IN,
  call,
  dependenciesOf,
  edgeLines,
  graphOf,
  locals,
  output,
  REQUIRES_BUILT_IN,
  resource,
} from "@tfwalk/library/test-support/graphs";
import fc from "fast-check";

const settings = { seed: 20240401, numRuns: 60 };
const ALIASES = ["blue", "green"];
const requiresAliases = REQUIRES_BUILT_IN.replace(
  'terraform" }',
  'terraform", configuration_aliases = [terraform.blue, terraform.green] }',
);

/** Each place where a call can stand: the text of the declaration, and the vertex that holds the call. */
const places = [
  (name, value) => [locals(`${name} = ${value}`), `local.${name} (expand)`],
  (name, value) => [output(name, value), `output.${name} (expand)`],
  (name, value) => [resource(name, `input = "a\${${value}}"`), `terraform_data.${name} (expand)`],
  (name, value) => [resource(name, `count = length(${value})`), `terraform_data.${name} (expand)`],
  (name, value) => [call(name, "LEAF", `text = ${value}`), `module.${name}.var.text (expand, input)`],
  (name, value) => [call(name, "LEAF", `for_each = toset([${value}])`), `module.${name} (expand)`],
  (name, value) => [
    block(`check "${name}"`, block("assert", `condition = ${value} != local.base`, 'error_message = "No."')),
    `check.${name} (expand)`,
  ],
];

const aliasOrDefault = fc.constantFrom(undefined, ...ALIASES);
const moduleShape = (depth) =>
  fc.record({
    calls: fc.array(fc.record({ place: fc.constantFrom(...places), alias: aliasOrDefault }), { maxLength: 4 }),
    handed: fc.record({
      default: fc.constantFrom("inherit", undefined, ...ALIASES),
      blue: aliasOrDefault,
      green: aliasOrDefault,
    }),
    children: depth === 0 ? fc.constant([]) : fc.array(moduleShape(depth - 1), { maxLength: 2 }),
  });

/** Writes a module's file, and works out the supplier of each call from the names that the module sees. */
function write(shape, { folder, prefix, seen }, files, expected) {
  const parts = [folder === "" ? REQUIRES_BUILT_IN : requiresAliases, locals('base = "x"')];
  if (folder === "") parts.push(...ALIASES.map((alias) => block('provider "terraform"', `alias = "${alias}"`)));
  shape.calls.forEach(({ place, alias }, at) => {
    const [text, vertex] = place(`c${at}`, `provider::terraform::${alias ? `${alias}::` : ""}encode_expr(local.base)`);
    parts.push(text.replace("LEAF", `./${folder.replace(/[^/]+/g, "..")}leaf`));
    expected.push([prefix + vertex, seen[alias ?? "default"]]);
  });
  shape.children.forEach((child, at) => {
    // A default configuration that is only inherited cannot be handed on.
    const handed = Object.entries(child.handed)
      .filter(([, given]) => given !== "inherit")
      .map(([name, given]) => [
        name,
        given ?? (shape.handed.default === "inherit" && folder !== "" ? "blue" : undefined),
      ]);
    const spell = (alias = "default") => (alias === "default" ? "terraform" : `terraform.${alias}`);
    const entries = handed.map(([name, given]) => `${spell(name)} = ${spell(given)}`);
    const order = at > 0 ? `depends_on = [module.m${at - 1}]` : "";
    parts.push(call(`m${at}`, `./m${at}`, `providers = { ${entries.join(", ")} }`, order));
    const childSeen = {
      ...seen,
      ...Object.fromEntries(handed.map(([name, given]) => [name, seen[given ?? "default"]])),
    };
    write(child, { folder: `${folder}m${at}/`, prefix: `${prefix}module.m${at}.`, seen: childSeen }, files, expected);
  });
  files[`${folder}main.tf`] = parts.join("");
}

/** With `minimal`, also checks that no edge of the reduction is implied. */
function expectReduction(graph, minimal) {
  const reduced = viewGraph(graph, { reduce: true }).graph;
  const closure = new Map(graph.mapNodes((id) => [id, dependenciesOf(graph, id)]));
  const sorted = (ids) => [...ids].sort();
  expect(reduced.mapNodes((id) => sorted(dependenciesOf(reduced, id)))).toEqual([...closure.values()].map(sorted));
  const isImplied = (_key, _edge, from, to) => reduced.outNeighbors(from).some((other) => closure.get(other).has(to));
  if (minimal) expect(reduced.filterEdges(isImplied)).toEqual([]);
  return reduced;
}

test("every call has a path to its supplier, before and after reduction", async () => {
  const property = fc.asyncProperty(moduleShape(3), async (shape) => {
    const files = { "leaf/main.tf": block('variable "text"', 'default = ""') };
    const expected = [];
    const seen = { default: BUILT_IN, blue: `${BUILT_IN}.blue`, green: `${BUILT_IN}.green` };
    write(shape, { folder: "", prefix: "", seen }, files, expected);

    const { graph, diagnostics } = await graphOf(files);
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    const callEdges = graph.filterEdges((_key, { reasons }) =>
      reasons.some(({ kind }) => kind === "provider-function"),
    );
    expect(callEdges.map((key) => graph.extremities(key)).sort()).toEqual(expected.sort());
    const reduced = expectReduction(graph, true);
    expect(expected.filter(([caller, supplier]) => !dependenciesOf(reduced, caller).has(supplier))).toEqual([]);
  });
  await fc.assert(property, settings);
});

const tangle = fc.array(fc.record({ isResource: fc.boolean(), reads: fc.array(fc.nat(), { maxLength: 4 }) }), {
  minLength: 1,
  maxLength: 40,
  size: "max",
});

function tangleText(items, acyclic) {
  const nameOf = (at) => `${items[at].isResource ? "terraform_data" : "local"}.n${at}`;
  const declare = ({ isResource, reads }, at) => {
    const value = `[${acyclic && at === 0 ? "" : reads.map((read) => nameOf(read % (acyclic ? at : items.length)))}]`;
    return isResource ? resource(`n${at}`, `input = ${value}`) : locals(`n${at} = ${value}`);
  };
  return items.map(declare).join("");
}

test("reduction keeps reachability, and leaves no implied edge outside cycles", async () => {
  const property = fc.asyncProperty(tangle, fc.boolean(), async (items, acyclic) => {
    expectReduction((await graphOf(tangleText(items, acyclic))).graph, acyclic);
  });
  await fc.assert(property, settings);
});

test("the view of resources keeps exactly the paths between them", async () => {
  const property = fc.asyncProperty(tangle, fc.boolean(), async (items, acyclic) => {
    const { graph } = await graphOf(tangleText(items, acyclic));
    const view = viewGraph(graph, { resources: true }).graph;
    const resourcesBelow = (from, id) =>
      [...dependenciesOf(from, id)].filter((other) => other.startsWith("terraform_data")).sort();
    expect(view.order).toBe(items.filter(({ isResource }) => isResource).length);
    expect(view.mapNodes((id) => resourcesBelow(view, id))).toEqual(view.mapNodes((id) => resourcesBelow(graph, id)));
  });
  await fc.assert(property, settings);
});

test("the view of resources is the same whether it is reduced at once or afterwards", async () => {
  const property = fc.asyncProperty(tangle, async (items) => {
    const { graph } = await graphOf(tangleText(items, true));
    const afterwards = viewGraph(viewGraph(graph, { resources: true }).graph, { reduce: true });
    expect(edgeLines(viewGraph(graph, { resources: true, reduce: true }).graph)).toEqual(edgeLines(afterwards.graph));
  });
  await fc.assert(property, settings);
});

test("a focus within the view of resources is that view, focused", async () => {
  const property = fc.asyncProperty(tangle, fc.boolean(), fc.option(fc.nat(3)), async (items, acyclic, depth) => {
    const { graph } = await graphOf(tangleText(items, acyclic));
    const all = viewGraph(graph, { resources: true }).graph;
    for (const focus of all.nodes().slice(0, 3)) {
      const options = { focus, depth: depth ?? undefined };
      const view = viewGraph(graph, { ...options, resources: true }).graph;
      expect(edgeLines(view)).toEqual(edgeLines(viewGraph(all, options).graph));
    }
  });
  await fc.assert(property, settings);
});

test("listGraph, buildGraph and viewGraph agree, with cycles too", async () => {
  const listed = (graph) => ({
    nodes: graph.mapNodes((id, attributes) => ({ id, ...attributes })),
    edges: graph.mapEdges((_key, attributes, from, to) => ({ from, to, ...attributes })),
  });
  const property = fc.asyncProperty(tangle, fc.boolean(), fc.boolean(), async (items, acyclic, reduce) => {
    const config = await load({ files: { "main.tf": tangleText(items, acyclic) }, env: {} });
    const { graph, ...findings } = buildGraph(config, { reduce });
    expect(listGraph(config, { reduce })).toEqual({ ...listed(graph), ...findings });
    expect(listed(viewGraph(buildGraph(config).graph, { reduce }).graph)).toEqual(listed(graph));
  });
  await fc.assert(property, { ...settings, numRuns: 30 });
});
