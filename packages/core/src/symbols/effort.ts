import { isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { Budget } from "@tfwalk/hcl/eval/budget";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Environment, Scope } from "@tfwalk/hcl/eval/scope";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import type { Value } from "@tfwalk/hcl/values/value";
import { refusedFiles } from "../files/refused";

/** A call takes about this much more of the stack than a level of an expression does. */
const LEVELS_PER_CALL = 4;
/** A call or a reference takes about as long as this many steps of an expression. */
const STEPS_PER_CALL = 50;
/**
 * Both results of `?:` are evaluated, so recursion always goes on down to the limit on nesting. Plain recursion gets
 * there once. Recursion that forks gets there exponentially often, so each time costs many steps.
 */
const STEPS_AT_BOTTOM = 5000;

const noFiles = refusedFiles("A symbol library reads no files. Read the file in the module, and pass its text in.");

/** One call into a library from outside. All that it leads to shares one budget, so recursion cannot run away. */
export class Effort {
  readonly environment: Environment;
  readonly #budget: Budget;
  #depth = 0;

  constructor(outside: Pick<Environment, "limits" | "directory" | "reportGap" | "warn">) {
    this.environment = { ...outside, files: noFiles, homeDirectory: undefined };
    this.#budget = new Budget(outside.limits);
  }

  /** The value, or the first error. */
  evaluate(expression: Expression, names: Omit<Scope, "environment">): Value | Diagnostic {
    // A name that fails must get past `try` in this expression. Around the call to the library, `try` may catch it.
    const causes = new Map<Diagnostic, Diagnostic>();
    const resolve: Scope["resolve"] = (traversal) => {
      const found = names.resolve(traversal);
      if ("value" in found) return found;
      const standing = { ...found, uncatchable: true } as const;
      causes.set(standing, found);
      return standing;
    };
    return this.deeper(expression.range, () => {
      const scope = { ...names, environment: this.environment, resolve };
      const { value, diagnostics } = evaluate(expression, scope, this.#budget);
      const errors = diagnostics.filter(isError).map((diagnostic) => causes.get(diagnostic) ?? diagnostic);
      return errors.find(({ uncatchable }) => uncatchable) ?? errors[0] ?? value;
    });
  }

  deeper<Result>(range: Range, work: () => Result): Result | Diagnostic {
    const { nesting } = this.environment.limits;
    const isAtBottom = this.#depth * LEVELS_PER_CALL >= nesting;
    try {
      this.#budget.spend(isAtBottom ? STEPS_AT_BOTTOM : STEPS_PER_CALL);
    } catch (thrown) {
      if (thrown instanceof Refusal) return thrown.at(range);
      throw thrown;
    }
    if (isAtBottom) {
      const what = `This chain of ${this.#depth} calls and references in a symbol library`;
      return limitExceeded("nesting", nesting, what).at(range);
    }
    this.#depth++;
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }
}
