import type { Config } from "@tfwalk/core/config/model";
import type { PlanResult } from "@tfwalk/core/walk/result";
import { startWalk, type PlanOptions } from "./start-walk";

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

/** Builds the graph of one root module, walks it, and reports what would change. */
export async function planConfig(config: Config, options: PlanOptions): Promise<PlanResult> {
  const { walk, diagnostics, gaps } = await startWalk(config, options);
  try {
    const result = walk?.result() ?? NOT_WALKED;
    return { ...result, diagnostics: [...diagnostics, ...result.diagnostics], gaps: [...gaps, ...result.gaps] };
  } finally {
    await walk?.close();
  }
}
