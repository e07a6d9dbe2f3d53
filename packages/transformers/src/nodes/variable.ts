import type { Draft } from "@tfwalk/core/graph/draft";
import { isCalled } from "@tfwalk/core/nodes/module";
import { RootVariableNode, VariableInputNode, VariableValidationNode } from "@tfwalk/core/nodes/variable";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** A variable has two vertices, so that its validations can read things that in turn read other variables. */
export class VariableTransformer implements StandardTransformer {
  readonly name = "VariableTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const tree of draft.config.modules.values()) {
      for (const variable of tree.module.variables.values()) {
        const input = draft.addVertex(
          isCalled(tree) ? new VariableInputNode(tree, variable) : new RootVariableNode(tree, variable),
        );
        const validation = draft.addVertex(new VariableValidationNode(tree, variable));
        const note = "A variable is validated once it has its value.";
        draft.graph.connect(validation, input, { kind: "variable", range: variable.range, note });
      }
    }
    return [];
  }
}
