import type { Check, ModuleTree } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import type { GraphNode, GraphNodeDeclarer, Work } from "./capabilities";
import { ConfigNode } from "./config-node";

export interface CheckService {
  assert(tree: ModuleTree, check: Check): Work;
}

export class CheckNode extends ConfigNode implements GraphNodeDeclarer {
  readonly kind = "check";
  readonly declaration: Check;

  constructor(tree: ModuleTree, check: Check) {
    super(tree, `check.${check.name}`, " (expand)", check);
    this.declaration = check;
  }

  sites(): readonly Site[] {
    return sitesIn(this.tree, this.declaration);
  }

  walk({ checks }: { readonly checks: CheckService }): Work {
    return checks.assert(this.tree, this.declaration);
  }
}

/** Comes before a check's own data source and its assertions. */
export class CheckReportNode extends ConfigNode {
  readonly kind = "check";
  readonly bookkeeping = true;

  constructor(tree: ModuleTree, check: Check) {
    super(tree, `check.${check.name}`, " (report)", check);
  }

  sites(): readonly Site[] {
    return [];
  }
}

/** In an apply, it comes after every create and update, and before the data sources of checks. */
export const checkStartNode: GraphNode = {
  id: "(execute checks)",
  kind: "check",
  address: "(execute checks)",
  module: "",
  bookkeeping: true,
};
