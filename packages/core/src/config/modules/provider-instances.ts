import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SECRET } from "@tfwalk/hcl/values/marks";
import { isMapping, type Value } from "@tfwalk/hcl/values/value";
import type { ModuleTree } from "../model";
import type { StaticEvaluator } from "../static-scope";

/** A provider's `for_each` makes no edge, so it must be known while loading. */
export function* checkProviderInstances(tree: ModuleTree, evaluator: StaticEvaluator): Iterable<Diagnostic> {
  for (const { forEach } of tree.module.providers.values()) {
    if (forEach === undefined) continue;
    const { value, diagnostics } = evaluator.evaluate(tree, forEach);
    yield* diagnostics;
    const detail = hasErrors(diagnostics) ? undefined : whyUnsuitable(value);
    if (detail !== undefined) yield error("Invalid for_each argument", detail, forEach.range);
  }
}

function whyUnsuitable(value: Value): string | undefined {
  if ((value.marks & SECRET) !== 0) return "The keys name the instances, so they cannot be sensitive or ephemeral.";
  if (value.kind === "unknown" || isMapping(value)) return undefined;
  if (value.kind === "set" && value.items.every(({ kind }) => kind === "string" || kind === "unknown"))
    return undefined;
  return "Give a map, an object or a set of strings. toset() turns a list into a set.";
}
