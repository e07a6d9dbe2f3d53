import { resolveLimits } from "@tfwalk/core/limits";
import type { LanguageLimits } from "@tfwalk/hcl/limits";

export interface LimitOptions {
  readonly limits?: Partial<Pick<LanguageLimits, "nesting" | "valueSize" | "steps">> | undefined;
}

export function limitsOf(options: LimitOptions): LanguageLimits {
  const { limits, diagnostics } = resolveLimits(options.limits);
  if (diagnostics[0] !== undefined) throw new TypeError(diagnostics[0].detail);
  return limits;
}
