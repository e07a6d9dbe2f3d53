import type { Referenceable } from "../addresses/reference";
import type { Local, ModuleTree } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import type { GraphNodeDeclarer, GraphNodePrunable, GraphNodeReferenceable, Retention, Work } from "./capabilities";
import { ConfigNode } from "./config-node";

export interface LocalService {
  evaluate(tree: ModuleTree, local: Local): Work;
}

export class LocalNode extends ConfigNode implements GraphNodeDeclarer, GraphNodeReferenceable, GraphNodePrunable {
  readonly kind = "local";
  readonly declaration: Local;

  constructor(tree: ModuleTree, local: Local) {
    super(tree, `local.${local.name}`, " (expand)", local);
    this.declaration = local;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    const subject = { kind: "local", name: this.declaration.name } as const;
    return [subject];
  }

  sites(): readonly Site[] {
    return sitesIn(this.tree, this.declaration);
  }

  retention(): Retention {
    return "value";
  }

  walk({ locals }: { readonly locals: LocalService }): Work {
    return locals.evaluate(this.tree, this.declaration);
  }
}
