import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Attribute, Block, Body, Expression } from "@tfwalk/hcl/syntax/ast";
import { inModule } from "../addresses/instance";
import type { Reference } from "../addresses/reference";
import type { Condition, ModuleTree } from "../config/model";
import { referencesAt } from "../references/scan";
import type { GraphNodeReferencer } from "./capabilities";

/** A piece of syntax that a node evaluates, and the module whose names it uses. */
export interface Site {
  readonly syntax: Expression | Body | Attribute | Block;
  readonly tree: ModuleTree;
  /** The meta-argument that holds it, such as `depends_on`. */
  readonly via?: string | undefined;
}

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
  #references: readonly Reference[] | undefined;

  constructor(tree: ModuleTree, name: string, suffix: string, declaration: Declared | undefined) {
    this.address = name === "" ? tree.path : inModule(tree.path, name);
    this.id = this.address + suffix;
    this.module = tree.path;
    this.tree = tree;
    this.range = declaration?.range;
    this.extent = declaration?.extent;
  }

  abstract sites(): readonly Site[];

  references(): readonly Reference[] {
    return (this.#references ??= referencesAt(this.sites(), this.tree));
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

export function conditionSites(tree: ModuleTree, conditions: readonly Condition[]): Site[] {
  return conditions.flatMap(({ condition, errorMessage }) => sitesOf(tree, [condition, errorMessage]));
}
