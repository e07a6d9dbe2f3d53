import { hasErrors, refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import type { Config } from "../config/model";
import type { Cancellation } from "../evaluation/cancellation";
import { Interrupted, type Passes } from "../evaluation/passes";
import type { Scopes } from "../evaluation/scopes";
import type { GraphNodeExecutable } from "../nodes/capabilities";
import type { NodeContext } from "../nodes/node-context";
import { reportEvaluation } from "../reports/evaluation";

/** Runs a node that is not tfwalk's own. What it throws is its own failure, and no bug of the walk. */
export async function executeCustomNode(
  node: GraphNodeExecutable,
  config: Config,
  parts: { readonly scopes: Scopes; readonly passes: Passes; readonly cancellation: Cancellation },
  showSensitive: boolean,
): Promise<readonly Diagnostic[]> {
  const evaluate: NodeContext["evaluate"] = async (text) => {
    const { expression, diagnostics } = parseExpression(new SourceFile(`<${node.id}>`, text), config.limits);
    const instances = parts.scopes.realOf(config.modules.get(node.module) ?? config.root);
    return parts.passes.map(instances, (scope) => ({
      module: scope.instance.address,
      ...(hasErrors(diagnostics)
        ? { value: undefined, diagnostics }
        : reportEvaluation(scope.with({ adHoc: true }).evaluate(expression), showSensitive)),
    }));
  };
  try {
    const result: unknown = await node.execute({ signal: parts.cancellation.signal, evaluate });
    return Array.isArray(result) ? (result as Diagnostic[]) : [];
  } catch (thrown) {
    if (thrown instanceof Interrupted) throw thrown;
    return [refusal("Graph node failed", `${node.id} threw ${String(thrown)}`, node.range)];
  }
}
