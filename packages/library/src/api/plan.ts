import type { PlanResult } from "@tfwalk/core/reports/result";
import type { PlanOptions } from "@tfwalk/engine/start-walk";
import { cloneable, resultsArePlain } from "@tfwalk/hcl/diagnostics/cloneable";
import { planShapes } from "../arguments/options";
import { checkOptions } from "../arguments/shape";
import { modelOf, type Config } from "./load";

/** Walks the graph and evaluates the configuration. Problems are in the result, which is frozen; none is thrown. */
export async function plan(config: Config, options: PlanOptions = {}): Promise<PlanResult> {
  checkOptions("plan()", options, planShapes);
  const model = modelOf(config);
  const result = await (await import("@tfwalk/engine/plan")).planConfig(model, options);
  return resultsArePlain() ? result : (await import("immer")).freeze(cloneable(result), true);
}
