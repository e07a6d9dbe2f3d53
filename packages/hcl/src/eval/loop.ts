import type { Diagnostic } from "../diagnostics/diagnostic";
import { isLimit } from "../limits";
import type { Expression } from "../syntax/ast";
import { CONVERSION, hasUncertainLength } from "../values/inexact";
import { withMarks } from "../values/marking";
import { MAY_BE_SET, NO_MARKS, SECRET, UNORDERED } from "../values/marks";
import { dynamicType } from "../values/type";
import { describeType } from "../values/type-text";
import { unknownFrom } from "../values/unknown";
import {
  countValue,
  isMapping,
  isSequence,
  NOT_NULL,
  StringValue,
  unknownValue,
  type MappingValue,
  type SequenceValue,
  type Value,
} from "../values/value";
import { FAILED, type Binding, type Run } from "./run";

/** What a `for` expression and a `%{ for }` directive share. */
interface LoopHead {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
}

/** A set whose length and order OpenTofu may know, though they cannot be known here. */
export function hasOfflineOrder(value: Value): boolean {
  return value.kind === "set" && value.items.length > 1 && value.origin?.offline === true;
}

/** A collection to loop over, or else an unknown. */
export function evaluateCollection({ collection }: LoopHead, run: Run): Value {
  const value = run.evaluate(collection);
  if (value.kind === "null") {
    return run.fail(
      "Iteration over null value",
      "This value is null. Give an empty collection in its place.",
      collection.range,
    );
  }
  if (hasOfflineOrder(value)) return unknownFrom(value.type, [value]);
  if (hasUncertainLength(value)) return withMarks(unknownValue(dynamicType, CONVERSION), value.marks);
  if (isSequence(value) || isMapping(value)) return value;
  const { type } = value;
  if (type.kind !== "string" && type.kind !== "number" && type.kind !== "bool") return value;
  const detail = `This value is a ${describeType(type)}, and for needs a list, set, tuple, map or object.`;
  return run.fail("Iteration over non-iterable value", detail, collection.range);
}

/** Runs `body` with the loop's variables in scope, and not yet known. */
export function withLoopVariables(head: LoopHead, run: Run, body: (key: Binding, value: Binding) => void): void {
  const outer = run.bindings;
  const key: Binding = { name: head.keyName, value: FAILED, outer };
  const value: Binding = { name: head.valueName, value: FAILED, outer: key };
  run.bindings = value;
  try {
    body(key, value);
  } finally {
    run.bindings = outer;
  }
}

/** Runs `body` once for each element. Of the elements that fail, only the first keeps its errors. */
export function loop(head: LoopHead, collection: SequenceValue | MappingValue, run: Run, body: () => void): void {
  const errorCount = run.errors.length;
  let firstErrors: readonly Diagnostic[] = [];
  const step = (): boolean => {
    run.budget.spend(1);
    body();
    if (run.errors.length === errorCount) return true;
    const errors = run.takeErrors(errorCount);
    const isRefused = errors.some(({ uncatchable }) => uncatchable);
    if (isRefused || firstErrors.length === 0) firstErrors = errors;
    return !isRefused;
  };
  withLoopVariables(head, run, (key, value) => {
    bindEach(collection, key, value, step);
  });
  run.restoreErrors((collection.marks & SECRET) === 0 ? firstErrors : firstErrors.map(withoutDetail));
}

function bindEach(collection: SequenceValue | MappingValue, key: Binding, value: Binding, step: () => boolean): void {
  const wantsKey = key.name !== undefined;
  if (isMapping(collection)) {
    for (const [name, entry] of collection.entries) {
      if (wantsKey) key.value = new StringValue(name, NO_MARKS);
      value.value = entry;
      if (!step()) return;
    }
    return;
  }
  let index = 0;
  for (const item of collection.items) {
    if (wantsKey) key.value = keyInSequence(collection, item, index++);
    value.value = item;
    if (!step()) return;
  }
}

/** A set's elements are their own keys, so the key is unknown where the sequence may or may not be a set. */
export function keyInSequence(sequence: SequenceValue, item: Value, index: number): Value {
  if ((sequence.marks & (MAY_BE_SET | UNORDERED)) !== 0) return unknownValue(dynamicType, CONVERSION, NOT_NULL);
  return sequence.kind === "set" ? item : countValue(index);
}

/** The elements of a sensitive collection carry no mark of their own, so a detail could quote one. */
function withoutDetail(diagnostic: Diagnostic): Diagnostic {
  if (isLimit(diagnostic)) return diagnostic;
  return { ...diagnostic, detail: "This failed for an element of a sensitive collection, so the cause is not shown." };
}
