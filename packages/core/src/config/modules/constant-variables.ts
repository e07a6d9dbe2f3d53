import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { ModuleTree } from "../model";
import type { StaticEvaluator } from "../static-scope";

/** The caller must give each `const` variable a value that is known while loading. */
export function* checkConstantVariables(
  { module, caller }: ModuleTree,
  evaluator: StaticEvaluator,
): Iterable<Diagnostic> {
  if (caller === undefined) return;
  for (const argument of caller.call.arguments.values()) {
    if (module.variables.get(argument.name)?.constant === true)
      yield* evaluator.evaluate(caller.tree, argument.expression).diagnostics;
  }
}
