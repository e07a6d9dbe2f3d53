import type { GraphNode } from "../nodes/capabilities";
import { componentsOf } from "./components";
import { cycleOf, type Cycle } from "./cycles";
import type { Vertex } from "./digraph";

/** Sets the `wave` of each vertex of a whole graph, and finds its cycles. The members of a cycle share a wave. */
export function numberWaves(vertices: readonly Vertex<GraphNode>[]): Cycle[] {
  if (numberAcyclicWaves(vertices)) return [];
  for (const vertex of vertices) vertex.wave = 0;
  return componentsOf(vertices).flatMap((component) => {
    const links = component.flatMap(({ out }) => out);
    // Only the members of this component have no wave yet.
    const isCycle = links.some(({ to }) => to.wave === 0);
    const wave = 1 + links.reduce((highest, { to }) => Math.max(highest, to.wave), 0);
    for (const vertex of component) vertex.wave = wave;
    return (isCycle ? cycleOf(component) : undefined) ?? [];
  });
}

/** False where a cycle leaves some vertices waiting for ever. */
export function numberAcyclicWaves<T>(vertices: readonly Vertex<T>[]): boolean {
  const waiting = vertices.map(({ out }) => out.length);
  const ready = vertices.filter(({ out }) => out.length === 0);
  for (const vertex of ready) vertex.wave = 1;
  // The queue runs wave by wave, so the last dependency to finish has the highest.
  for (const { wave, in: links } of ready) {
    for (const { from } of links) {
      if ((waiting[from.index] = (waiting[from.index] ?? 0) - 1) > 0) continue;
      from.wave = wave + 1;
      ready.push(from);
    }
  }
  return ready.length === vertices.length;
}
