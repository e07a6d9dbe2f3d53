import type { PlanOptions } from "@tfwalk/engine/options";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import type { Diagnostic, Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Data } from "@tfwalk/hcl/values/data";
import { planShapes } from "../arguments/options";
import { checkOptions } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export interface TofuJsonResult {
  /** As `tofu show -json PLAN` prints it. Undefined after an error, which an action that is undecided is. */
  readonly document: Readonly<Record<string, Data>> | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

/** Plans, and gives the document that policy tools read. A sensitive value is null unless `showSensitive` is set. */
export async function planAsTofuJson(
  config: Config,
  options: Omit<PlanOptions, "planFile"> = {},
): Promise<TofuJsonResult> {
  const model = modelOf(config);
  checkOptions("planAsTofuJson()", options, planShapes);
  const { planDocument } = await import("@tfwalk/engine/tofu-json/document");
  const { document, ...found } = await planDocument(model, { ...options, planFile: undefined });
  return { document, ...cloneable(found) };
}
