import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** Removes each provider that nothing waits for, and then each that only such a provider waited for. */
export class PruneProviderTransformer implements StandardTransformer {
  readonly name = "PruneProviderTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const assumed = new Set(draft.assumedEdges.map(({ to }) => to));
    const users = new Map<DraftVertex, number>();
    const unused = new Set<DraftVertex>();
    for (const vertex of draft.providerVertices) {
      if (assumed.has(vertex.id)) continue;
      users.set(vertex, vertex.inDegree);
      if (vertex.inDegree === 0) unused.add(vertex);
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
