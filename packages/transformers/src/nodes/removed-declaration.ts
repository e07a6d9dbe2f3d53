import type { Draft } from "@tfwalk/core/graph/draft";
import { RemovedModuleNode } from "@tfwalk/core/nodes/module";
import { removedOutputNode } from "@tfwalk/core/nodes/output";
import { placementOf } from "@tfwalk/core/state/placement";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** Adds the modules and the root outputs that only the state has. */
export class RemovedDeclarationTransformer implements StandardTransformer {
  readonly name = "RemovedDeclarationTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    const { state, operation } = draft.inputs;
    for (const { address } of state.instances) {
      // A plan drops the data sources of a removed module from the state.
      if (address.module.length === 0 || (operation.kind !== "plan" && address.resource.mode !== "managed")) continue;
      const placement = placementOf(address, draft.config);
      if (placement.kind !== "removed" || placement.hasModule) continue;
      const node = new RemovedModuleNode(address.module);
      if (draft.graph.get(node.id) === undefined) draft.addVertex(node);
    }
    for (const name of state.outputs.keys()) {
      if (!draft.config.root.module.outputs.has(name)) draft.addVertex(removedOutputNode(name));
    }
    return [];
  }
}
