import type { Traversal } from "@tfwalk/hcl/syntax/ast";
import { formatChildModule, inModule } from "../../addresses/instance";
import { formatResource } from "../../addresses/resource";
import type { ModuleTree } from "../../config/model";
import type { ResourceNode } from "../../nodes/resource";
import { strongest, type Certainty, type Outcome } from "./outcome";

/** Which resources and modules the plan changes. A data source that depends on one is read only during apply. */
export class PendingChanges {
  readonly #byAddress = new Map<string, Certainty>();

  record({ address, tree }: ResourceNode, outcomes: readonly Outcome[]): void {
    const certainty = strongest(outcomes.map(({ action, changes }) => (action === "create" ? "yes" : changes)));
    if (certainty === "no") return;
    this.#byAddress.set(address, certainty);
    for (let module: ModuleTree | undefined = tree; module !== undefined; module = module.caller?.tree) {
      this.#byAddress.set(module.path, strongest([certainty, this.#byAddress.get(module.path) ?? "no"]));
    }
  }

  /** Counts the resources that it refers to directly, and `depends_on`, its own and that of each module around it. */
  before(node: ResourceNode): Certainty {
    const addresses = node
      .references()
      .flatMap(({ subject }) =>
        subject.kind === "resource" ? [inModule(node.module, formatResource(subject.resource))] : [],
      );
    addresses.push(...node.resource.dependsOn.map((entry) => addressOf(entry, node.tree)));
    for (let caller = node.tree.caller; caller !== undefined; caller = caller.tree.caller) {
      for (const entry of caller.call.dependsOn) addresses.push(addressOf(entry, caller.tree));
    }
    return strongest(addresses.map((address) => this.#byAddress.get(address) ?? "no"));
  }
}

function addressOf({ name, steps: [first, second] }: Traversal, tree: ModuleTree): string {
  const next = first?.kind === "attribute" ? first.name : "";
  // One output of a module is not the whole module, whose other resources may not be planned yet.
  if (name === "module" && second?.kind !== "attribute") return formatChildModule(tree.path, next);
  return name === "module" ? name : inModule(tree.path, `${name}.${next}`);
}
