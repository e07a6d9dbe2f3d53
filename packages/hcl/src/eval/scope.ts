import type { Diagnostic } from "../diagnostics/diagnostic";
import type { Environment } from "../environment";
import type { HclFunction } from "../functions/define";
import type { CallExpression, Traversal } from "../syntax/ast";
import type { Value } from "../values/value";
import type { Reuse } from "./reuse";

export type { Environment };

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
  /** Scopes that have the same built-in functions and the same environment may share one. */
  readonly reuse?: Reuse | undefined;
  resolve(traversal: Traversal): Resolution | Diagnostic;
  findFunction(call: CallExpression): HclFunction | Diagnostic;
}

/** After an error, the value is an unknown that must not be used. */
export interface Evaluation {
  readonly value: Value;
  readonly diagnostics: readonly Diagnostic[];
}
