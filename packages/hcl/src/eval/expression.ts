import { refusal, type Diagnostic } from "../diagnostics/diagnostic";
import type { Expression, Literal } from "../syntax/ast";
import { parseNumber } from "../values/number";
import { boolValue, nullValue, numberValue, stringValue, type Value } from "../values/value";
import { Budget } from "./budget";
import { evaluateCall } from "./call-expression";
import { evaluateObject, evaluateTuple } from "./collections";
import { evaluateConditional } from "./conditional";
import { evaluateFor } from "./for";
import { evaluateBinary, evaluateUnary } from "./operators";
import { FAILED, Run } from "./run";
import type { Evaluation, Scope } from "./scope";
import { applySteps, evaluateTraversal } from "./steps";
import { evaluateTemplate } from "./template";

/** Evaluations that are parts of one piece of work share a `budget`. */
export function evaluate(
  expression: Expression,
  scope: Scope,
  budget = new Budget(scope.environment.limits),
): Evaluation {
  const run = new Run(scope, budget, evaluateNode);
  try {
    const value = run.evaluate(expression);
    if (run.standingErrors !== undefined) return { value: FAILED, diagnostics: [...run.standingErrors.values()] };
    return run.errors.length === 0
      ? { value, diagnostics: run.errors }
      : { value: FAILED, diagnostics: upToRefusal(run.errors) };
  } catch (failure) {
    if (!isOverflow(failure)) throw failure;
    const detail = "This expression is deeper or larger than Node.js can hold. Split it into local values.";
    return { value: FAILED, diagnostics: [refusal("Expression too large", detail, expression.range)] };
  }
}

/** Once a limit is passed, every later part fails for the same reason. */
function upToRefusal(errors: readonly Diagnostic[]): readonly Diagnostic[] {
  const first = errors.findIndex(({ uncatchable }) => uncatchable);
  return first < 0 ? errors : errors.slice(0, first + 1);
}

/** The limits can be raised past those of the runtime. */
function isOverflow(failure: unknown): boolean {
  return /^RangeError: (Maximum call stack|Invalid (string|array) length)/.test(String(failure));
}

function evaluateNode(expression: Expression, run: Run): Value {
  switch (expression.kind) {
    case "traversal":
      return evaluateTraversal(expression, run);
    case "call":
      return evaluateCall(expression, run);
    case "string":
      return stringValue(expression.value);
    case "number":
      return evaluateNumber(expression, run);
    case "template":
      return evaluateTemplate(expression, run);
    case "object":
      return evaluateObject(expression, run);
    case "bool":
      return boolValue(expression.value);
    case "null":
      return nullValue();
    case "binary":
      return evaluateBinary(expression, run);
    case "access":
      return applySteps(run.evaluate(expression.source), expression.steps, 0, run);
    case "conditional":
      return evaluateConditional(expression, run);
    case "tuple":
      return evaluateTuple(expression, run);
    case "for":
      return evaluateFor(expression, run);
    case "unary":
      return evaluateUnary(expression, run);
    case "parentheses":
      return run.evaluate(expression.inner);
    case "invalid":
      return run.report(refusal("Invalid expression", "Fix the syntax of this expression.", expression.range));
  }
}

const SMALL_NUMBERS = Array.from({ length: 100 }, (_, number) => numberValue(number));

// A fraction or a large number takes long division to read, which a loop should not repeat.
const slowNumbers = new WeakMap<Literal, Value>();

function evaluateNumber(literal: Extract<Literal, { kind: "number" }>, run: Run): Value {
  if (literal.digits.length < 3) return SMALL_NUMBERS[Number(literal.digits)] ?? numberValue(Number(literal.digits));
  const remembered = slowNumbers.get(literal);
  if (remembered !== undefined) return remembered;
  const number = parseNumber(literal.digits);
  if (number === undefined)
    return run.fail("Invalid number literal", "Write a number such as 12, 1.5 or 2e3.", literal.range);
  const value = numberValue(number);
  if (typeof number !== "number") slowNumbers.set(literal, value);
  return value;
}
