import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { contract } from "../graph/contract";
import { Digraph, linksTo, reach, reasonsOf, type Vertex } from "../graph/digraph";
import type { DependencyGraph, VertexAttributes } from "../graph/graph";
import { emptyGraph } from "../graph/publish";
import { essentialLinks } from "../graph/reduce";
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
type ViewVertex = Vertex<VertexAttributes>;

const INDIRECT_EDGE_LIMIT = 1_000_000;

export function viewGraph(graph: DependencyGraph, options: ViewOptions = {}): ViewResult {
  const found = options.focus === undefined ? undefined : vertexFinder(graph)(options.focus);
  const diagnostics = [...checkDepth(options), ...(found?.diagnostics ?? [])];
  if (diagnostics.length > 0) return { graph: emptyGraph([]), diagnostics };

  try {
    const view = options.resources ? onlyResources(toView(graph), found?.ids ?? [], options) : toView(graph);
    if (found !== undefined) view.remove(new Set(unrelated(view, verticesOf(view, found.ids), options.depth)));
    return { graph: fromView(view, graph, options), diagnostics };
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return { graph: emptyGraph([]), diagnostics: [thrown.at(undefined)] };
  }
}

function checkDepth({ focus, depth }: ViewOptions): Diagnostic[] {
  if (depth === undefined) return [];
  if (focus === undefined) return [error("Invalid depth", "A depth counts edges from a focus. Give a focus too.")];
  const isValid = depth >= 0 && Math.floor(depth) === depth;
  return isValid ? [] : [error("Invalid depth", "A depth is a whole number of edges, 0 or more.")];
}

function onlyResources(view: View, focus: readonly string[], { reduce, depth }: ViewOptions): View {
  const kept = new Set(view.vertices.filter(isShownWithResources));
  const focused = verticesOf(view, focus);
  if (!focused.some((vertex) => kept.has(vertex))) for (const vertex of focused) kept.add(vertex);
  // Contracting can square the number of links, so what would be dropped afterwards goes first.
  if (focused.length > 0) {
    const starts = focused.filter((vertex) => kept.has(vertex));
    const dropped = new Set(unrelated(view, starts).filter((vertex) => kept.has(vertex)));
    for (const vertex of dropped) kept.delete(vertex);
    view.remove(dropped);
  }
  if (reduce === true && depth === undefined) {
    const essential = new Set(essentialLinks(view.vertices));
    view.retainLinks((link) => essential.has(link) || (kept.has(link.from) && kept.has(link.to)));
  }
  return contract(view, kept, INDIRECT_EDGE_LIMIT);
}

function isShownWithResources(vertex: ViewVertex): boolean {
  const { kind, bookkeeping } = vertex.value;
  if (kind === "provider")
    return linksTo(vertex).some((link) => reasonsOf(link).some(({ kind }) => kind === "provider-function"));
  return !bookkeeping && (kind === "resource" || kind === "data" || kind === "ephemeral");
}

/** The vertices that are neither above nor below one of `starts`, within `depth` links. */
function unrelated(view: View, starts: readonly ViewVertex[], depth?: number): ViewVertex[] {
  const [below, above] = [reach(starts, "out", depth), reach(starts, "in", depth)];
  return view.vertices.filter((vertex) => !below.has(vertex) && !above.has(vertex));
}

function verticesOf(view: View, ids: readonly string[]): ViewVertex[] {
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

function fromView(view: View, whole: DependencyGraph, { reduce, resources }: ViewOptions): DependencyGraph {
  const shows = (id: string): boolean => view.get(id) !== undefined;
  const graph = emptyGraph(whole.getAttribute("assumedEdges").filter(({ from, to }) => shows(from) && shows(to)));
  for (const { id, value } of view.vertices) graph.addNode(id, { ...value });
  const links = reduce ? essentialLinks(view.vertices) : view.vertices.flatMap(({ out }) => out);
  for (const link of links) {
    const { from, to } = link;
    const key = whole.directedEdge(from.id, to.id);
    const attributes = key === undefined ? { reasons: reasonsOf(link) } : { ...whole.getEdgeAttributes(key) };
    graph.addDirectedEdgeWithKey(`e${graph.size}`, from.id, to.id, attributes);
  }
  if (resources) markContractedLoops(graph, whole);
  return graph;
}

/** Marks each edge that stands for a stretch of a reported loop. */
function markContractedLoops(graph: DependencyGraph, whole: DependencyGraph): void {
  const onLoops = whole.filterEdges((_key, { cycle }) => cycle === true);
  const successors = new Map(onLoops.map((key) => whole.extremities(key)));
  for (const from of [...successors.keys()].filter((id) => graph.hasNode(id))) {
    let to = successors.get(from);
    while (to !== undefined && !graph.hasNode(to)) to = successors.get(to);
    if (to !== undefined && graph.hasDirectedEdge(from, to)) graph.setEdgeAttribute(from, to, "cycle", true);
  }
}
