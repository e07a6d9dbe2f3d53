import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import { formatChildModule, inModule } from "../../addresses/instance";
import { formatResource } from "../../addresses/resource";
import { strongest, type Certainty } from "../../changes/certainty";
import type { ModuleTree } from "../../config/model";
import type { ModuleInstance } from "../../evaluation/module-instance";
import { targetsOf, type Digraph, type Vertex } from "../../graph/digraph";
import { foldBelow } from "../../graph/fold";
import { appendTo } from "../../lists";
import { selectableOf, type GraphNode } from "../../nodes/capabilities";
import type { ResourceNode } from "../../nodes/resource";
import type { ChangeLog } from "./change-log";

type NodeVertex = Vertex<GraphNode>;

/** Says whether the plan changes what a data source depends on, which puts its read off until the apply. */
export class PendingChanges {
  readonly #graph: Digraph<GraphNode>;
  readonly #log: ChangeLog;
  /** For each module instance that asks. All that a vertex waits for has been walked, so the answers can be kept. */
  readonly #upstream = new Map<string, Map<NodeVertex, Certainty>>();
  #byAddress: Map<string, NodeVertex[]> | undefined;

  constructor(graph: Digraph<GraphNode>, log: ChangeLog) {
    this.#graph = graph;
    this.#log = log;
  }

  /**
   * Counts the resources that it refers to directly, and `depends_on`, its own and that of each module around it. With
   * conditions, it counts all that it waits for.
   */
  before(node: ResourceNode, from: ModuleInstance): Certainty {
    const { dependsOn, preconditions, postconditions } = node.declaration;
    if (preconditions.length + postconditions.length > 0) return this.#upstreamOf(node.address, from);
    const changes = node
      .references()
      .flatMap(({ subject }) =>
        subject.kind === "resource"
          ? this.#log.pendingIn(inModule(node.module, formatResource(subject.resource)), from.address)
          : [],
      );
    for (const entry of dependsOn) {
      if (["module", "local", "var"].includes(entry.name))
        changes.push(this.#upstreamOf(addressOf(entry, node.tree), from));
    }
    for (let caller = node.tree.caller; caller !== undefined; caller = caller.tree.caller) {
      for (const entry of caller.call.dependsOn) changes.push(this.#upstreamOf(addressOf(entry, caller.tree), from));
    }
    return strongest(changes);
  }

  /** Other instances of the asking module do not count. */
  #upstreamOf(address: string, from: ModuleInstance): Certainty {
    const view = from.address === from.tree.path ? "" : from.address;
    const known = this.#upstream.get(view) ?? new Map<NodeVertex, Certainty>();
    this.#upstream.set(view, known);
    const combine = ({ value }: NodeVertex, below: readonly Certainty[]): Certainty => {
      const block = selectableOf(value)?.declaration;
      const module = view !== "" && value.module === from.tree.path ? view : undefined;
      return strongest([block === undefined ? "no" : this.#log.pendingIn(block, module), ...below]);
    };
    return strongest(this.#verticesAt(address).map((vertex) => foldBelow(vertex, known, targetsOf, combine)));
  }

  #verticesAt(address: string): readonly NodeVertex[] {
    if (this.#byAddress === undefined) {
      this.#byAddress = new Map();
      for (const vertex of this.#graph.vertices) appendTo(this.#byAddress, vertex.value.address, vertex);
    }
    return this.#byAddress.get(address) ?? [];
  }
}

function addressOf({ name, steps }: Traversal, tree: ModuleTree): string {
  const [first = "", second] = steps.flatMap((step) => (step.kind === "attribute" ? step.name : []));
  if (second === undefined) return inModule(tree.path, `${name}.${first}`);
  if (name === "module") return `${formatChildModule(tree.path, first)}.output.${second}`;
  return inModule(tree.path, name === "resource" ? `${first}.${second}` : `${name}.${first}.${second}`);
}
