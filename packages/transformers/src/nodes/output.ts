import type { Draft } from "@tfwalk/core/graph/draft";
import { OutputNode } from "@tfwalk/core/nodes/output";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

export class OutputTransformer implements StandardTransformer {
  readonly name = "OutputTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const tree of draft.config.modules.values()) {
      const isRemoved = draft.inputs.operation.kind === "destroy" && tree.caller === undefined;
      for (const output of tree.module.outputs.values()) draft.addVertex(new OutputNode(tree, output, isRemoved));
    }
    return [];
  }
}
