import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { declarationOf, type GraphNode } from "../nodes/capabilities";
import type { Digraph, Vertex } from "./digraph";

/** The block whose `create_before_destroy` a resource follows: its own, or that of one which needs it. */
export interface CreateFirstSource {
  readonly address: string;
  readonly range: Range | undefined;
}

/** By the address of each resource block whose replacements create first. */
export type CreateFirst = ReadonlyMap<string, CreateFirstSource>;

/**
 * `create_before_destroy` spreads to all that its resource waits for, or there would be a cycle.
 * `settings` takes the place of what some blocks say, to try an edit.
 */
export function findCreateFirst(planGraph: Digraph<GraphNode>, settings?: ReadonlyMap<string, boolean>): CreateFirst {
  const sources = new Map<Vertex<GraphNode>, CreateFirstSource>();
  for (const vertex of planGraph.vertices) {
    const resource = vertex.value.kind === "resource" ? declarationOf(vertex.value) : undefined;
    if (resource?.kind !== "resource") continue;
    const { address } = vertex.value;
    if (settings?.get(address) ?? resource.createBeforeDestroy) {
      sources.set(vertex, { address, range: resource.createBeforeDestroyRange ?? resource.range });
    }
  }
  // A map is visited in the order of insertion, so this search is breadth first and names the nearest source.
  for (const [{ out }, source] of sources) for (const { to } of out) if (!sources.has(to)) sources.set(to, source);
  const resources = [...sources].filter(([{ value }]) => declarationOf(value)?.kind === "resource");
  return new Map(resources.map(([{ value }, source]) => [value.address, source]));
}
