import type { Diagnostic } from "../diagnostics/diagnostic";
import { ValueError } from "../diagnostics/failure";
import type { Range } from "../diagnostics/range";
import { needsNewerRelease } from "../releases";
import type { BinaryExpression, BinaryOperator, UnaryExpression } from "../syntax/ast";
import { calculate, compare, isArithmetic } from "../values/arithmetic";
import { equals } from "../values/equality";
import { withMarks, withoutMarks } from "../values/marking";
import { DECLARED_SECRET, INEXACT, NO_MARKS, SECRET } from "../values/marks";
import { negate } from "../values/number";
import { boolType, numberType, type Type } from "../values/type";
import { marksWhileWaiting, unknownFrom } from "../values/unknown";
import { boolValue, NOT_NULL, NumberValue, unknownValue, type Value } from "../values/value";
import type { Run } from "./run";

export function evaluateUnary({ operator, operand, range }: UnaryExpression, run: Run): Value {
  const type = operator === "!" ? boolType : numberType;
  const errorCount = run.errors.length;
  const value = convertOperand(run.evaluate(operand), type, operand.range, run);
  if (value === undefined || run.errors.length > errorCount) return unknownValue(type, undefined);
  if (value.kind === "null") return failOnNull(operator, type, range, run);
  return value.kind === "unknown"
    ? withMarks(withoutMarks(invert(value)), marksWhileWaiting(value, value.origin))
    : invert(value);
}

function invert(value: Value): Value {
  if (value.kind === "bool") return withMarks(boolValue(!value.value), value.marks);
  if (value.kind === "number") return new NumberValue(negate(value.value), value.marks & ~INEXACT, value.precision);
  return unknownFrom(value.type, [value], NOT_NULL);
}

export function evaluateBinary({ first, rest, range }: BinaryExpression, run: Run): Value {
  const errorCount = run.errors.length;
  let left = run.evaluate(first);
  let leftRange = first.range;
  for (let at = 0; at < rest.length; at++) {
    const { operator, operand } = rest[at] as BinaryExpression["rest"][number];
    if (operator === "&&" || operator === "||") {
      const leftErrors = run.takeErrors(errorCount);
      const right = run.evaluate(operand);
      const rightSide = { value: right, errors: run.takeErrors(errorCount), range: operand.range };
      left = applyLogic(operator, { value: left, errors: leftErrors, range: leftRange }, rightSide, run);
    } else if (operator === "==" || operator === "!=") {
      const right = run.evaluate(operand);
      run.budget.spendOnSize(Math.min(left.size, right.size));
      if (run.errors.length > errorCount) left = unknownValue(boolType, undefined);
      else {
        const same = compareForEquality(left, right, range, run);
        left = operator === "==" ? same : invert(same);
      }
    } else {
      const given = run.evaluate(operand);
      const a = convertOperand(left, numberType, leftRange, run);
      const b = convertOperand(given, numberType, operand.range, run);
      if (a !== undefined && b !== undefined && run.errors.length === errorCount)
        left = applyNumeric(operator, a, b, range, run);
      else left = unknownValue(isArithmetic(operator) ? numberType : boolType, undefined);
    }
    if (rest.length > 1) leftRange = first.range.through(operand.range);
  }
  return left;
}

/** Whether a value is null tells nothing of the secrets inside it. */
function compareForEquality(left: Value, right: Value, range: Range, run: Run): Value {
  const same = equals(left, right);
  const inner = same.marks & SECRET & ~(left.marks | right.marks);
  if (inner === NO_MARKS || (left.kind !== "null" && right.kind !== "null")) return same;
  if ((inner & DECLARED_SECRET) !== 0)
    needsNewerRelease("nullComparison", { environment: run.scope.environment, range });
  return withoutMarks(same, inner);
}

function convertOperand(value: Value, type: Type, range: Range, run: Run): Value | undefined {
  return run.convert(value, type, "Invalid operand", "This operand", range);
}

function failOnNull(operator: string, type: Type, range: Range, run: Run): Value {
  run.fail("Operation failed", `An operand of ${operator} is null. Test for null first, or give a default.`, range);
  return unknownValue(type, undefined);
}

/** Arithmetic on anything but small integers takes about this many steps' time. */
const BIG_NUMBER_STEPS = 40;

function applyNumeric(
  operator: Exclude<BinaryOperator, "&&" | "||" | "==" | "!=">,
  left: Value,
  right: Value,
  range: Range,
  run: Run,
): Value {
  if (left.kind === "null" || right.kind === "null") {
    return failOnNull(operator, isArithmetic(operator) ? numberType : boolType, range, run);
  }
  if (!isArithmetic(operator)) return compare(operator, left, right);
  if (left.kind !== "number" || right.kind !== "number") return unknownFrom(numberType, [left, right], NOT_NULL);
  try {
    const result = calculate(operator, left, right);
    if (typeof result.value !== "number") run.budget.spend(BIG_NUMBER_STEPS);
    return result;
  } catch (failure) {
    if (!(failure instanceof ValueError)) throw failure;
    run.fail("Operation failed", `This cannot be worked out: ${failure.message}.`, range);
    return unknownValue(numberType, undefined);
  }
}

interface Side {
  readonly value: Value;
  readonly errors: readonly Diagnostic[];
  readonly range: Range;
}

/** Either side can decide the result, and then hides an error or an unknown in the other. */
function applyLogic(operator: "&&" | "||", leftSide: Side, rightSide: Side, run: Run): Value {
  const left = convertOperand(leftSide.value, boolType, leftSide.range, run);
  const right = convertOperand(rightSide.value, boolType, rightSide.range, run);
  if (left === undefined || right === undefined) return unknownValue(boolType, undefined);
  const marks = left.marks | right.marks;
  const deciding = operator === "||";
  const decides = (value: Value): boolean =>
    value.kind !== "unknown" && (value.kind === "bool" && value.value) === deciding;
  if (decides(left) || decides(right)) {
    run.restoreErrors(decides(left) ? leftSide.errors : rightSide.errors);
    return withMarks(boolValue(deciding), marks);
  }
  const mayDecide = (value: Value, { errors }: Side): boolean => value.kind === "unknown" && errors.length === 0;
  if (
    mayDecide(left, leftSide) ||
    (mayDecide(right, rightSide) && (leftSide.errors.length === 0 || right.origin?.offline === true))
  ) {
    return unknownFrom(boolType, [left, right], NOT_NULL);
  }
  if (leftSide.errors.length + rightSide.errors.length > 0) {
    run.restoreErrors([...leftSide.errors, ...rightSide.errors]);
    return unknownValue(boolType, undefined);
  }
  if (left.kind === "null" || right.kind === "null")
    return failOnNull(operator, boolType, leftSide.range.through(rightSide.range), run);
  return withMarks(boolValue(!deciding), marks);
}
