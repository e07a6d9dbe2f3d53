import type { Draft } from "@tfwalk/core/graph/draft";
import { LocalNode } from "@tfwalk/core/nodes/local";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

export class LocalTransformer implements StandardTransformer {
  readonly name = "LocalTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const tree of draft.config.modules.values()) {
      for (const local of tree.module.locals.values()) draft.addVertex(new LocalNode(tree, local));
    }
    return [];
  }
}
