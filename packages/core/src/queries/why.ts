import { warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { DependencyGraph, Edge } from "../graph/graph";
import { appendTo } from "../lists";
import { vertexFinder, withoutPart } from "./lookup";

export interface WhyResult {
  /** A shortest chain, each edge starting where the one before it ends. Empty where neither waits for the other. */
  readonly edges: readonly Edge[];
  /** The chain runs the other way: it is `to` that waits for `from`. */
  readonly reversed: boolean;
  /** Set where an address named a part of a value: the whole declarations that the chain is about instead. */
  readonly widenedTo?: { readonly from: string; readonly to: string };
  readonly diagnostics: readonly Diagnostic[];
}

type EdgesFrom = (id: string) => readonly Edge[];

/** The last edge of a chain, and what the whole chain costs a reader. */
interface Arrival {
  readonly edge: Edge;
  readonly before: Arrival | undefined;
  readonly cost: number;
}

/** Explains why `from` waits for `to`. Each is a plain address or a vertex name. */
export function why(graph: DependencyGraph, from: string, to: string): WhyResult {
  const find = vertexFinder(graph);
  const [first, second] = [find(from), find(to)];
  const diagnostics = [...first.diagnostics, ...second.diagnostics];
  if (diagnostics.length > 0) return { edges: [], reversed: false, diagnostics };

  const chain = chainBetween(graph, ...separate(first.ids, second.ids));
  const widenedTo = { from: withoutPart(from, find, graph), to: withoutPart(to, find, graph) };
  const widened = [
    ...new Map([
      [from, widenedTo.from],
      [to, widenedTo.to],
    ]),
  ].filter(([asked, whole]) => asked !== whole);
  if (widened.length === 0) return { ...chain, diagnostics };
  return { ...chain, widenedTo, diagnostics: widened.map(([asked, whole]) => notFollowed(asked, whole)) };
}

function notFollowed(asked: string, whole: string): Diagnostic {
  const detail = `The graph joins whole declarations, so this answer is about ${whole}. It may not hold for ${asked}, which need not even exist.`;
  return warning("Attribute not followed", detail);
}

function chainBetween(
  graph: DependencyGraph,
  sources: ReadonlySet<string>,
  targets: ReadonlySet<string>,
): Pick<WhyResult, "edges" | "reversed"> {
  const ways = waysThrough(graph);
  for (const reversed of [false, true]) {
    for (const edgesFrom of ways) {
      const edges = reversed ? shortestChain(targets, sources, edgesFrom) : shortestChain(sources, targets, edgesFrom);
      if (edges.length > 0) return { edges, reversed };
    }
  }
  return { edges: [], reversed: false };
}

/**
 * Where one side holds the other, as a module does, the question is about the rest of it. Two instances of a module
 * are compared without what they share. When both are the same vertex, the caller is asking for a cycle through it.
 */
function separate(first: readonly string[], second: readonly string[]): [ReadonlySet<string>, ReadonlySet<string>] {
  const [sources, targets] = [new Set(first), new Set(second)];
  const onlySources = new Set(first.filter((id) => !targets.has(id)));
  const onlyTargets = new Set(second.filter((id) => !sources.has(id)));
  if (onlyTargets.size > 0) return [onlySources.size > 0 ? onlySources : sources, onlyTargets];
  if (onlySources.size > 0) return [onlySources, targets];
  const one = new Set(first.slice(0, 1));
  return [one, one];
}

/** A chain that is certain beats a shorter one that is assumed, so real edges are tried alone first. */
function waysThrough(graph: DependencyGraph): EdgesFrom[] {
  const real: EdgesFrom = (id) => graph.mapOutEdges(id, (_key, { reasons }, from, to) => ({ from, to, reasons }));
  const assumed = new Map<string, Edge[]>();
  for (const edge of graph.getAttribute("assumedEdges")) if (graph.hasNode(edge.to)) appendTo(assumed, edge.from, edge);
  return assumed.size === 0 ? [real] : [real, (id) => [...real(id), ...(assumed.get(id) ?? [])]];
}

/** Breadth first. Among chains of one length, the one with the fewest edges that no expression shows wins. */
function shortestChain(sources: ReadonlySet<string>, targets: ReadonlySet<string>, edgesFrom: EdgesFrom): Edge[] {
  const seen = new Set<string>();
  let layer = new Map<string, Arrival | undefined>([...sources].map((id) => [id, undefined]));
  while (layer.size > 0) {
    const next = new Map<string, Arrival>();
    let best: Arrival | undefined;
    for (const [id, before] of layer) {
      for (const edge of edgesFrom(id)) {
        const cost = (before?.cost ?? 0) + readingCost(edge);
        if (seen.has(edge.to) || cost >= (next.get(edge.to)?.cost ?? Infinity)) continue;
        const arrival = { edge, before, cost };
        next.set(edge.to, arrival);
        if (targets.has(edge.to) && cost < (best?.cost ?? Infinity)) best = arrival;
      }
    }
    if (best !== undefined) return chainTo(best);
    for (const id of next.keys()) seen.add(id);
    layer = next;
  }
  return [];
}

function readingCost({ reasons }: Edge): number {
  return reasons.some(({ range, note }) => range !== undefined && note === undefined) ? 0 : 1;
}

function chainTo(last: Arrival): Edge[] {
  const edges: Edge[] = [];
  for (let arrival: Arrival | undefined = last; arrival !== undefined; arrival = arrival.before)
    edges.push(arrival.edge);
  return edges.reverse();
}
