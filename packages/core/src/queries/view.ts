import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Digraph, reach, type Vertex } from "../graph/digraph";
import type { DependencyGraph, VertexAttributes } from "../graph/graph";
import { emptyGraph } from "../graph/publish";
import { essentialLinks } from "../graph/reduce";
import { contract } from "./contract";
import { vertexFinder } from "./lookup";

export interface ViewOptions {
  /** Drop each edge that a longer path implies, as `tofu graph` does. The edges inside a cycle stay. */
  readonly reduce?: boolean | undefined;
  /** Keep only resources, data sources and the providers that supply functions, with the paths between them. */
  readonly resources?: boolean | undefined;
  /** Keep only this address, what it waits for, and what waits for it. */
  readonly focus?: string | undefined;
  /** With `focus`: how many edges to follow in each direction. */
  readonly depth?: number | undefined;
}

export interface ViewResult {
  /** A new graph; empty after an error. Its vertices keep the waves that they have in the whole. */
  readonly graph: DependencyGraph;
  readonly diagnostics: readonly Diagnostic[];
}

type View = Digraph<VertexAttributes>;

export function viewGraph(graph: DependencyGraph, options: ViewOptions = {}): ViewResult {
  const found = options.focus === undefined ? undefined : vertexFinder(graph)(options.focus);
  const diagnostics = [...checkDepth(options), ...(found?.diagnostics ?? [])];
  if (diagnostics.length > 0) return { graph: emptyGraph([]), diagnostics };

  let view = toView(graph);
  if (options.resources) view = onlyResources(view, found?.ids ?? []);
  if (found !== undefined) narrow(view, found.ids, options.depth);
  return { graph: fromView(view, graph, options.reduce === true), diagnostics };
}

function checkDepth({ focus, depth }: ViewOptions): Diagnostic[] {
  if (depth === undefined) return [];
  if (focus === undefined) return [error("Invalid depth", "A depth counts edges from a focus. Give a focus too.")];
  const isValid = depth >= 0 && Math.floor(depth) === depth;
  return isValid ? [] : [error("Invalid depth", "A depth is a whole number of edges, 0 or more.")];
}

function onlyResources(view: View, focus: readonly string[]): View {
  const kept = new Set(view.vertices.filter(isShownWithResources));
  const focused = verticesOf(view, focus);
  if (!focused.some((vertex) => kept.has(vertex))) for (const vertex of focused) kept.add(vertex);
  return contract(view, kept);
}

function isShownWithResources({ value: { kind, bookkeeping }, in: users }: Vertex<VertexAttributes>): boolean {
  if (kind === "provider") return users.some(({ reasons }) => reasons.some(({ kind }) => kind === "provider-function"));
  return !bookkeeping && (kind === "resource" || kind === "data" || kind === "ephemeral");
}

function narrow(view: View, focus: readonly string[], depth: number | undefined): void {
  const starts = verticesOf(view, focus);
  const [below, above] = [reach(starts, "out", depth), reach(starts, "in", depth)];
  view.remove(new Set(view.vertices.filter((vertex) => !below.has(vertex) && !above.has(vertex))));
}

function verticesOf(view: View, ids: readonly string[]): Vertex<VertexAttributes>[] {
  return ids.flatMap((id) => view.get(id) ?? []);
}

function toView(graph: DependencyGraph): View {
  const view: View = new Digraph();
  graph.forEachNode((id, attributes) => view.add(id, attributes));
  graph.forEachEdge((_key, { reasons }, source, target) => {
    const [from, to] = [view.get(source), view.get(target)];
    if (from !== undefined && to !== undefined) view.link(from, to, [...reasons]);
  });
  return view;
}

function fromView(view: View, whole: DependencyGraph, reduce: boolean): DependencyGraph {
  const shows = (id: string): boolean => view.get(id) !== undefined;
  const graph = emptyGraph(whole.getAttribute("assumedEdges").filter(({ from, to }) => shows(from) && shows(to)));
  for (const { id, value } of view.vertices) graph.addNode(id, { ...value });
  for (const { from, to, reasons } of reduce
    ? essentialLinks(view.vertices)
    : view.vertices.flatMap(({ out }) => out)) {
    const key = whole.directedEdge(from.id, to.id);
    const attributes = key === undefined ? { reasons } : { ...whole.getEdgeAttributes(key) };
    graph.addDirectedEdgeWithKey(`e${graph.size}`, from.id, to.id, attributes);
  }
  return graph;
}
