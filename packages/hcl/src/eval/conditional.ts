import type { Range } from "../diagnostics/range";
import type { ConditionalExpression, Expression } from "../syntax/ast";
import { withMarks } from "../values/marking";
import { AS_WRITTEN, NO_MARKS, SECRET } from "../values/marks";
import { joinOrigins } from "../values/origin";
import { boolType, dynamicType, type Type } from "../values/type";
import { measureType } from "../values/type-measure";
import { describeType } from "../values/type-text";
import { unify } from "../values/unify";
import { hasOfflineType } from "../values/unknown";
import { PART_SIZE, unknownValue, type Value } from "../values/value";
import { eitherOf } from "./either";
import { FAILED, type Run } from "./run";

const INCONSISTENT = "Inconsistent conditional result types";

export function evaluateConditional({ condition, whenTrue, whenFalse }: ConditionalExpression, run: Run): Value {
  const test = evaluateCondition(condition, run);
  const trueValue = evaluateArm(run, test, true, () => run.evaluate(whenTrue));
  const falseValue = evaluateArm(run, test, false, () => run.evaluate(whenFalse));
  const marks = test.marks | trueValue.marks | falseValue.marks;
  const type = commonType(trueValue, falseValue, run);
  if (type === undefined) {
    const result = inconsistent(trueValue, falseValue, whenTrue.range.through(whenFalse.range), run);
    return result === FAILED ? result : withMarks(result, marks);
  }
  if (test.kind !== "bool") return withMarks(eitherOf(trueValue, falseValue, type, test.origin), marks);

  const [chosen, other] = test.value ? [trueValue, falseValue] : [falseValue, trueValue];
  const { range } = test.value ? whenTrue : whenFalse;
  const result = run.convert(chosen, type, INCONSISTENT, "This result", range) ?? unknownValue(type, undefined);
  return withMarks(result, marks | (mayBeConverted(chosen, other) ? AS_WRITTEN : NO_MARKS));
}

/** A bool, or an unknown. */
export function evaluateCondition(condition: Expression, run: Run): Value {
  const errorCount = run.errors.length;
  const value = run.evaluate(condition);
  if (run.errors.length > errorCount) return FAILED;
  if (value.kind === "unknown") return value;
  if (value.kind === "null")
    return run.fail("Null condition", "This condition is null. Give true or false.", condition.range);
  return run.convert(value, boolType, "Incorrect condition type", "The condition", condition.range) ?? FAILED;
}

/** Both arms are evaluated, for their types and marks. Only an arm that is surely taken keeps its errors. */
export function evaluateArm(run: Run, test: Value, takenWhen: boolean, evaluate: () => Value): Value {
  const errorCount = run.errors.length;
  const value = evaluate();
  if (test.kind !== "bool" || test.value !== takenWhen) run.takeErrors(errorCount);
  return value;
}

function commonType(left: Value, right: Value, run: Run): Type | undefined {
  if (left.type === right.type) return left.type;
  if (isBareNull(left)) return right.type;
  if (isBareNull(right)) return left.type;
  if (left.type.kind === "dynamic" || right.type.kind === "dynamic") return dynamicType;
  run.budget.spendOnSize(typeSize(left) + typeSize(right));
  return unify([left.type, right.type]);
}

function typeSize({ type }: Value): number {
  return measureType(type).parts * PART_SIZE;
}

function isBareNull(value: Value): boolean {
  return value.kind === "null" && value.type.kind === "dynamic" && (value.marks & SECRET) === 0;
}

function inconsistent(trueValue: Value, falseValue: Value, range: Range, run: Run): Value {
  if (hasOfflineType(trueValue) || hasOfflineType(falseValue)) {
    return unknownValue(dynamicType, joinOrigins(trueValue.origin, falseValue.origin));
  }
  const [first, second] = [describeType(trueValue.type), describeType(falseValue.type)];
  const clash =
    first === second
      ? `Both results are of type ${first}, but their parts have no type in common`
      : `One result is of type ${first} and the other of type ${second}`;
  return run.fail(INCONSISTENT, `${clash}. Give both the same type.`, range);
}

/** OpenTofu may know the other arm's type, and convert this one to it: 1 to "1", or a tuple to a set. */
function mayBeConverted(chosen: Value, other: Value): boolean {
  return chosen.kind !== "string" && chosen.kind !== "null" && chosen.kind !== "unknown" && hasOfflineType(other);
}
