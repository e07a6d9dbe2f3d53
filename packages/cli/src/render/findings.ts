import type { Diagnostic, Gap } from "@tfwalk/library/index";

/** What every answer comes with. */
export interface Findings {
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

export function exitStatus({ diagnostics }: Pick<Findings, "diagnostics">): 0 | 1 {
  return diagnostics.some(isError) ? 1 : 0;
}
