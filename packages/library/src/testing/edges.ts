import type { DependencyGraph, EdgeReason, VertexAttributes } from "@tfwalk/core/graph/graph";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { checkOptions, shape, texts, type Shapes } from "../arguments/shape";
import { checkedGraph } from "./checked-graph";

/** An edge must pass both filters. A list stands for any of its items. */
export interface EdgeFilters {
  /** The kind of either end, such as `resource`, or of a reason, such as `provider-function`. */
  readonly kind?: string | readonly string[] | undefined;
  /** Either end is this module or lies inside it, as in `module.network`. `""` is the root module alone. */
  readonly module?: string | readonly string[] | undefined;
}

/** All the edges from the vertices of one address to those of another. */
interface Dependency {
  readonly ends: readonly [VertexAttributes, VertexAttributes];
  readonly reasons: EdgeReason[];
}

const someNames = shape("a string, or an array of one or more", (value) => {
  const list = [value].flat();
  return list.length > 0 && texts.fits(list);
});
const filterShapes: Shapes<EdgeFilters> = { kind: someNames, module: someNames };

const STANDARD_KINDS = [
  ...["variable", "local", "output", "resource", "data", "ephemeral", "module", "check", "provider", "action"],
  ...["reference", "depends-on", "provider-function"],
  ...["replace", "stored-dependency", "configured-dependency", "create-before-destroy"],
];

/**
 * One sorted line for each dependency: `output.url -> aws_lb.main (reference)`. No line holds a file name or a position,
 * and the edges that only keep order are left out, so the list changes only when a dependency does.
 */
export function edgesOf(graph: DependencyGraph, filters: EdgeFilters = {}): string[] {
  const dependencies = dependenciesOf(checkedGraph(graph));
  checkOptions("edgesOf()", filters, filterShapes);
  const { kind, module } = filters;
  const kinds = chosen("kind", kind, () => [...STANDARD_KINDS, ...dependencies.flatMap(kindsOf)]);
  const modules = chosen("module", module, () => ["", ...graph.mapNodes((_id, vertex) => moduleOf(vertex))]);
  return dependencies
    .filter((dependency) => kinds?.some((wanted) => kindsOf(dependency).includes(wanted)) ?? true)
    .filter(({ ends }) => modules?.some((wanted) => ends.some((end) => isInModule(end, wanted))) ?? true)
    .map(lineOf)
    .sort();
}

function dependenciesOf(graph: DependencyGraph): Dependency[] {
  const dependencies = new Map<string, Dependency>();
  graph.forEachEdge((_key, { reasons }, _from, _to, from, to) => {
    const written = reasons.filter(({ kind }) => kind !== "module-expand");
    if (written.length === 0 || onlyKeepsOrder(from, to)) return;
    const key = `${nameOf(from)} -> ${nameOf(to)}`;
    const dependency = dependencies.get(key) ?? { ends: [from, to], reasons: [] };
    for (const reason of written) dependency.reasons.push(reason);
    dependencies.set(key, dependency);
  });
  return [...dependencies.values()];
}

/** A module's `(close)` counts as a target, since it stands for the whole module in `depends_on`. */
function onlyKeepsOrder(from: VertexAttributes, to: VertexAttributes): boolean {
  if (from !== to && nameOf(from) === nameOf(to)) return true;
  const countsInstances = to.bookkeeping && to.resourceType !== undefined;
  return (from.bookkeeping && from.kind !== "variable") || (to.bookkeeping && to.kind === "check") || countsInstances;
}

/** In an apply, the removal of an object is told from the other steps of its instance. */
function nameOf({ address, action }: VertexAttributes): string {
  return action === "destroy" || action === "forget" ? `${address} (${action})` : address;
}

/** A misspelt filter would match nothing, and its snapshot would never fail. */
function chosen(name: string, given: EdgeFilters["kind"], known: () => string[]): string[] | undefined {
  if (given === undefined) return undefined;
  const [wanted, names] = [[given].flat(), new Set(known())];
  const unknown = wanted.find((item) => !names.has(item));
  if (unknown === undefined) return wanted;
  const advice = didYouMean(unknown, names) || didYouMean(`module.${unknown}`, names);
  throw new Error(`The graph has no ${name} "${unknown}".${advice}`);
}

function kindsOf({ ends, reasons }: Dependency): string[] {
  return [...ends, ...reasons].map(({ kind }) => kind);
}

function moduleOf({ kind, address, module }: VertexAttributes): string {
  return kind === "module" ? address : module;
}

function isInModule(vertex: VertexAttributes, path: string): boolean {
  return path === "" ? vertex.module === "" : `${moduleOf(vertex)}.`.startsWith(`${path}.`);
}

function lineOf({ ends: [from, to], reasons }: Dependency): string {
  const names = new Set(reasons.map((reason) => reason.function ?? reason.kind));
  return `${nameOf(from)} -> ${nameOf(to)} (${[...names].sort().join(", ")})`;
}
