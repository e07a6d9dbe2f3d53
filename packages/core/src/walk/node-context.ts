import { hasErrors, refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import type { Config } from "../config/model";
import type { GraphNode, GraphNodeExecutable } from "../nodes/capabilities";
import type { WalkParts } from "./assemble";
import { reportEvaluation, type ValueResult } from "./evaluation-report";
import { Interrupted } from "./passes";

/** What the walk gives to a node that a transformer of your own has added. */
export interface NodeContext {
  readonly signal: AbortSignal;
  /**
   * Evaluates an expression in each instance of the node's module. Whatever it refers to must be among the node's
   * references, or the value may not be ready.
   */
  evaluate(expression: string): Promise<readonly (ValueResult & { readonly module: string })[]>;
}

/** Runs a node that is not tfwalk's own. What it throws is its own failure, and no bug of the walk. */
export async function executeCustomNode(
  node: GraphNodeExecutable,
  config: Config,
  parts: WalkParts,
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

export function isExecutable(node: GraphNode): node is GraphNodeExecutable<unknown> {
  return "execute" in node;
}
