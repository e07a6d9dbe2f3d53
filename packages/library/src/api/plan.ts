import type { PlanResult } from "@tfwalk/core/reports/result";
import type { PlanOptions } from "@tfwalk/engine/start-walk";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import { planShapes } from "../arguments/options";
import { checkOptions } from "../arguments/shape";
import { modelOf, type Config } from "./load";

/** Walks the graph and evaluates the configuration. Problems are in the result, which is frozen; none is thrown. */
export async function plan(config: Config, options: PlanOptions = {}): Promise<PlanResult> {
  checkOptions("plan()", options, planShapes);
  const model = modelOf(config);
  const [{ planConfig }, { freeze }] = await Promise.all([import("@tfwalk/engine/plan"), import("immer")]);
  return freeze(cloneable(await planConfig(model, options)), true);
}
