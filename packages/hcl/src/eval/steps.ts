import type { SplatStep, Step, Traversal } from "../syntax/ast";
import { CONVERSION, hasUncertainLength, hasUncertainOrder } from "../values/inexact";
import { withForm, withMarks } from "../values/marking";
import { MAY_BE_RESHAPED, NO_MARKS, SECRET, UNORDERED } from "../values/marks";
import { normalise } from "../values/text";
import { dynamicType, listType, tupleType, type Type } from "../values/type";
import { typesEqual } from "../values/type-compare";
import { isNotNull, lengthBounds, refinedUnknown, unknownFrom } from "../values/unknown";
import {
  isSequence,
  listValue,
  NOT_NULL,
  tupleValue,
  unknownValue,
  type SequenceValue,
  type UnknownValue,
  type Value,
} from "../values/value";
import { AccessError, getAttribute, getIndex } from "./access";
import { hasOfflineOrder } from "./loop";
import { FAILED, type Run } from "./run";

export function evaluateTraversal(traversal: Traversal, run: Run): Value {
  for (let binding = run.bindings; binding !== undefined; binding = binding.outer) {
    if (binding.name === traversal.name) return applySteps(binding.value, traversal.steps, 0, run);
  }
  const resolved = run.scope.resolve(traversal);
  if ("value" in resolved) {
    const { value, consumed } = resolved;
    return consumed < traversal.steps.length ? applySteps(value, traversal.steps, consumed, run) : value;
  }
  // OpenTofu looks up every name before it evaluates anything, so no arm or `try` can hide a bad one.
  if (resolved.uncatchable) (run.standingErrors ??= new Map()).set(traversal.range, resolved);
  return run.report(resolved);
}

export function applySteps(source: Value, steps: readonly Step[], first: number, run: Run): Value {
  let value = source;
  for (let index = first; index < steps.length && value !== FAILED; index++) {
    const step = steps[index];
    if (step !== undefined) value = applyStep(value, step, run);
  }
  return value;
}

function applyStep(value: Value, step: Step, run: Run): Value {
  if (step.kind === "splat") return applySplat(value, step, run);
  try {
    return step.kind === "attribute"
      ? getAttribute(value, normalise(step.name))
      : getIndex(value, run.evaluate(step.key));
  } catch (failure) {
    if (!(failure instanceof AccessError)) throw failure;
    return run.fail(failure.summary, failure.message, step.range);
  }
}

function applySplat(source: Value, step: SplatStep, run: Run): Value {
  if (isSequence(source)) return withMarks(splatSequence(source, step, run), source.marks);
  const { kind } = source.type;
  const isSequenceType = kind === "list" || kind === "set" || kind === "tuple";
  if (source.kind === "null") {
    if (!isSequenceType) return withMarks(tupleValue([]), source.marks);
    return run.fail(
      "Splat of null value",
      `This ${kind} is null, so it has no elements. Test for null first.`,
      step.range,
    );
  }
  if (source.kind === "unknown" && isSequenceType) return withMarks(splatUnknown(source, step, run), source.marks);
  const item = applySteps(source, step.each, 0, run);
  // It may yet turn out to be null, or a list, and either changes the length.
  const mayBeList = source.kind === "unknown" && kind === "dynamic" && source.refinements.attributes === undefined;
  if (mayBeList || !isNotNull(source)) return unknownFrom(dynamicType, [item]);
  return withMarks(run.budget.admit(tupleValue([item])), source.marks);
}

function splatSequence(source: SequenceValue, step: SplatStep, run: Run): Value {
  if (source.kind !== "tuple" && source.items.length === 0) return listValue(typeAfter(source.type, step, run), []);
  if (hasOfflineOrder(source))
    return unknownValue(listType(typeAfter(source.type, step, run)), source.origin, NOT_NULL);
  if (hasUncertainLength(source)) return unknownValue(dynamicType, CONVERSION, NOT_NULL);
  run.budget.spend(source.items.length * (1 + step.each.length));
  const errorCount = run.errors.length;
  const items: Value[] = [];
  for (const item of source.items) {
    items.push(applySteps(item, step.each, 0, run));
    if (run.errors.length === errorCount) continue;
    if ((source.marks & SECRET) !== 0) {
      // With the marks on the element, the same error leaves out its keys.
      run.takeErrors(errorCount);
      applySteps(withMarks(item, source.marks), step.each, 0, run);
    }
    // In an arm that is not taken, this shape still decides the type of the other.
    const unknown = source.kind === "tuple" ? tupleType(source.items.map(() => dynamicType)) : listType(dynamicType);
    return unknownValue(unknown, undefined);
  }
  const element = items[0]?.type ?? dynamicType;
  // The attributes of open objects in one list need not be of one type.
  const isList = source.kind !== "tuple" && items.every((item) => typesEqual(item.type, element));
  const form = (source.marks & MAY_BE_RESHAPED) | (hasUncertainOrder(source) ? UNORDERED : NO_MARKS);
  return withForm(run.budget.admit(isList ? listValue(element, items) : tupleValue(items)), form);
}

function splatUnknown(source: UnknownValue, step: SplatStep, run: Run): Value {
  if (source.type.kind === "tuple") {
    const elements = source.type.elements.map(
      (element) => applySteps(unknownValue(element, undefined), step.each, 0, run).type,
    );
    return unknownValue(tupleType(elements), source.origin, NOT_NULL);
  }
  return refinedUnknown(listType(typeAfter(source.type, step, run)), source.origin, {
    notNull: true,
    ...lengthBounds(source),
  });
}

/** The type that the steps give for an element of a list or set. */
function typeAfter(collection: Type, step: SplatStep, run: Run): Type {
  const element = "element" in collection ? collection.element : dynamicType;
  return applySteps(unknownValue(element, undefined), step.each, 0, run).type;
}
