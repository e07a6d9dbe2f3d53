import { ValueError } from "../diagnostics/failure";
import type { Range } from "../diagnostics/range";
import type { ConditionalExpression, Expression } from "../syntax/ast";
import { convert } from "../values/convert";
import { beforeConversion, isInexact } from "../values/inexact";
import { withMarks, withoutMarks } from "../values/marking";
import { AS_WRITTEN, MAY_BE_RESHAPED, MAY_BE_SET, MAY_BE_SORTED, SECRET } from "../values/marks";
import { joinOrigins } from "../values/origin";
import { underEveryReading } from "../values/readings";
import { PART_SIZE } from "../values/summary";
import { boolType, dynamicType, type Type } from "../values/type";
import { measureType } from "../values/type-measure";
import { describeType } from "../values/type-text";
import { unify } from "../values/unify";
import { hasOfflineType } from "../values/unknown";
import { unknownValue, type Value } from "../values/value";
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

  const chosen = test.value ? trueValue : falseValue;
  const other = test.value ? falseValue : trueValue;
  const { range } = test.value ? whenTrue : whenFalse;
  const result =
    (isInexact(chosen) || isInexact(other) ? chooseAmongForms(chosen, other, run) : undefined) ??
    run.convert(chosen, type, INCONSISTENT, "This result", range) ??
    unknownValue(type, undefined);
  return mayBeConverted(chosen, other)
    ? withMarks(beforeUnifying(result), marks | AS_WRITTEN)
    : withMarks(result, marks);
}

/** The form of either arm decides the type of the result. Undefined where the arms have no type in common. */
function chooseAmongForms(chosen: Value, other: Value, run: Run): Value | undefined {
  try {
    return underEveryReading([chosen, other], ([left = chosen, right = other]) => {
      const type = commonType(left, right, run);
      if (type === undefined) throw new ValueError("the results have no type in common");
      return convert(left, type);
    });
  } catch (failure) {
    if (failure instanceof ValueError) return undefined;
    throw failure;
  }
}

/** Unifying never turns a list into a set, so only a tuple can lose its order. */
function beforeUnifying(value: Value): Value {
  const inexact = beforeConversion(value);
  return value.kind === "list" ? withoutMarks(inexact, MAY_BE_RESHAPED | MAY_BE_SET | MAY_BE_SORTED) : inexact;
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
