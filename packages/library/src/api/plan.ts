import type { PlanResult } from "@tfwalk/core/walk/result";
import { planShapes } from "../arguments/options";
import { checkOptions } from "../arguments/shape";
import { modelOf, type Config } from "./load";
import type { PlanOptions } from "@tfwalk/engine/start-walk";

/** Walks the graph and evaluates the configuration. Problems are in the result, which is frozen; none is thrown. */
export async function plan(config: Config, options: PlanOptions = {}): Promise<PlanResult> {
  checkOptions("plan()", options, planShapes);
  const model = modelOf(config);
  const [{ planConfig }, { freeze }] = await Promise.all([import("@tfwalk/engine/plan"), import("immer")]);
  return freeze(await planConfig(model, options), true);
}
