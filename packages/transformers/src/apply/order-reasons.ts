import type { EdgeReason } from "@tfwalk/core/graph/graph";
import { isDestroyer, isStep, type GraphNode } from "@tfwalk/core/nodes/capabilities";

// Each of these explains one kind of edge among the steps of an apply. Both ends are steps.

export function destroyedBeforeReplacing(creator: GraphNode): EdgeReason {
  const note = `The old ${creator.address} is destroyed before its replacement is created.`;
  return { kind: "replace", range: creator.range, note };
}

/** `from` changes what the destroyed object used, or destroys it. */
export function afterItsUser(from: GraphNode, destroyer: GraphNode): EdgeReason {
  const { kind, fact, range } = dependencyOf(destroyer, from);
  return { kind, range, note: `${fact}, so ${destroyer.address} is destroyed before ${from.address} ${doing(from)}.` };
}

export function afterWhatItUsed(creator: GraphNode, destroyer: GraphNode): EdgeReason {
  const { kind, fact, range } = dependencyOf(creator, destroyer);
  return {
    kind,
    range,
    note: `${fact}, so ${destroyer.address} is destroyed before ${creator.address} ${doing(creator)}.`,
  };
}

/** `create_before_destroy` turns each edge from a create or an update to a destroy around. */
export function delayedDestroy(destroyer: GraphNode, creator: GraphNode): EdgeReason {
  const delay = isDestroyer(destroyer) ? destroyer.delay : undefined;
  const order =
    destroyer.address === creator.address
      ? `${creator.address} ${doing(creator)} first`
      : `${creator.address} ${doing(creator)} before the old ${destroyer.address} is destroyed`;
  return { kind: "create-before-destroy", range: delay?.range, note: `${order}, because ${delay?.cause ?? ""}.` };
}

function dependencyOf(user: GraphNode, used: GraphNode): Pick<EdgeReason, "kind" | "range"> & { fact: string } {
  const block = isStep(used) ? used.blockAddress : used.address;
  if (isStep(user) && user.dependencies.stored.includes(block)) {
    return { kind: "stored-dependency", fact: `The state remembers that ${user.address} used ${block}` };
  }
  const fact = `The configuration has ${user.address} depend on ${block}, directly or through others`;
  return { kind: "configured-dependency", range: user.range, fact };
}

const DOING = {
  create: "is created",
  update: "is updated",
  destroy: "is destroyed",
  forget: "is forgotten",
  read: "is read",
  open: "is opened",
  "no-op": "is checked",
} as const;

function doing(node: GraphNode): string {
  return isStep(node) ? DOING[node.step] : "runs";
}
