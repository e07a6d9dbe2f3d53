import { inModule } from "@tfwalk/core/addresses/instance";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Check, ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import type { EdgeReason } from "@tfwalk/core/graph/graph";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import { CheckNode, CheckReportNode } from "@tfwalk/core/nodes/check";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

export class CheckTransformer implements StandardTransformer {
  readonly name = "CheckTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    if (draft.inputs.operation.kind === "destroy") return [];
    for (const tree of draft.config.modules.values()) {
      for (const check of tree.module.checks.values()) addCheck(draft, tree, check);
    }
    return [];
  }
}

function addCheck(draft: Draft, tree: ModuleTree, check: Check): void {
  const assertions = draft.addVertex(new CheckNode(tree, check));
  const data = check.data && draft.graph.get(`${inModule(tree.path, formatResource(check.data.address))} (expand)`);
  if (draft.inputs.operation.kind === "plan") {
    const report = draft.addVertex(new CheckReportNode(tree, check));
    const announced = { kind: "check", range: check.range, note: "A check is announced before any part of it runs." };
    draft.graph.connect(assertions, report, announced);
    if (data !== undefined) draft.graph.connect(data, report, announced);
  }
  if (data !== undefined) draft.graph.connect(assertions, data, readsOwnData(data.value));
}

export function readsOwnData({ range }: GraphNode): EdgeReason {
  return { kind: "check", range, note: "A check reads its own data source, whether or not an assertion uses it." };
}
