import type { FunctionReport } from "@tfwalk/core/reports/result";
import type { PlanOptions } from "@tfwalk/engine/start-walk";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { planShapes } from "../arguments/options";
import { checkOptions } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export interface FunctionsResult {
  readonly functions: readonly FunctionReport[];
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** The kinds of gap that can hide a function. */
const HIDING = new Set(["missing-plugin", "deferred"]);

/**
 * Every function of every provider that a module requires, called or not. It walks the graph, since a provider's
 * functions may depend on its configuration. Unset variables are unknown.
 */
export async function listFunctions(config: Config, options: PlanOptions = {}): Promise<FunctionsResult> {
  checkOptions("listFunctions()", options, planShapes);
  const { startWalk } = await import("@tfwalk/engine/start-walk");
  const model = modelOf(config);
  const offering = { trees: model.modules.values(), startAll: true };
  const started = await startWalk(model, { ...options, unknownVariables: true }, offering);
  const { walk, calls, offers, diagnostics, gaps } = started;
  try {
    return cloneable({
      functions: walk?.functions(calls, offers) ?? [],
      diagnostics: [...diagnostics, ...(walk?.diagnostics() ?? [])],
      gaps: [...gaps, ...(walk?.parts.notes.gaps().filter(({ kind }) => HIDING.has(kind)) ?? [])],
    });
  } finally {
    await started.close();
  }
}
