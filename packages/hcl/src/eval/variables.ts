import { error, type Diagnostic } from "../diagnostics/diagnostic";
import { didYouMean } from "../diagnostics/suggest";
import type { Traversal } from "../syntax/ast";
import type { Value } from "../values/value";
import type { Resolution } from "./scope";

/** Resolves a plain name, as in a template. */
export function resolveVariable(
  { name, range }: Traversal,
  variables: ReadonlyMap<string, Value>,
): Resolution | Diagnostic {
  const value = variables.get(name);
  if (value !== undefined) return { value, consumed: 0 };
  return error("Unknown variable", `Nothing here is named ${name}.${didYouMean(name, variables.keys())}`, range);
}
