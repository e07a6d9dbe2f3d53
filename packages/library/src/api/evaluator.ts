import type { ValueSource } from "@tfwalk/core/explain/explanation";
import type { ValueResult } from "@tfwalk/core/nodes/node-context";
import type { PlanOptions } from "@tfwalk/engine/start-walk";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { planShapes } from "../arguments/options";
import { checkOptions, text } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export interface EvaluatorOptions extends PlanOptions {
  /** The module instance whose names expressions use, such as `module.app[0]`. The default is the root. */
  readonly module?: string | undefined;
}

export interface EvaluationResult extends ValueResult {
  readonly gaps: readonly Gap[];
}

export interface Explanation extends EvaluationResult {
  /** The expression itself, and then each value that it comes from, once. Empty after an error. */
  readonly sources: readonly ValueSource[];
}

/** A finished walk that answers expressions. Its providers stay open until `close`. */
export interface Evaluator {
  /** False where the configuration could not be walked, or has no such module instance. `diagnostics` says why. */
  readonly usable: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
  evaluate(expression: string): Promise<EvaluationResult>;
  /** As `evaluate`, with where the value comes from. Only the attributes and branches that were used are followed. */
  explain(expression: string): Promise<Explanation>;
  /** The names and functions that start with `prefix`. */
  completions(prefix: string): string[];
  close(): Promise<void>;
}

export async function openEvaluator(config: Config, options: EvaluatorOptions = {}): Promise<Evaluator> {
  checkOptions("openEvaluator()", options, { ...planShapes, module: text });
  const { startEvaluator } = await import("./walk-evaluator");
  return startEvaluator(modelOf(config), options);
}
