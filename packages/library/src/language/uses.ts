import type { CallExpression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import type { Syntax } from "@tfwalk/hcl/syntax/walk";

/** The names that `syntax` takes from outside, in source order. Those that `for` or `dynamic` binds are left out. */
export function referencesIn(syntax: Syntax): Traversal[] {
  const found: Traversal[] = [];
  visitUses(syntax, { traversal: (traversal) => found.push(traversal), call: () => undefined });
  return found;
}

/** The function calls in `syntax`, in source order. */
export function callsIn(syntax: Syntax): CallExpression[] {
  const found: CallExpression[] = [];
  visitUses(syntax, { traversal: () => undefined, call: (call) => found.push(call) });
  return found;
}
