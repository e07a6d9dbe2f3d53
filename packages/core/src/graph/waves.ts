import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { componentsOf } from "./components";
import { cycleError, shortestLoop } from "./cycles";
import type { Link, Vertex } from "./digraph";

export interface Waves<T> {
  /** By the index of each vertex. The members of a cycle share a wave. */
  readonly waves: Uint32Array;
  /** A shortest loop of each cycle, with its error. */
  readonly cycles: readonly { readonly loop: readonly Link<T>[]; readonly diagnostic: Diagnostic }[];
}

/** Numbers the waves of a whole graph, which may have cycles. */
export function wavesOf<T>(vertices: readonly Vertex<T>[]): Waves<T> {
  const waves = new Uint32Array(vertices.length);
  const cycles: Waves<T>["cycles"][number][] = [];
  for (const component of componentsOf(vertices)) {
    let highest = 0;
    let isCycle = false;
    for (const { out } of component) {
      for (const { to } of out) {
        // Only the members of this component have no wave yet.
        const wave = waves[to.index] ?? 0;
        isCycle ||= wave === 0;
        if (wave > highest) highest = wave;
      }
    }
    for (const { index } of component) waves[index] = highest + 1;
    if (!isCycle) continue;
    const loop = shortestLoop(component);
    cycles.push({ loop, diagnostic: cycleError(component, loop) });
  }
  return { waves, cycles };
}
