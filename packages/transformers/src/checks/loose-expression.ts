import type { ModuleTree } from "@tfwalk/core/config/model";
import { scan } from "@tfwalk/core/references/scan";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { errorOf } from "./reference-errors";

/** The wrong references of an expression that belongs to no vertex, such as a line of `eval`. */
export function checkLooseExpression(expression: Expression, { module, path }: ModuleTree): Diagnostic[] {
  const { references, malformed } = scan(expression);
  const node = { id: "", kind: "expression", address: "", module: path };
  return [...malformed, ...references.flatMap((reference) => errorOf({ reference, node, module }, didYouMean) ?? [])];
}
