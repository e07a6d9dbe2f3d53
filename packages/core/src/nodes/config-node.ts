import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { inModule } from "../addresses/instance";
import type { Condition, ModuleTree } from "../config/model";
import { usesAt, type Site, type Uses, type WrittenReference } from "../references/scan";
import type { GraphNodeReferencer } from "./capabilities";

/** A node that stands for a declaration. It lists its syntax once, and every analysis starts from that list. */
export abstract class ConfigNode implements GraphNodeReferencer {
  abstract readonly kind: string;
  readonly id: string;
  readonly address: string;
  readonly module: string;
  readonly tree: ModuleTree;
  readonly range: Range | undefined;
  /** The whole declaration. */
  readonly extent: Range | undefined;
  #uses: Uses | undefined;

  constructor(tree: ModuleTree, name: string, suffix: string, declaration: Declared | undefined) {
    this.address = inModule(tree.path, name);
    this.id = this.address + suffix;
    this.module = tree.path;
    this.tree = tree;
    this.range = declaration?.range;
    this.extent = declaration?.extent;
  }

  abstract sites(): readonly Site[];

  uses(): Uses {
    return (this.#uses ??= usesAt(this.sites(), this.tree));
  }

  references(): readonly WrittenReference[] {
    return this.uses().references;
  }
}

interface Declared {
  readonly range: Range;
  readonly extent: Range;
}

export function sitesOf(tree: ModuleTree, syntaxes: readonly (Site["syntax"] | undefined)[], via?: string): Site[] {
  const sites: Site[] = [];
  for (const syntax of syntaxes) if (syntax !== undefined) sites.push({ syntax, tree, via });
  return sites;
}

export function conditionSites(tree: ModuleTree, conditions: readonly Condition[], via?: string): Site[] {
  return conditions.flatMap(({ condition, errorMessage }) => sitesOf(tree, [condition, errorMessage], via));
}
