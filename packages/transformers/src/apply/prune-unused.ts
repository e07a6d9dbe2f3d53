import { hasUser, usersOf } from "@tfwalk/core/graph/digraph";
import type { Draft, DraftVertex } from "@tfwalk/core/graph/draft";
import { isJunction } from "@tfwalk/core/graph/junction";
import type { ApplyOperation } from "@tfwalk/core/graph/operation";
import { isProvider, isReferencer, moduleRoleOf, retentionOf, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { StandardTransformer } from "../standard";

/** An apply evaluates only what a change, a root output or a check needs. */
export class PruneUnusedTransformer implements StandardTransformer {
  readonly name = "PruneUnusedTransformer";
  readonly #isDestroying: boolean;

  constructor({ kind }: ApplyOperation) {
    this.#isDestroying = kind === "destroy";
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const { vertices } = draft.graph;
    const keepers = vertices.map((vertex) => usersOf(vertex).filter((user) => this.#keeps(user, vertex.value)).length);
    const unused = new Set(vertices.filter(({ value, index }) => this.#isPrunable(value) && keepers[index] === 0));
    for (const vertex of unused) {
      for (const { to } of vertex.out) {
        if (!this.#isPrunable(to.value) || !this.#keeps(vertex, to.value)) continue;
        if ((keepers[to.index] = (keepers[to.index] ?? 0) - 1) === 0) unused.add(to);
      }
    }
    draft.remove(unused);
    return [];
  }

  #isPrunable(node: GraphNode): boolean {
    const retention = retentionOf(node, this.#isDestroying);
    return retention === "value" || retention === "expansion" || isProvider(node) || isJunction(node);
  }

  #keeps(user: DraftVertex, node: GraphNode): boolean {
    if (isJunction(node)) return true;
    if (isProvider(node) && moduleRoleOf(user.value) === "end") return isRead(user);
    if (!isReferencer(user.value)) return false;
    const isExpansion = retentionOf(node, this.#isDestroying) === "expansion";
    return !isExpansion || retentionOf(user.value, this.#isDestroying) !== "result";
  }
}

/** Whether an expression waits for the end of this module, or of one around it. */
function isRead(end: DraftVertex): boolean {
  const ends = new Set([end]);
  for (const vertex of ends) {
    if (hasUser(vertex, isReferencer)) return true;
    for (const user of usersOf(vertex)) ends.add(user);
  }
  return false;
}
