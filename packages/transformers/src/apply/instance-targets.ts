import { formatKey, type InstanceKey } from "@tfwalk/core/addresses/instance";
import type { Digraph } from "@tfwalk/core/graph/digraph";
import type { DraftVertex } from "@tfwalk/core/graph/draft";
import { isDestroyer, isStep, selectableOf, type GraphNode } from "@tfwalk/core/nodes/capabilities";
import { groupSeenBy, StepGroups } from "./step-groups";

/** In an apply, finds the steps that a reference to a resource waits for. */
export class InstanceTargets {
  readonly #groups: StepGroups;

  constructor(graph: Digraph<GraphNode>) {
    this.#groups = new StepGroups(graph, "waits");
    for (const vertex of graph.vertices) {
      const node = vertex.value;
      if (!isStep(node) || isDestroyer(node) || node.change.deposed !== undefined) continue;
      const { key } = node.change.address.resource;
      this.#groups.add(vertex, node.blockAddress, node.moduleInstance);
      if (key !== undefined) this.#groups.add(vertex, node.blockAddress + formatKey(key), node.moduleInstance);
    }
  }

  /**
   * `hub` stands for the steps, if any. A literal key that names an instance with a step waits for that one alone, and
   * then not for the vertex of the whole block.
   */
  find(from: GraphNode, block: string, key: InstanceKey): { hub: DraftVertex | undefined; isOneInstance: boolean } {
    const isOwn = selectableOf(from)?.declaration === block;
    const isOneInstance = key !== undefined && this.#groups.has(block + formatKey(key));
    const name = isOneInstance ? block + formatKey(key) : block;
    const hub = isOwn ? undefined : this.#groups.hubOf(isStep(from) ? groupSeenBy(from, name) : { block: name });
    return { hub, isOneInstance };
  }
}
