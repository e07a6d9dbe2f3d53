import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import type { EdgeReason } from "@tfwalk/core/graph/graph";
import { moduleRoleOf } from "@tfwalk/core/nodes/capabilities";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

interface Bound {
  readonly vertex: DraftVertex;
  readonly reason: EdgeReason;
}

/** Puts each vertex of a module after the module's `(expand)` and before its `(close)`. */
export class ModuleExpansionTransformer implements StandardTransformer {
  readonly name = "ModuleExpansionTransformer";

  transform({ config, graph }: Draft): readonly Diagnostic[] {
    if (config.root.children.size === 0) return [];
    const { starts, ends } = findBounds(graph.vertices);
    for (const vertex of graph.vertices) {
      const node = vertex.value;
      const role = moduleRoleOf(node);
      if (role === "apart") continue;
      // A child's (close) waits for its (expand), so one edge at each end of the pair is enough.
      const start = role === "end" ? undefined : starts.get(node.module);
      const end = role === "start" ? undefined : ends.get(node.module);
      if (start !== undefined) graph.connect(vertex, start.vertex, start.reason);
      if (end !== undefined) graph.connect(end.vertex, vertex, end.reason);
    }
    return [];
  }
}

function findBounds(vertices: readonly DraftVertex[]): Record<"starts" | "ends", Map<string, Bound>> {
  const starts = new Map<string, Bound>();
  const ends = new Map<string, Bound>();
  for (const vertex of vertices) {
    const node = vertex.value;
    const role = moduleRoleOf(node);
    if (role === "start") {
      const note = "Everything in a module waits for the count, for_each and depends_on of its call.";
      starts.set(node.address, { vertex, reason: { kind: "module-expand", range: node.range, note } });
    } else if (role === "end") {
      const note = "A module is done only when everything in it is.";
      ends.set(node.address, { vertex, reason: { kind: "module-close", range: node.range, note } });
    }
  }
  return { starts, ends };
}
