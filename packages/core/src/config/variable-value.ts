import { NONE } from "@tfwalk/hcl/compact";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import { applyConstraint } from "@tfwalk/hcl/values/constraint";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { EPHEMERAL, NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { formatType } from "@tfwalk/hcl/values/type-text";
import { unknownValue, type Value } from "@tfwalk/hcl/values/value";
import { isConfigurationFile } from "./filenames";
import type { Variable } from "./model";
import { isSecret, withoutSource } from "./secrets";

/**
 * The value that a module sees for a variable. `given` is the caller's argument or the run's input, and `range` is
 * where that is written.
 */
export function finalValue(variable: Variable, given: Value | undefined, range: Range | undefined): Evaluation {
  const place = range ?? variable.range;
  const { value, diagnostics } = unmarkedValue(variable, given, place);
  if (diagnostics.length > 0) {
    const mayShowValue = ({ range: shown = place }: Diagnostic): boolean =>
      isSecret(variable) || !isConfigurationFile(shown.filename);
    return { value, diagnostics: diagnostics.map((found) => (mayShowValue(found) ? withoutSource(found) : found)) };
  }
  const marks = (variable.sensitive ? SENSITIVE : NO_MARKS) | (variable.ephemeral ? EPHEMERAL : NO_MARKS);
  return { value: marks === NO_MARKS ? value : withMarks(value, marks), diagnostics };
}

/** Applies the variable's type. `mismatch` gets the cause, which for a secret leaves out the value's keys. */
export function conform(
  variable: Variable,
  value: Value,
  mismatch: (cause: string) => Diagnostic,
  range: Range,
): Evaluation {
  const { constraint } = variable;
  try {
    return { value: constraint === undefined ? value : applyConstraint(value, constraint), diagnostics: NONE };
  } catch (thrown) {
    if (thrown instanceof Refusal) return failed([thrown.at(range)]);
    if (!(thrown instanceof ValueError)) throw thrown;
    const expected = formatType(constraint?.type ?? dynamicType);
    return failed([mismatch(isSecret(variable) ? `it is sensitive, and is not a valid ${expected}` : thrown.message)]);
  }
}

export function failed(diagnostics: readonly Diagnostic[]): Evaluation {
  return { value: unknownValue(dynamicType, undefined), diagnostics };
}

function unmarkedValue(variable: Variable, given: Value | undefined, range: Range): Evaluation {
  const { name } = variable;
  if (given === undefined || (given.kind === "null" && !variable.nullable)) {
    if (variable.default !== undefined) return { value: variable.default, diagnostics: NONE };
    if (given === undefined) return failed([noValue(variable)]);
    const detail = `var.${name} is not nullable and has no default, so give it a value other than null.`;
    return failed([error("Required variable not set", detail, range)]);
  }
  if ((given.deepMarks & EPHEMERAL) !== 0 && !variable.ephemeral) {
    const detail = `This value is ephemeral, but var.${name} is not. Set ephemeral = true in its declaration.`;
    return failed([error("Variable does not allow ephemeral value", detail, range)]);
  }
  const origin = (): string => (range === variable.range ? "" : `, given at ${formatPlace(range)},`);
  const mismatch = (cause: string): Diagnostic =>
    error(
      "Invalid value for input variable",
      `The value for var.${name}${origin()} does not fit its type: ${cause}.`,
      variable.range,
    );
  return conform(variable, given, mismatch, range);
}

function noValue({ name, range }: Variable): Diagnostic {
  const detail = `var.${name} has no default. Give it a value.`;
  return error("No value for required variable", detail, range);
}
