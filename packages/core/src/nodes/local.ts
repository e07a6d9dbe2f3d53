import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Referenceable } from "../addresses/reference";
import type { Local, ModuleTree } from "../config/model";
import type { Site } from "../references/scan";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable, GraphNodeReferenceable } from "./capabilities";
import { ConfigNode } from "./config-node";

export class LocalNode extends ConfigNode implements GraphNodeReferenceable, GraphNodeExecutable<WalkContext> {
  readonly kind = "local";
  readonly local: Local;

  constructor(tree: ModuleTree, local: Local) {
    super(tree, `local.${local.name}`, " (expand)", local);
    this.local = local;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    return [{ kind: "local", name: this.local.name }];
  }

  sites(): readonly Site[] {
    return [{ syntax: this.local.expression, tree: this.tree }];
  }

  execute({ scopes }: Pick<WalkContext, "scopes">): Promise<readonly Diagnostic[]> {
    return scopes.inEachInstance(this.tree, (scope) => {
      const { value, diagnostics } = scope.evaluate(this.local.expression);
      scope.instance.locals.set(this.local.name, value);
      return diagnostics;
    });
  }
}
