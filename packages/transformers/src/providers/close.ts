import { usersOf } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import { moduleRoleOf, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

const reason = { kind: "close", note: "A provider is closed after all that use it." };

export class CloseProviderTransformer implements StandardTransformer {
  readonly name = "CloseProviderTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    // A module's (close) waits for the providers inside it, and a provider's for those that call it. Neither uses them.
    const closers = new Set<DraftVertex>();
    for (const provider of draft.providerVertices) {
      const users = usersOf<GraphNode>(provider).filter(
        (user) => user !== provider && !closers.has(user) && moduleRoleOf(user.value) !== "end",
      );
      const close = draft.addVertex(provider.value.providerCloser());
      closers.add(close);
      for (const vertex of [provider, ...users]) draft.graph.link(close, vertex, reason);
    }
    return [];
  }
}
