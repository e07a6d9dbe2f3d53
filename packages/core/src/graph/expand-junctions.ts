import type { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { GraphNode } from "../nodes/capabilities";
import { Digraph, hasUser, reasonsOf, type Link, type Vertex } from "./digraph";
import { FlatGraph, WORD_BITS } from "./flat-graph";
import { foldBelow } from "./fold";
import type { EdgeReason } from "./graph";
import { isJunction, reasonsThrough } from "./junction";
import { essentialLinks } from "./reduce";
import { numberAcyclicWaves } from "./waves";

type NodeVertex = Vertex<GraphNode>;

/** An edge of the result: the link that it starts with, and the vertex where it ends. */
type Path = readonly [first: Link<GraphNode>, to: NodeVertex];

/** Listing every path is cheaper than a sweep up to this many paths for each link. */
const PATHS_PER_LINK = 8;

/**
 * The graph with an edge in place of each path through junctions. With `reduce` it may leave out edges that others imply.
 * Throws a Refusal past `limit` edges.
 */
export function expandJunctions(whole: Digraph<GraphNode>, reduce: boolean, limit: number): Digraph<GraphNode> {
  const isReal = ({ value }: NodeVertex): boolean => !isJunction(value);
  if (whole.vertices.every(isReal)) return whole;
  const graph = reduce ? whole.copy(essentialLinks(whole.vertices)) : whole;
  const firsts = graph.vertices.filter(isReal).flatMap(({ out }) => out.filter(({ to }) => !isReal(to)));
  const size = graph.vertices.reduce((sum, { out }) => sum + out.length, 0);
  const isDense = countPaths(firsts) > PATHS_PER_LINK * size;
  const found = reduce && isDense && numberAcyclicWaves(graph.vertices) ? essentialPaths(graph) : everyPath(firsts);
  const paths: Path[] = [];
  for (const path of found) if (paths.push(path) > limit) throw tooManyEdges(path, limit);

  const result = new Digraph<GraphNode>();
  const copies = whole.vertices.map((vertex) => (isReal(vertex) ? result.add(vertex.id, vertex.value) : vertex));
  const copyOf = ({ index }: NodeVertex): NodeVertex => copies[index] as NodeVertex;
  for (const { out } of whole.vertices.filter(isReal)) {
    for (const link of out) if (isReal(link.to)) result.link(copyOf(link.from), copyOf(link.to), [...reasonsOf(link)]);
  }
  for (const [first, to] of paths) {
    for (const reason of reasonsThrough(first, to)) {
      const reasons = reasonsOf(result.connect(copyOf(first.from), copyOf(to), reason));
      if (reasons.findIndex((other) => isSameReason(other, reason)) < reasons.length - 1) reasons.pop();
    }
  }
  return result;
}

function isSameReason(a: EdgeReason, b: EdgeReason): boolean {
  return a.kind === b.kind && a.note === b.note && a.range === b.range;
}

function tooManyEdges([{ from }, to]: Path, limit: number): Refusal {
  const cause = `An apply orders every instance of a resource against every instance of another, as for ${from.id} and ${to.id}.`;
  return limitExceeded("vertices", limit, `${cause} A plan gives that order in waves. As edges, its size`);
}

/** Two paths to one vertex count twice, so this is an upper bound for the edges. */
function countPaths(firsts: readonly Link<GraphNode>[]): number {
  const counts = new Map<NodeVertex, number>();
  const add = ({ value }: NodeVertex, parts: readonly number[]): number =>
    isJunction(value) ? parts.reduce((sum, part) => sum + part, 0) : 1;
  return firsts.reduce((sum, { to }) => sum + foldBelow(to, counts, below, add), 0);
}

function below({ value, out }: NodeVertex): NodeVertex[] {
  return isJunction(value) ? out.map(({ to }) => to) : [];
}

/** It skips dead ends and runs of junctions with one way on, so its time is in line with the paths that it gives. */
function* everyPath(firsts: readonly Link<GraphNode>[]): Iterable<Path> {
  const [stops, forks] = [new Map<NodeVertex, NodeVertex | null>(), new Map<NodeVertex, NodeVertex[]>()];
  const nextStop = (vertex: NodeVertex, further: readonly (NodeVertex | null)[]): NodeVertex | null => {
    if (!isJunction(vertex.value)) return vertex;
    const ways = [...new Set(further)].filter((way) => way !== null);
    if (ways.length < 2) return ways[0] ?? null;
    forks.set(vertex, ways);
    return vertex;
  };
  for (const first of firsts) {
    const reached = new Set([foldBelow(first.to, stops, below, nextStop)]);
    for (const vertex of reached) {
      if (vertex === null) continue;
      const ways = forks.get(vertex);
      if (ways === undefined) yield [first, vertex];
      else for (const way of ways) reached.add(way);
    }
  }
}

/** The paths that no longer one implies. Each pass settles 32 targets, in O(V + E) time and memory. */
function* essentialPaths(graph: Digraph<GraphNode>): Iterable<Path> {
  const flat = new FlatGraph(graph.vertices);
  const { order } = flat;
  const { starts, ranks: targets } = flat.below;
  const junctions = Uint8Array.from(order, ({ value }) => Number(isJunction(value)));
  const ends = order.filter((vertex) => !isJunction(vertex.value) && hasUser(vertex, isJunction));
  // For each rank, a bit for each target that it is or leads to through junctions alone, and for each that lies further.
  const [near, far] = [new Int32Array(order.length), new Int32Array(order.length)];
  for (let start = 0; start < ends.length; start += WORD_BITS) {
    const batch = ends.slice(start, start + WORD_BITS);
    near.fill(0);
    far.fill(0);
    batch.forEach((end, bit) => (near[flat.rankOf(end)] = 1 << bit));
    for (let rank = flat.rankOf(batch[0] as NodeVertex); rank < order.length; rank++) {
      let next = 0;
      let beyond = 0;
      for (let at = starts[rank] ?? 0, end = starts[rank + 1] ?? 0; at < end; at++) {
        next |= near[targets[at] ?? 0] ?? 0;
        beyond |= far[targets[at] ?? 0] ?? 0;
      }
      if (junctions[rank] === 1) near[rank] = next;
      far[rank] = junctions[rank] === 1 ? beyond : beyond | next;
      const essential = junctions[rank] === 1 ? 0 : next & ~beyond;
      if (essential === 0) continue;
      for (const link of (order[rank] as NodeVertex).out) {
        const bits = isJunction(link.to.value) ? essential & (near[flat.rankOf(link.to)] ?? 0) : 0;
        for (const [bit, end] of bits === 0 ? [] : batch.entries()) if ((bits & (1 << bit)) !== 0) yield [link, end];
      }
    }
  }
}
