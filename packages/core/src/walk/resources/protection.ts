import { error, isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { DECLARED_SECRET } from "@tfwalk/hcl/values/marks";
import { boolType } from "@tfwalk/hcl/values/type";
import type { Change } from "../../changes/change";
import { checkDestroy, type Protection } from "../../changes/prevent-destroy";
import type { Resource } from "../../config/model";
import { asPrimitive } from "../../decoding/constants";
import type { InstanceScope } from "../../evaluation/instance-scope";
import type { Notes } from "../../evaluation/notes";

/** Evaluates a computed `prevent_destroy`. Undefined where the resource has none. */
export function protectionOf({ preventDestroyIf }: Resource, scope: InstanceScope): Protection | undefined {
  if (preventDestroyIf === undefined) return undefined;
  const { value, diagnostics } = scope.evaluate(preventDestroyIf);
  const invalid = (why: string): Diagnostic =>
    error("Invalid value for prevent_destroy", `prevent_destroy ${why}.`, preventDestroyIf.range);
  const failure = diagnostics.find(isError);
  if (failure !== undefined) return failure;
  if ((value.marks & DECLARED_SECRET) !== 0)
    return invalid("shows in the plan, so it cannot be sensitive or ephemeral");
  if (value.kind === "unknown")
    return value.origin?.offline === true ? "unknown" : invalid("must be known while planning");
  const flag = asPrimitive(value, boolType);
  return flag?.kind === "bool" ? flag.value : invalid("must be true or false");
}

/** For a change that destroys an object. Where its protection is unknown, that is a gap too. */
export function refuseIfProtected({ name, resource, protection }: Change, notes: Notes): Diagnostic[] {
  const diagnostics = resource === undefined ? [] : checkDestroy(name, resource, protection);
  for (const { severity, detail, range } of diagnostics) {
    if (severity === "warning") notes.addGap({ kind: "unknown-check", subject: name, detail, range });
  }
  return diagnostics;
}
