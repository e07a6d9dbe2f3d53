import type { Diagnostic } from "../diagnostics/diagnostic";
import type { CallExpression } from "../syntax/ast";
import { withMarks } from "../values/marking";
import { boolType, dynamicType } from "../values/type";
import { marksWhileWaiting } from "../values/unknown";
import { boolValue, isSequence, unknownValue, type Value } from "../values/value";
import type { Run } from "./run";

/** The value of the first argument that works, the errors of all if none does, or a refusal that ends the search. */
type Outcome =
  { readonly value: Value } | { readonly errors: readonly Diagnostic[] } | { readonly refusal: Diagnostic };

export function evaluateTry(call: CallExpression, run: Run): Value {
  const outcome = firstSuccess(call, run);
  if ("refusal" in outcome) return run.report(outcome.refusal);
  if ("value" in outcome) {
    const { value } = outcome;
    if (value.whollyKnown) return value;
    // An unknown part may yet fail, and then a later argument would be the answer.
    return withMarks(unknownValue(dynamicType, value.origin), marksWhileWaiting(value, value.origin));
  }
  const causes = outcome.errors.map(({ summary, detail }) => `\n- ${summary}: ${detail}`).join("");
  return run.fail("Error in function call", `try needs an argument that works, and has none.${causes}`, call.range);
}

export function evaluateCan(call: CallExpression, run: Run): Value {
  if (call.args.length !== 1) {
    const summary = call.args.length === 0 ? "Not enough function arguments" : "Too many function arguments";
    return run.fail(summary, "Call it as can(expression).", call.args[1]?.range ?? call.range);
  }
  const outcome = firstSuccess(call, run);
  if ("refusal" in outcome) return run.report(outcome.refusal);
  if ("errors" in outcome) return boolValue(false);
  return outcome.value.whollyKnown ? boolValue(true) : unknownValue(boolType, outcome.value.origin);
}

function firstSuccess({ args, expandLast }: CallExpression, run: Run): Outcome {
  const errorCount = run.errors.length;
  const errors: Diagnostic[] = [];
  for (const arg of args) {
    const value = run.evaluate(arg);
    const failures = run.takeErrors(errorCount);
    const refusal = failures.find(({ uncatchable }) => uncatchable);
    if (refusal !== undefined) return { refusal };
    if (failures[0] !== undefined) errors.push(failures[0]);
    else if (!expandLast || arg !== args.at(-1) || value.kind === "unknown") return { value };
    else if (isSequence(value) && value.items[0] !== undefined)
      return { value: withMarks(value.items[0], value.marks) };
  }
  return { errors };
}
