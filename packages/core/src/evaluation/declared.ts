import { isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Resolution } from "@tfwalk/hcl/eval/scope";
import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import type { Value } from "@tfwalk/hcl/values/value";
import type { DeclaredSubject } from "../addresses/reference";
import { findResource } from "../config/find-resource";
import type { ResourceSchema } from "../schemas/schema";
import { checkReference } from "../schemas/traversal";
import type { ModuleInstance } from "./module-instance";
import { PLACEHOLDER } from "./unknowns";

/** Undefined where the walk has given the declaration no value. */
export function resolveDeclared(
  traversal: Traversal,
  { subject, consumed }: { readonly subject: DeclaredSubject; readonly consumed: number },
  instance: ModuleInstance,
  validating: string | undefined,
): Resolution | Diagnostic | undefined {
  if (instance.isStandIn && (subject.kind !== "variable" || subject.name !== validating))
    return { value: PLACEHOLDER, consumed };

  switch (subject.kind) {
    case "variable":
      return found(instance.variables.get(subject.name), consumed);
    case "local":
      return found(instance.locals.get(subject.name), consumed);
    case "symbols":
      return found(instance.tree.module.libraries.get(subject.name)?.library?.values, consumed);
    case "module":
      return instance.calls.get(subject.name)?.resolve(traversal);
    case "module-output":
      return instance.calls.get(subject.module)?.resolve(traversal);
    case "resource": {
      const resource = findResource(instance.tree.module, subject.resource);
      const planned = resource && instance.resources.get(resource);
      return (planned?.schema && wrongStep(planned.schema, traversal, consumed)) ?? found(planned?.value, consumed);
    }
  }
}

function found(value: Value | undefined, consumed: number): Resolution | undefined {
  return value && { value, consumed };
}

// Each instance of a block evaluates the same references.
const checked = new WeakMap<Traversal, { readonly schema: ResourceSchema; readonly found: Diagnostic | undefined }>();

function wrongStep(schema: ResourceSchema, traversal: Traversal, consumed: number): Diagnostic | undefined {
  const { steps } = traversal;
  const step = steps[consumed];
  if (step === undefined) return undefined;
  // An attribute of the schema is right where nothing follows it, or anything may.
  const type =
    step.kind === "attribute" && step.name !== "count" ? schema.block.attributes.get(step.name)?.type : undefined;
  if (type !== undefined && (steps.length === consumed + 1 || type.kind === "dynamic")) return undefined;
  const known = checked.get(traversal);
  if (known?.schema === schema) return known.found;
  const wrong = checkReference(schema.block, traversal, consumed).find(isError);
  checked.set(traversal, { schema, found: wrong });
  return wrong;
}
