import type { GraphNode } from "../nodes/capabilities";
import { componentsOf } from "./components";
import { cycleOf, type Cycle } from "./cycles";
import type { Digraph, Vertex } from "./digraph";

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
  const waiting = new Int32Array(vertices.length);
  const ready: Vertex<T>[] = [];
  vertices.forEach((vertex, index) => {
    if ((waiting[index] = vertex.out.length) > 0) return;
    vertex.wave = 1;
    ready.push(vertex);
  });
  // The queue runs wave by wave, so the last dependency to finish has the highest.
  for (let at = 0; at < ready.length; at++) releaseDependents(ready[at] as Vertex<T>, waiting, ready);
  return ready.length === vertices.length;
}

function releaseDependents<T>({ wave, lastIn }: Vertex<T>, waiting: Int32Array, ready: Vertex<T>[]): void {
  for (let link = lastIn; link !== undefined; link = link.previousIn) {
    const { from } = link;
    if ((waiting[from.index] = (waiting[from.index] ?? 0) - 1) > 0) continue;
    from.wave = wave + 1;
    ready.push(from);
  }
}

/** Lowest wave first, and within a wave in the order of the graph. */
export function byWave<T>(vertices: readonly Vertex<T>[]): Vertex<T>[] {
  const nextOfWave = new Int32Array(vertices.length + 2);
  vertices.forEach(({ wave }) => (nextOfWave[wave + 1] as number)++);
  let total = 0;
  for (let wave = 1; total < vertices.length; wave++) nextOfWave[wave] = total += nextOfWave[wave] as number;
  const order = vertices.slice();
  vertices.forEach((vertex) => (order[(nextOfWave[vertex.wave] as number)++] = vertex));
  return order;
}

export function byWaveAndName<T>(graph: Digraph<T>): Vertex<T>[] {
  const order = byWave(graph.vertices);
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && order[end]?.wave === order[start]?.wave) end++;
    if (end - start === 1) continue;
    // Plain text sorts with no call for each comparison.
    const ids = order.slice(start, end).map(({ id }) => id);
    ids.sort().forEach((id, at) => (order[start + at] = graph.get(id) as Vertex<T>));
  }
  return order;
}
