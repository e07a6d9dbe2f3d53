import type { Referenceable } from "../addresses/reference";
import type { Local, ModuleTree } from "../config/model";
import { sitesIn, usesIn, type Site, type Uses } from "../references/scan";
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

  /** A local is only its value, and locals are many. */
  protected override findUses(): Uses {
    return usesIn(this.declaration.value, this.tree);
  }

  retention(): Retention {
    return "value";
  }

  walk({ locals }: { readonly locals: LocalService }): Work {
    return locals.evaluate(this.tree, this.declaration);
  }
}
