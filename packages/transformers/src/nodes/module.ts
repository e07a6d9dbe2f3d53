import type { Draft } from "@tfwalk/core/graph/draft";
import { isCalled, ModuleCloseNode, ModuleExpandNode } from "@tfwalk/core/nodes/module";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** Adds the vertices of module calls early, so that a provider function in `count` or `for_each` gets its edge. */
export class ModuleTransformer implements StandardTransformer {
  readonly name = "ModuleTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const tree of draft.config.modules.values()) {
      if (!isCalled(tree)) continue;
      const expand = draft.addVertex(new ModuleExpandNode(tree));
      const close = draft.addVertex(new ModuleCloseNode(tree));
      const note = "A module is done only after its instances are decided.";
      draft.graph.connect(close, expand, { kind: "module-close", range: tree.caller.call.range, note });
    }
    return [];
  }
}
