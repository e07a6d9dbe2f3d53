import type { Diagnostic, Gap } from "../diagnostics/diagnostic";
import type { FileSystem } from "../file-system";
import type { HclFunction } from "../functions/define";
import type { LanguageLimits } from "../limits";
import type { CallExpression, Traversal } from "../syntax/ast";
import type { Value } from "../values/value";

/** What is the same for every expression of one run. */
export interface Environment {
  readonly files: FileSystem;
  /** The absolute folder that relative paths start from. */
  readonly directory: string;
  readonly homeDirectory: string | undefined;
  readonly limits: LanguageLimits;
  reportGap(gap: Gap): void;
}

export interface Resolution {
  readonly value: Value;
  /** How many of the traversal's steps lead to `value`. The evaluator applies the rest. */
  readonly consumed: number;
}

/** Gives names their meaning. The evaluator binds `for` variables itself, and asks here for all else. */
export interface Scope {
  readonly environment: Environment;
  /** Sends `try` and `can` to `findFunction` too, so that it can refuse them. */
  readonly forbidsCalls?: boolean;
  resolve(traversal: Traversal): Resolution | Diagnostic;
  findFunction(call: CallExpression): HclFunction | Diagnostic;
}

/** After an error, the value is an unknown that must not be used. */
export interface Evaluation {
  readonly value: Value;
  readonly diagnostics: readonly Diagnostic[];
}
