import type { PlanOptions } from "@tfwalk/engine/options";
import type { MockStub, Unmockable } from "@tfwalk/engine/stubs/mock-text";
import type { MocksResult } from "@tfwalk/engine/stubs/suggest";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import { planShapes } from "../arguments/options";
import { checkOptions } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export type { MocksResult, MockStub, Unmockable };

/** A mock file with a made-up value for each attribute that keeps instances from being listed. */
export async function suggestMocks(config: Config, options: PlanOptions = {}): Promise<MocksResult> {
  const model = modelOf(config);
  checkOptions("suggestMocks()", options, planShapes);
  return cloneable(await (await import("@tfwalk/engine/stubs/suggest")).suggestMocks(model, options));
}
