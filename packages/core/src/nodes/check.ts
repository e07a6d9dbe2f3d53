import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Check, ModuleTree } from "../config/model";
import type { Site } from "../references/scan";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable } from "./capabilities";
import { conditionSites, ConfigNode, sitesOf } from "./config-node";

export class CheckNode extends ConfigNode implements GraphNodeExecutable<WalkContext> {
  readonly kind = "check";
  readonly check: Check;

  constructor(tree: ModuleTree, check: Check) {
    super(tree, `check.${check.name}`, " (expand)", check);
    this.check = check;
  }

  sites(): readonly Site[] {
    return [...conditionSites(this.tree, this.check.assertions), ...sitesOf(this.tree, this.check.foreign, "foreign")];
  }

  execute({ scopes, checks }: Pick<WalkContext, "scopes" | "checks">): Promise<readonly Diagnostic[]> {
    return scopes.inEachInstance(this.tree, (scope) => checks.assert(this.check, scope));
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
