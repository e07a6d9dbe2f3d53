import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import { isProvider } from "@tfwalk/core/nodes/capabilities";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** Removes each provider that nothing waits for, and then each that only such a provider waited for. */
export class PruneProviderTransformer implements StandardTransformer {
  readonly name = "PruneProviderTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const assumed = new Set(draft.assumedEdges.map(({ to }) => to));
    const users = new Map<DraftVertex, number>();
    const unused = new Set<DraftVertex>();
    for (const vertex of draft.graph.vertices) {
      if (!isProvider(vertex.value) || assumed.has(vertex.id)) continue;
      users.set(vertex, vertex.in.length);
      if (vertex.in.length === 0) unused.add(vertex);
    }
    for (const { out } of unused) {
      for (const { to } of out) {
        const count = users.get(to);
        if (count === 1) unused.add(to);
        else if (count !== undefined) users.set(to, count - 1);
      }
    }
    draft.remove(unused);
    return [];
  }
}
