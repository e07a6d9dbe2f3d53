import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { GraphNode } from "../nodes/capabilities";
import { cycleError } from "./cycle-error";
import type { Link, Vertex } from "./digraph";
import type { Edge } from "./graph";
import { isJunction, reasonsThrough } from "./junction";

/** Links that the search of one component may follow before it settles for the best loop so far. */
const SEARCH_BUDGET = 1_000_000;

export interface Cycle {
  /** All the vertices that wait for each other, by id. */
  readonly members: readonly GraphNode[];
  /** A shortest loop among them. */
  readonly loop: readonly Edge[];
  readonly diagnostic: Diagnostic;
}

/** Undefined for a component of one vertex that does not wait for itself. */
export function cycleOf(component: readonly Vertex<GraphNode>[]): Cycle | undefined {
  const loop = acrossJunctions(shortestLoop(component));
  if (loop.length === 0) return undefined;
  const members = component.map(({ value }) => value).filter((node) => !isJunction(node));
  members.sort((a, b) => (a.id < b.id ? -1 : 1));
  return { members, loop, diagnostic: cycleError(members, loop) };
}

function acrossJunctions(links: readonly Link<GraphNode>[]): Edge[] {
  const firsts = links.filter(({ from }) => !isJunction(from.value));
  return firsts.map((link, at) => {
    const to = (firsts[at + 1] ?? firsts[0] ?? link).from;
    return { from: link.from.id, to: to.id, reasons: reasonsThrough(link, to) };
  });
}

function shortestLoop<T>(component: readonly Vertex<T>[]): Link<T>[] {
  const remaining = new Set(component);
  let best: Link<T>[] = [];
  let spent = 0;
  for (const start of component.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const { loop, steps } = loopThrough(start, remaining, best.length === 0 ? Infinity : best.length - 1);
    best = loop ?? best;
    spent += steps;
    if (spent > SEARCH_BUDGET) break;
    // Every loop through this vertex is accounted for.
    remaining.delete(start);
  }
  return best;
}

function loopThrough<T>(
  start: Vertex<T>,
  allowed: ReadonlySet<Vertex<T>>,
  longest: number,
): { loop?: Link<T>[]; steps: number } {
  const arrivals = new Map<Vertex<T>, Link<T>>();
  const queue = [{ vertex: start, length: 1 }];
  let steps = 0;
  for (const { vertex, length } of queue) {
    if (length > longest) break;
    for (const link of vertex.out) {
      steps++;
      if (link.to === start) return { loop: traceBack(link, arrivals), steps };
      if (!allowed.has(link.to) || arrivals.has(link.to)) continue;
      arrivals.set(link.to, link);
      queue.push({ vertex: link.to, length: length + 1 });
    }
  }
  return { steps };
}

function traceBack<T>(last: Link<T>, arrivals: ReadonlyMap<Vertex<T>, Link<T>>): Link<T>[] {
  const loop = [last];
  for (let link = arrivals.get(last.from); link !== undefined; link = arrivals.get(link.from)) loop.push(link);
  return loop.reverse();
}
