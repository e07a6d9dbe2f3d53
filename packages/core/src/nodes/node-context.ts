import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { ValueReport } from "@tfwalk/hcl/values/report";

export interface ValueResult {
  /** Undefined after an error. */
  readonly value: ValueReport | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** What the walk gives to a node that a transformer of your own has added. */
export interface NodeContext {
  readonly signal: AbortSignal;
  /**
   * Evaluates an expression in each instance of the node's module. Whatever it refers to must be among the node's
   * references, or the value may not be ready.
   */
  evaluate(expression: string): Promise<readonly (ValueResult & { readonly module: string })[]>;
}
