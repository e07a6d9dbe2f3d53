import type { PlanResult } from "@tfwalk/core/walk/result";
import { planShapes } from "../arguments/options";
import { checkOptions } from "../arguments/shape";
import { modelOf, type Config } from "./load";
import type { PlanOptions } from "./start-walk";

const NOT_WALKED = {
  status: "failed",
  steps: [],
  outputs: {},
  removedOutputs: {},
  resources: [],
  checks: [],
  functions: [],
  diagnostics: [],
  gaps: [],
} as const satisfies PlanResult;

/** Walks the graph and evaluates the configuration. Problems are in the result, which is frozen; none is thrown. */
export async function plan(config: Config, options: PlanOptions = {}): Promise<PlanResult> {
  checkOptions("plan()", options, planShapes);
  const [{ startWalk }, { freeze }] = await Promise.all([import("./start-walk"), import("immer")]);
  const { walk, diagnostics, gaps } = await startWalk(modelOf(config), options);
  try {
    const result = walk?.result() ?? NOT_WALKED;
    return freeze(
      { ...result, diagnostics: [...diagnostics, ...result.diagnostics], gaps: [...gaps, ...result.gaps] },
      true,
    );
  } finally {
    await walk?.close();
  }
}
