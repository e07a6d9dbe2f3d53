import type { ValidateOptions, ValidateResult } from "@tfwalk/engine/validate/validate";
import { cloneable } from "@tfwalk/hcl/diagnostics/cloneable";
import { planShapes } from "../arguments/options";
import { checkOptions, type Shapes } from "../arguments/shape";
import { modelOf, type Config } from "./load";

export type { ValidateOptions, ValidateResult };

/** Checks a configuration as `tofu validate` does. It needs no variables and no state, and throws no diagnostic. */
export async function validate(config: Config, options: ValidateOptions = {}): Promise<ValidateResult> {
  const { schemaFile, askProviders, providers, pluginDirectories, signal } = planShapes;
  const shapes: Shapes<ValidateOptions> = { schemaFile, askProviders, providers, pluginDirectories, signal };
  checkOptions("validate()", options, shapes);
  const model = modelOf(config);
  const { validateConfig } = await import("@tfwalk/engine/validate/validate");
  return cloneable(await validateConfig(model, options));
}
