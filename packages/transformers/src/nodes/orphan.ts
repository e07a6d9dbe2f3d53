import type { Draft } from "@tfwalk/core/graph/draft";
import { OrphanNode } from "@tfwalk/core/nodes/orphan";
import { placementOf } from "@tfwalk/core/state/placement";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** An instance that a block no longer has gets no vertex here, since only the walk knows a block's instances. */
export class OrphanTransformer implements StandardTransformer {
  readonly name = "OrphanTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const stored of draft.inputs.state.instances) {
      const placement = placementOf(stored.address, draft.config);
      if (placement.kind === "opaque" || (placement.kind === "declared" && stored.deposed === undefined)) continue;
      draft.addVertex(new OrphanNode(stored, placement));
    }
    return [];
  }
}
