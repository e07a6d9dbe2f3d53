import { inModule } from "@tfwalk/core/addresses/instance";
import { formatProviderReference } from "@tfwalk/core/addresses/provider";
import { formatResource } from "@tfwalk/core/addresses/resource";
import type { Action, ModuleTree, Resource } from "@tfwalk/core/config/model";
import type { Draft } from "@tfwalk/core/graph/draft";
import { ActionNode, ActionTriggerNode } from "@tfwalk/core/nodes/action";
import type { GraphNode } from "@tfwalk/core/nodes/capabilities";
import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { ProviderResolver } from "../providers/resolver";
import type { StandardTransformer } from "../standard";

/** Adds Terraform's actions to the graph of a plan, and a vertex for each resource that triggers one. */
export class ActionTransformer implements StandardTransformer {
  readonly name = "ActionTransformer";
  readonly #providers: ProviderResolver;

  constructor(providers: ProviderResolver) {
    this.#providers = providers;
  }

  transform(draft: Draft): readonly Diagnostic[] {
    const diagnostics: Diagnostic[] = [];
    for (const tree of draft.config.modules.values()) {
      const { actions, resources } = tree.module;
      if (actions.size === 0) continue;
      for (const action of actions.values()) {
        if (this.#add(draft, tree, action, new ActionNode(tree, action))) continue;
        const detail = `This module has no provider ${formatProviderReference(action.provider)}. Add its block, or pass it in.`;
        diagnostics.push(error("Provider configuration not present", detail, action.provider.range));
      }
      for (const resource of resources.values()) this.#addTriggers(draft, tree, resource);
    }
    return diagnostics;
  }

  #addTriggers(draft: Draft, tree: ModuleTree, resource: Resource): void {
    const triggered = new Map(
      resource.actionTriggers.flatMap(({ actions }) => actions.map(({ address, range }) => [address, range])),
    );
    for (const [address, range] of triggered) {
      const action = tree.module.actions.get(address);
      if (action === undefined) continue;
      const node = new ActionTriggerNode(tree, address, resource, range);
      this.#add(draft, tree, action, node);
      const reason = {
        kind: "action",
        range,
        note: "A trigger is decided once its resource and its action are planned.",
      };
      for (const name of [address, formatResource(resource.address)]) {
        draft.graph.connect(draft.vertexOf(node), draft.vertexOf(`${inModule(tree.path, name)} (expand)`), reason);
      }
    }
  }

  /** False where the action's provider configuration is missing. */
  #add(draft: Draft, tree: ModuleTree, { provider }: Action, node: GraphNode): boolean {
    const vertex = draft.addVertex(node);
    const binding = this.#providers.resolve(tree, provider);
    if (binding === undefined) return false;
    draft.providers.set(node, binding);
    draft.graph.connect(vertex, draft.vertexOf(binding.node), { kind: "provider", range: provider.range });
    return true;
  }
}
