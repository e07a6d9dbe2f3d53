import { error, type Diagnostic } from "../diagnostics/diagnostic";
import { Refusal, ValueError } from "../diagnostics/failure";
import type { Range } from "../diagnostics/range";
import type { Expression, Traversal } from "../syntax/ast";
import { convert } from "../values/convert";
import { dynamicType, type Type } from "../values/type";
import { unknownValue, type Value } from "../values/value";
import type { Budget } from "./budget";
import { Reuse, WORTH_REUSING } from "./reuse";
import type { Scope } from "./scope";

/** Stands for the value of an expression that failed. */
export const FAILED: Value = unknownValue(dynamicType, undefined);
const NO_ERRORS: readonly Diagnostic[] = [];

/** A `for` variable. Its loop sets the value anew for each element. */
export interface Binding {
  readonly name: string | undefined;
  value: Value;
  readonly outer: Binding | undefined;
}

/**
 * The state of one evaluation. A part that fails adds an error and yields an unknown, so that its neighbours are
 * checked too. Whoever may ignore a part, as `?:` and `try` do, takes the part's errors back out.
 */
export class Run {
  readonly scope: Scope;
  readonly budget: Budget;
  readonly errors: Diagnostic[] = [];
  /** Errors that stand even in a part that is ignored, such as a reference to something undeclared. */
  standingErrors: Map<Range, Diagnostic> | undefined;
  bindings: Binding | undefined;
  /** Counts what a reused result would skip: gaps, and calls to functions that are not built in. */
  effects = 0;
  private reuse: Reuse | undefined;
  private readonly evaluateNode: (expression: Expression, run: Run) => Value;

  constructor(scope: Scope, budget: Budget, evaluateNode: (expression: Expression, run: Run) => Value) {
    this.scope = scope;
    this.budget = budget;
    this.reuse = scope.reuse;
    this.evaluateNode = evaluateNode;
  }

  evaluate(expression: Expression): Value {
    try {
      const { budget, reuse } = this;
      const before = budget.spend(1);
      const { kind } = expression;
      if (kind === "traversal" || kind === "string" || kind === "number") return this.evaluateNode(expression, this);
      const reused = reuse?.hasResults === true ? reuse.find(expression, this) : undefined;
      if (reused !== undefined) {
        budget.save(reused.steps);
        return reused.result;
      }
      const { saved } = budget;
      const { effects } = this;
      const errorCount = this.errors.length;
      const value = this.evaluateNode(expression, this);
      const steps = budget.steps - before;
      if (steps > WORTH_REUSING && this.effects === effects && this.errors.length === errorCount)
        (this.reuse ??= new Reuse()).keep(expression, value, steps + budget.saved - saved, this);
      return value;
    } catch (failure) {
      if (!(failure instanceof Refusal)) throw failure;
      return this.report(failure.at(expression.range));
    }
  }

  /** Reads a name and leaves no trace, since it may stand where this evaluation does not go. */
  peek(traversal: Traversal): Value | undefined {
    const { standingErrors } = this;
    const errorCount = this.errors.length;
    this.standingErrors = undefined;
    const value = this.evaluate(traversal);
    this.standingErrors = standingErrors;
    return this.takeErrors(errorCount).some(({ uncatchable }) => uncatchable) ? undefined : value;
  }

  /** A run that shares this one's budget, and nothing else. */
  nested(scope: Scope): Run {
    return new Run(scope, this.budget, this.evaluateNode);
  }

  report(diagnostic: Diagnostic): Value {
    this.errors.push(diagnostic);
    return FAILED;
  }

  fail(summary: string, detail: string, range: Range): Value {
    return this.report(error(summary, detail, range));
  }

  /** Removes and returns the errors that came after the first `count`. */
  takeErrors(count: number): readonly Diagnostic[] {
    return this.errors.length === count ? NO_ERRORS : this.errors.splice(count);
  }

  restoreErrors(errors: readonly Diagnostic[]): void {
    for (const diagnostic of errors) this.errors.push(diagnostic);
  }

  /** Undefined after a failure, which is reported as `summary` and a detail that starts with `subject`. */
  convert(value: Value, type: Type, summary: string, subject: string, range: Range): Value | undefined {
    if (value.type === type) return value;
    try {
      return convert(value, type);
    } catch (failure) {
      if (!(failure instanceof ValueError)) throw failure;
      this.fail(summary, `${subject} does not fit: ${failure.message}.`, range);
      return undefined;
    }
  }
}
