import type { Expression, ObjectExpression, ObjectItem, TupleExpression } from "../syntax/ast";
import { withMarks, withoutMarks } from "../values/marking";
import { NO_MARKS } from "../values/marks";
import { normalise } from "../values/text";
import { dynamicType, stringType } from "../values/type";
import { marksWhileWaiting, unknownFrom } from "../values/unknown";
import { objectValue, tupleValue, type Value } from "../values/value";
import { FAILED, type Run } from "./run";

/** These take far more memory than their `size` says, so the limit on steps has to bound how many are made. */
export const TUPLE_STEPS = 4;
export const OBJECT_STEPS = 8;

export function evaluateTuple({ items }: TupleExpression, run: Run): Value {
  run.budget.spend(TUPLE_STEPS);
  return run.budget.admit(tupleValue(items.map((item) => run.evaluate(item))));
}

export function evaluateObject({ items }: ObjectExpression, run: Run): Value {
  run.budget.spend(OBJECT_STEPS);
  const errorCount = run.errors.length;
  const entries = new Map<string, Value>();
  const unknownKeys: Value[] = [];
  let marks = NO_MARKS;
  for (let at = 0; at < items.length; at++) {
    const item = items[at] as ObjectItem;
    if (item.key.kind === "string") {
      run.budget.spend(1);
      entries.set(normalise(item.key.value), run.evaluate(item.value));
      continue;
    }
    const key = evaluateKey(item.key, run);
    const value = run.evaluate(item.value);
    marks |= key.marks;
    if (key.kind === "string") entries.set(key.value, value);
    else unknownKeys.push(key);
  }
  if (unknownKeys.length === 0) return withMarks(run.budget.admit(objectValue(entries)), marks);
  if (run.errors.length > errorCount) return FAILED;
  const unknown = withMarks(unknownFrom(dynamicType, unknownKeys), marks);
  return withMarks(withoutMarks(unknown), marksWhileWaiting(unknown, unknown.origin));
}

function evaluateKey(key: Expression, run: Run): Value {
  if (key.kind === "traversal" && key.steps.length > 0) {
    const detail = "Put this key in parentheses to use its value, or in quotes to use its text.";
    return run.fail("Ambiguous attribute key", detail, key.range);
  }
  const value = run.evaluate(key);
  if (value.kind === "null") return run.fail("Null value as key", "This key is null, and must be a string.", key.range);
  return run.convert(value, stringType, "Incorrect key type", "This key", key.range) ?? FAILED;
}
