import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import { withoutKeys } from "../../addresses/contains";
import { formatChildModule, formatInstance, inModule } from "../../addresses/instance";
import { formatResource } from "../../addresses/resource";
import type { ModuleTree } from "../../config/model";
import type { Vertex } from "../../graph/digraph";
import type { GraphNode } from "../../nodes/capabilities";
import type { ResourceNode } from "../../nodes/resource";
import type { MovedState } from "../../state/moves";
import type { PlannedInstance } from "./instance-planner";
import { strongest, type Certainty } from "./outcome";

type NodeVertex = Vertex<GraphNode>;

/** Which resources the plan changes. A data source that depends on one is read only during apply. */
export class PendingChanges {
  readonly #byResource = new Map<string, Certainty>();
  readonly #upstream = new Map<NodeVertex, Certainty>();
  readonly #storedCounts = new Map<string, number>();
  readonly #vertices: readonly NodeVertex[];
  readonly #state: MovedState | undefined;
  #byAddress: Map<string, NodeVertex[]> | undefined;

  constructor(vertices: readonly NodeVertex[], state: MovedState | undefined) {
    this.#vertices = vertices;
    this.#state = state;
    for (const { address } of state?.current.values() ?? []) {
      const resource = formatInstance(withoutKeys(address));
      this.#storedCounts.set(resource, (this.#storedCounts.get(resource) ?? 0) + 1);
    }
  }

  record({ address }: ResourceNode, planned: readonly PlannedInstance[], isDeferred: boolean): void {
    const changes = planned.map(({ outcome }) => (outcome?.action === "create" ? "yes" : (outcome?.changes ?? "no")));
    if (isDeferred) {
      changes.push("maybe");
    } else if (this.#state !== undefined) {
      const kept = planned.filter((instance) => this.#state?.current.has(instance.address));
      if (kept.length < (this.#storedCounts.get(address) ?? 0)) changes.push("yes");
    }
    this.#byResource.set(address, strongest(changes));
  }

  isRecorded(resource: string): boolean {
    return this.#byResource.has(resource);
  }

  /** Counts the resources that it refers to directly, and `depends_on`, its own and that of each module around it. */
  before(node: ResourceNode): Certainty {
    const changes = node
      .references()
      .flatMap(({ subject }) =>
        subject.kind === "resource" ? this.#of(inModule(node.module, formatResource(subject.resource))) : [],
      );
    for (const entry of node.resource.dependsOn) changes.push(this.#ofEntry(entry, node.tree));
    for (let caller = node.tree.caller; caller !== undefined; caller = caller.tree.caller) {
      for (const entry of caller.call.dependsOn) changes.push(this.#ofEntry(entry, caller.tree));
    }
    return strongest(changes);
  }

  #of(resource: string): Certainty {
    return this.#byResource.get(resource) ?? "no";
  }

  /** A resource stands for itself. A module, an output or a named value stands for all that it depends on. */
  #ofEntry({ name, steps }: Traversal, tree: ModuleTree): Certainty {
    const [first = "", output] = steps.flatMap((step) => (step.kind === "attribute" ? step.name : []));
    const address = inModule(tree.path, `${name}.${first}`);
    if (name !== "module" && name !== "local" && name !== "var") return this.#of(address);
    const isOutput = name === "module" && output !== undefined;
    const vertices = this.#verticesAt(isOutput ? `${formatChildModule(tree.path, first)}.output.${output}` : address);
    return strongest(vertices.map((vertex) => this.#upstreamOf(vertex)));
  }

  #verticesAt(address: string): readonly NodeVertex[] {
    if (this.#byAddress === undefined) {
      this.#byAddress = new Map();
      for (const vertex of this.#vertices) {
        this.#byAddress.set(vertex.value.address, [...(this.#byAddress.get(vertex.value.address) ?? []), vertex]);
      }
    }
    return this.#byAddress.get(address) ?? [];
  }

  /** All that `start` depends on has been walked, so the answers can be kept. */
  #upstreamOf(start: NodeVertex): Certainty {
    const stack = [start];
    for (let vertex = stack.at(-1); vertex !== undefined; vertex = stack.at(-1)) {
      const { length } = stack;
      if (!this.#upstream.has(vertex)) {
        for (const { to } of vertex.out) if (!this.#upstream.has(to)) stack.push(to);
        if (stack.length > length) continue;
        const below = vertex.out.map(({ to }) => this.#upstream.get(to) ?? "no");
        this.#upstream.set(vertex, strongest([this.#of(vertex.value.address), ...below]));
      }
      stack.pop();
    }
    return this.#upstream.get(start) ?? "no";
  }
}
