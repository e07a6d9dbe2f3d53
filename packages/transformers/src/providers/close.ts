import type { Draft } from "@tfwalk/core/graph/draft";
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
      // A module's (close) waits for the providers inside it, but does not use them.
      const users = provider.in.filter(({ from }) => !(from.value instanceof ModuleCloseNode));
      const close = draft.addVertex(new ProviderCloseNode(provider.value));
      draft.graph.link(close, provider, [reason]);
      for (const { from } of users) if (from !== provider) draft.graph.link(close, from, [reason]);
    }
    return [];
  }
}
