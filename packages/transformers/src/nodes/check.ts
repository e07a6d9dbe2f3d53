import { inModule } from "@tfwalk/core/addresses/instance";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Check, ModuleTree } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { CheckNode, CheckReportNode } from "@tfwalk/core/nodes/check";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

export class CheckTransformer implements StandardTransformer {
  readonly name = "CheckTransformer";

  transform(draft: Draft): readonly Diagnostic[] {
    for (const tree of draft.config.modules.values()) {
      for (const check of tree.module.checks.values()) addCheck(draft, tree, check);
    }
    return [];
  }
}

function addCheck(draft: Draft, tree: ModuleTree, check: Check): void {
  const assertions = draft.addVertex(new CheckNode(tree, check));
  const report = draft.addVertex(new CheckReportNode(tree, check));
  const announced = { kind: "check", range: check.range, note: "A check is announced before any part of it runs." };
  draft.graph.connect(assertions, report, announced);

  if (check.data === undefined) return;
  const data = draft.graph.get(`${inModule(tree.path, formatResource(check.data.address))} (expand)`);
  if (data === undefined) return;
  draft.graph.connect(data, report, announced);
  const note = "A check reads its own data source, whether or not an assertion uses it.";
  draft.graph.connect(assertions, data, { kind: "check", range: check.data.range, note });
}
