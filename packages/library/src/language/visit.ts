import type { CallExpression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import { walk as walkSyntax, type Syntax, type Visitor } from "@tfwalk/hcl/syntax/walk";
import { checkArgument, isRecord, record, shape } from "../arguments/shape";

export type { Syntax, Visitor };

const anySyntax = shape(
  "a body, a block, an attribute or an expression, as in: const { body } = parseFile(text)",
  (value) => isRecord(value) && "range" in value,
);

/** Visits `syntax` and everything in it, in source order, each node before its parts. */
export function walk(syntax: Syntax, visitor: Visitor): void {
  checkArgument("The syntax", syntax, anySyntax);
  checkArgument("The visitor", visitor, record);
  walkSyntax(syntax, visitor);
}

/** The names that `syntax` takes from outside, in source order. Those that `for` or `dynamic` binds are left out. */
export function referencesIn(syntax: Syntax): Traversal[] {
  return usesIn(syntax).traversals;
}

/** The function calls in `syntax`, in source order. */
export function callsIn(syntax: Syntax): CallExpression[] {
  return usesIn(syntax).calls;
}

function usesIn(syntax: Syntax): { traversals: Traversal[]; calls: CallExpression[] } {
  checkArgument("The syntax", syntax, anySyntax);
  const traversals: Traversal[] = [];
  const calls: CallExpression[] = [];
  visitUses(syntax, { traversal: (traversal) => traversals.push(traversal), call: (call) => calls.push(call) });
  for (const { range } of [...traversals, ...calls]) range.makeCloneable();
  return { traversals, calls };
}
