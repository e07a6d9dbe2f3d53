import type { Draft } from "@tfwalk/core/graph/draft";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import { ProviderCloseNode } from "@tfwalk/core/nodes/close";
import { ModuleCloseNode } from "@tfwalk/core/nodes/module";
import { ProviderNode } from "@tfwalk/core/nodes/provider";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

const reason = { kind: "close", note: "A provider is closed after all that use it." };

export class CloseProviderTransformer implements StandardTransformer {
  readonly name = "CloseProviderTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const provider of draft.graph.vertices) {
      if (!(provider.value instanceof ProviderNode)) continue;
      const users = provider.in
        .map(({ from }) => from)
        .filter((from) => from !== provider && canUseProvider(from.value));
      const close = draft.addVertex(new ProviderCloseNode(provider.value));
      for (const vertex of [provider, ...users]) draft.graph.link(close, vertex, [reason]);
    }
    return [];
  }
}

/** A module's (close) waits for the providers inside it, and a provider's for those that call it. Neither uses them. */
function canUseProvider(node: GraphNode): boolean {
  return !(node instanceof ModuleCloseNode || node instanceof ProviderCloseNode);
}
