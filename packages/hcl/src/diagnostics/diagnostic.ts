import { codeFor } from "./code";
import type { Range } from "./range";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** What programs test, such as `cycle`. It never changes. Only a diagnostic that your own code made can lack one. */
  readonly code?: string | undefined;
  /** OpenTofu's own line wherever it has one, since people search for it. */
  readonly summary: string;
  /** What is wrong, and what to do next. */
  readonly detail: string;
  readonly range?: Range | undefined;
  /** @internal A failure of tfwalk's own, such as a limit. `try` and `can` let it through, or a fallback would pose as the answer. */
  readonly uncatchable?: true;
  /** Set where the source line may hold a secret, so it must not be shown. */
  readonly hideSource?: true;
}

/** Something that OpenTofu would have known and tfwalk does not. */
export interface Gap {
  /** Such as `opaque-module` or `missing-plugin`. More kinds may come. */
  readonly kind: string;
  /** The address or the name of what is affected. */
  readonly subject: string;
  readonly detail: string;
  readonly range?: Range | undefined;
}

export function error(summary: string, detail: string, range?: Range): Diagnostic {
  return { severity: "error", code: codeFor(summary), summary, detail, range };
}

export function warning(summary: string, detail: string, range?: Range): Diagnostic {
  return { severity: "warning", code: codeFor(summary), summary, detail, range };
}

export function refusal(summary: string, detail: string, range?: Range): Diagnostic {
  return { ...error(summary, detail, range), uncatchable: true };
}

export function withCode(code: string, diagnostic: Diagnostic): Diagnostic {
  return { ...diagnostic, code };
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === "error";
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.length > 0 && diagnostics.some(isError);
}
