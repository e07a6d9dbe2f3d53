import { traversalsIn } from "@tfwalk/core/decoding/names";
import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import { walk, type Syntax } from "@tfwalk/hcl/syntax/walk";

/** The traversals that `try` or `can` keeps from failing. */
export function guardedIn(syntax: Syntax): Set<Traversal> {
  const guarded = new Set<Traversal>();
  walk(syntax, {
    expression(part) {
      const isGuard = part.kind === "call" && /^(core::)?(try|can)$/.test(part.name);
      if (isGuard) for (const use of traversalsIn(part)) guarded.add(use);
      return !isGuard;
    },
  });
  return guarded;
}

/** The name that a step reads, whether it is written `.name` or `["name"]`. */
export function keyAt({ steps }: Traversal, at: number): string | undefined {
  const step = steps[at];
  return step?.kind === "attribute" ? step.name : step?.key.kind === "string" ? step.key.value : undefined;
}
