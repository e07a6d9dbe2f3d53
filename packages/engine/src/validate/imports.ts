import type { Import } from "@tfwalk/core/config/model";
import { convertOrExplain } from "@tfwalk/core/evaluation/conversion";
import { entriesOf } from "@tfwalk/core/evaluation/entries";
import { needsTerraform } from "@tfwalk/core/walk/resources/imports";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { DECLARED_SECRET } from "@tfwalk/hcl/values/marks";
import { stringType } from "@tfwalk/hcl/values/type";
import type { ValidationScope } from "./scope";

const SHOWN = "This value appears in the plan, so it cannot be sensitive or ephemeral.";

/** Reports what is wrong with an `import` block whatever the inputs are. */
export function checkImport({ id, forEach }: Import, scope: ValidationScope): readonly Diagnostic[] {
  if (forEach === undefined) return id === undefined ? [] : checkId(id, scope);
  const collection = scope.evaluate(forEach);
  const ofForEach = checkCollection(forEach, collection);
  if (id === undefined || hasErrors(ofForEach)) return ofForEach;
  const inside = scope.with({ repetition: "for_each" });
  // An id is only judged where something is certain to be imported.
  const hasItems = (entriesOf(collection.value)?.length ?? 0) > 0;
  return [...ofForEach, ...(hasItems ? checkId(id, inside) : inside.evaluate(id).diagnostics)];
}

function checkCollection(forEach: Expression, { value, diagnostics }: Evaluation): readonly Diagnostic[] {
  if (hasErrors(diagnostics)) return diagnostics;
  const invalid = (detail: string): Diagnostic[] => [
    ...diagnostics,
    error("Invalid for_each argument", detail, forEach.range),
  ];
  if ((value.marks & DECLARED_SECRET) !== 0) return invalid(SHOWN);
  const isLone = value.kind === "null" || ["string", "number", "bool"].includes(value.type.kind);
  return isLone
    ? invalid("for_each takes a map, a set or a tuple.")
    : [...diagnostics, ...needsTerraform(value, forEach.range)];
}

function checkId(id: Expression, scope: ValidationScope): readonly Diagnostic[] {
  const { value, diagnostics } = scope.evaluate(id);
  if (hasErrors(diagnostics)) return diagnostics;
  const invalid = (summary: string, detail: string): Diagnostic[] => [...diagnostics, error(summary, detail, id.range)];
  if (typeof convertOrExplain(value, stringType) === "string")
    return invalid("Incorrect value type", "An import's id must be a string.");
  if (value.kind === "null") return invalid("Invalid import id argument", "An import's id cannot be null.");
  return (value.marks & DECLARED_SECRET) === 0 ? diagnostics : invalid("Invalid import id argument", SHOWN);
}
