import { NONE } from "@tfwalk/hcl/compact";
import { error } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import { applyConstraint } from "@tfwalk/hcl/values/constraint";
import { SECRET } from "@tfwalk/hcl/values/marks";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Output } from "./model";
import { failed } from "./variable-value";

/** Converts an output's value to its `type`, with the defaults of its optional attributes. */
export function typedOutput({ name, constraint, value: written }: Output, value: Value): Evaluation {
  try {
    return { value: constraint === undefined ? value : applyConstraint(value, constraint), diagnostics: NONE };
  } catch (thrown) {
    if (thrown instanceof Refusal) return failed([thrown.at(written.expression.range)]);
    if (!(thrown instanceof ValueError)) throw thrown;
    const cause = (value.deepMarks & SECRET) === 0 ? `: ${thrown.message}` : "";
    return failed([
      error(
        "Invalid output value",
        `The value of output.${name} does not fit its type${cause}.`,
        written.expression.range,
      ),
    ]);
  }
}
