import { decodeRepetition } from "@tfwalk/core/evaluation/repetition";
import type { Repetition } from "@tfwalk/core/config/model";
import type { Condition } from "@tfwalk/core/decoding/model";
import { convertOrExplain } from "@tfwalk/core/evaluation/conversion";
import { entriesOf } from "@tfwalk/core/evaluation/entries";
import { offlineOrigin } from "@tfwalk/core/evaluation/unknowns";
import type { Iterators } from "@tfwalk/core/schemas/decode";
import { readDynamicBlock } from "@tfwalk/core/schemas/dynamic-block";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Body } from "@tfwalk/hcl/syntax/ast";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { SECRET } from "@tfwalk/hcl/values/marks";
import { boolType, dynamicType } from "@tfwalk/hcl/values/type";
import { unknownValue } from "@tfwalk/hcl/values/value";
import type { ValidationScope } from "./scope";

/** Any origin that is offline makes an unknown `count` or `for_each` no error, as it must be here. */
const NOT_YET = offlineOrigin("an input", "is not known while validating");

export function checkRepetition(repetition: Repetition | undefined, scope: ValidationScope): readonly Diagnostic[] {
  if (repetition === undefined) return [];
  const { kind, expression } = repetition;
  const { value, diagnostics } = scope.evaluate(expression);
  if (hasErrors(diagnostics)) return diagnostics;
  const isPending = value.kind === "unknown" || (value.kind === "set" && !value.whollyKnown);
  const decoded = decodeRepetition(
    kind,
    isPending ? withMarks(unknownValue(value.type, NOT_YET), value.marks) : value,
    expression.range,
  );
  return "severity" in decoded ? [...diagnostics, decoded] : diagnostics;
}

/** Evaluates both expressions of each condition, and tests none. */
export function evaluateConditions(conditions: readonly Condition[], scope: ValidationScope): Diagnostic[] {
  return conditions.flatMap(({ condition, errorMessage }) =>
    [condition, errorMessage].flatMap((one) => scope.evaluate(one).diagnostics),
  );
}

export interface Verdicts {
  /** The summary for a condition that gives neither true nor false. */
  readonly invalid: string;
  failure(message: string, condition: Range): Diagnostic;
}

/** Reports the conditions that are false whatever the inputs are. */
export function testConditions(
  conditions: readonly Condition[],
  scope: ValidationScope,
  verdicts: Verdicts,
): Diagnostic[] {
  return conditions.flatMap(({ condition, errorMessage }) => {
    const [tested, worded] = [scope.evaluate(condition), scope.evaluate(errorMessage)];
    const diagnostics = [...tested.diagnostics, ...worded.diagnostics];
    if (hasErrors(tested.diagnostics) || tested.value.kind === "unknown") return diagnostics;
    const result = convertOrExplain(tested.value, boolType);
    if (typeof result === "string" || result.kind !== "bool") {
      return [...diagnostics, error(verdicts.invalid, "A condition must give true or false.", condition.range)];
    }
    // With a message that is not known yet, OpenTofu leaves the failure to the plan.
    if (result.value || !worded.value.whollyKnown) return diagnostics;
    const isShown = worded.value.kind === "string" && (worded.value.marks & SECRET) === 0;
    const message = isShown
      ? worded.value.value.trim()
      : "The condition is false, and its error_message cannot be shown.";
    return [...diagnostics, verdicts.failure(message, condition.range)];
  });
}

/** Evaluates a body that has no schema. The content of a `dynamic` block is evaluated only where it has an item. */
export function evaluateBlindly(body: Body, scope: ValidationScope, iterators?: Iterators): Diagnostic[] {
  const within = scope.with({ iterators });
  return [
    ...body.attributes.flatMap(({ expression }) => within.evaluate(expression).diagnostics),
    ...body.blocks.flatMap((block) => {
      if (block.type !== "dynamic") return evaluateBlindly(block.body, scope, iterators);
      const hasLabels = block.body.attributes.some(({ name }) => name === "labels");
      const dynamic = readDynamicBlock(block, block.labels[0] ?? block.type, hasLabels);
      if (Array.isArray(dynamic)) return dynamic;
      const { value, diagnostics } = within.evaluate(dynamic.forEach);
      if (hasErrors(diagnostics) || (entriesOf(value)?.length ?? 0) === 0) return diagnostics;
      const inner = new Map(iterators).set(dynamic.iterator, unknownValue(dynamicType, undefined));
      return [...diagnostics, ...evaluateBlindly(dynamic.content, scope, inner)];
    }),
  ];
}
