import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { inModule } from "../addresses/instance";
import { formatResource } from "../addresses/resource";
import { expressionsOf } from "../config/expressions";
import type { Action, ModuleTree, Resource } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import type { GraphNodeDeclarer } from "./capabilities";
import { ConfigNode } from "./config-node";

// Terraform's actions have their place in the graph, but the walk does nothing at them.

export class ActionNode extends ConfigNode implements GraphNodeDeclarer {
  readonly kind = "action";
  readonly declaration: Action;

  constructor(tree: ModuleTree, action: Action) {
    super(tree, action.address, " (expand)", action);
    this.declaration = action;
  }

  sites(): readonly Site[] {
    return sitesIn(this.tree, this.declaration);
  }
}

/** Decides whether one resource triggers one action. It comes after both, so the action may read that resource. */
export class ActionTriggerNode extends ConfigNode {
  readonly kind = "action";
  readonly #sites: readonly Site[];

  constructor(tree: ModuleTree, action: string, resource: Resource, range: Range) {
    super(tree, action, ` triggered by ${inModule(tree.path, formatResource(resource.address))} (plan)`, {
      range,
      extent: range,
    });
    const actionTriggers = resource.actionTriggers.flatMap((trigger) => {
      const actions = trigger.actions.filter(({ address }) => address === action);
      return actions.length === 0 ? [] : { ...trigger, actions };
    });
    const held = expressionsOf({ ...resource, actionTriggers }).filter(({ use }) => use === "trigger");
    this.#sites = held.map(({ syntax, via }) => ({ syntax, tree, via }));
  }

  sites(): readonly Site[] {
    return this.#sites;
  }
}
