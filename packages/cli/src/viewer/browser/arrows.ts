import type { Box } from "./box";
import { gather, isCall, isFolded, shortestPath, type Bits } from "./folding";
import type { Edge, Graph, Vertex } from "./graph";
import { CROWD, type Scope } from "./scope";

/** All the ways in which one box needs another. */
export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  /** The first edge of each way. The rest of it leads through folded vertices. */
  readonly edges: readonly Edge[];
  readonly functions: readonly string[];
  readonly cycle: boolean;
  /** It is drawn only on request, since other arrows imply it or it would crowd them. A call or a cycle never is. */
  readonly hidden: boolean;
  /** It closes a ring of boxes. Unless it is on a cycle, the ring goes through different parts of some box. */
  readonly backward: boolean;
  /** The whole way that starts with one of `edges`. */
  pathFrom(first: Edge): Edge[];
}

type Draft = { -readonly [Field in keyof Arrow]: Arrow[Field] } & { isImplied: boolean };

/** In a crowded picture, boxes of these kinds touch nearly all others. */
const QUIET_KINDS = new Set(["variable", "validation", "output", "provider", "order"]);

export function arrowsOf(graph: Graph, scope: Scope, allEdges: boolean): Arrow[] {
  const margin = new Set(scope.margin);
  const drafts = draftsOf(graph, scope).filter(({ from, to }) => !margin.has(from) || !margin.has(to));
  const leaving = Map.groupBy(drafts, ({ from }) => from);
  const focus = scope.trail.at(-1)?.place.kind === "neighbours" ? scope.boxes[0] : undefined;
  const optional = drafts.filter(
    ({ from, to, cycle, functions }) => !cycle && functions.length === 0 && from !== focus && to !== focus,
  );
  for (const arrow of optional) arrow.hidden = isClutter(arrow, scope, leaving);
  // Dropping one arrow at a time keeps every box within reach, even where boxes form a ring.
  const implied = allEdges ? [] : optional.filter(({ isImplied }) => isImplied);
  for (const arrow of implied.sort((a, b) => a.edges.length - b.edges.length)) {
    arrow.hidden ||= leads(arrow.from, arrow.to, leaving, (other) => other !== arrow && !other.hidden);
  }
  const forward = new Set<Arrow>();
  for (const arrow of drafts.filter(({ hidden }) => !hidden).sort(byClaimToRunForward)) {
    arrow.backward = leads(arrow.to, arrow.from, leaving, (other) => forward.has(other));
    if (!arrow.backward) forward.add(arrow);
  }
  return drafts;
}

function isClutter({ from, to }: Arrow, { folds, boxes, trail }: Scope, leaving: ReadonlyMap<Box, unknown>): boolean {
  // Among resources a provider is drawn for its functions. That its resources need it goes without saying.
  if (folds) return to.kind === "provider" && !leaving.has(to);
  if (boxes.length <= CROWD) return false;
  const place = trail.at(-1)?.place.kind;
  if (place !== "module") return place === "neighbours" && (to.kind === "order" || to.kind === "provider");
  return boxes.some(({ kind }) => kind !== from.kind) && (QUIET_KINDS.has(from.kind) || QUIET_KINDS.has(to.kind));
}

function byClaimToRunForward(a: Arrow, b: Arrow): number {
  const isOnLoop = ({ edges }: Arrow): number => Number(edges.some((edge) => edge.isOnLoop));
  return isOnLoop(b) - isOnLoop(a) || b.edges.length - a.edges.length;
}

function draftsOf(graph: Graph, { boxes, margin, folds }: Scope): Draft[] {
  const all = [...boxes, ...margin];
  const holders = new Map(all.flatMap((box) => box.vertices.map((vertex) => [vertex, box] as const)));
  const bits = new Map<Box | undefined, Bits>(all.map((box, at) => [box, 1n << BigInt(at)]));
  const bitOf = (vertex: Vertex): Bits => bits.get(holders.get(vertex)) ?? 0n;
  const passes = (vertex: Vertex): boolean => folds && !holders.has(vertex) && isFolded(vertex);
  const nearest = gather(graph, bitOf, passes);
  const reached = gather(graph, bitOf, () => true);
  const beyond = gather(graph, (vertex) => (holders.has(vertex) ? reached(vertex) & ~bitOf(vertex) : 0n), passes);

  return all.flatMap((from) => {
    const ways = from.vertices.flatMap((vertex) => waysFrom(vertex, nearest, beyond));
    const ends = ways.reduce((sum, way) => sum | way.ends, 0n);
    return all.flatMap((to): Draft | [] => {
      const bit = bits.get(to) ?? 0n;
      if ((ends & bit) === 0n || (to === from && from.shape !== "vertex")) return [];
      const joined = ways.filter((way) => (way.ends & bit) !== 0n);
      const edges = joined.map(({ edge }) => edge);
      const functions = [...new Set(edges.filter(isCall).flatMap((edge) => edge.functions))];
      const pathFrom = (first: Edge): Edge[] => shortestPath([first], (vertex) => holders.get(vertex) === to, passes);
      const cycle = edges.some((edge) => edge.cycle);
      const isImplied = joined.every(({ implied }) => (implied & bit) !== 0n);
      return { from, to, edges, functions, cycle, hidden: false, backward: false, isImplied, pathFrom };
    });
  });
}

/**
 * For each edge of a vertex, the boxes at which it ends, and those that another of its edges reaches by way of a third
 * box. Only the graph's own paths count, since a path through a folded box may not exist. An edge cannot imply itself,
 * so a subnet whose `vpc_id` names two resources shows both.
 */
function waysFrom(
  { needs }: Vertex,
  nearest: (vertex: Vertex) => Bits,
  beyond: (vertex: Vertex) => Bits,
): { edge: Edge; ends: Bits; implied: Bits }[] {
  let [once, twice] = [0n, 0n];
  for (const { to } of needs) {
    twice |= once & beyond(to);
    once |= beyond(to);
  }
  return needs.map((edge) => ({ edge, ends: nearest(edge.to), implied: twice | (once & ~beyond(edge.to)) }));
}

function leads(
  start: Box,
  end: Box,
  leaving: ReadonlyMap<Box, readonly Arrow[]>,
  follows: (arrow: Arrow) => boolean,
): boolean {
  const found = new Set([start]);
  for (const box of found) {
    for (const next of leaving.get(box) ?? []) if (follows(next)) found.add(next.to);
    if (found.has(end)) return true;
  }
  return false;
}
