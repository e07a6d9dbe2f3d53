import { formatDeclaration, type ModuleStep } from "../addresses/instance";
import type { Referenceable } from "../addresses/reference";
import type { ModuleCall, ModuleTree } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import type {
  GraphNodeDeclarer,
  GraphNodeModuleBoundary,
  GraphNodePrunable,
  GraphNodeReferenceable,
  GraphNodeTargetable,
  Retention,
  Selectable,
  Work,
} from "./capabilities";
import { CloseNode } from "./close";
import { ConfigNode } from "./config-node";

/** A module that is not the root. */
export type CalledTree = ModuleTree & { readonly caller: NonNullable<ModuleTree["caller"]> };

export function isCalled(tree: ModuleTree): tree is CalledTree {
  return tree.caller !== undefined;
}

export interface ModuleService {
  expand(child: CalledTree): Work;
}

/** Decides a module's instances. It belongs to the caller, where its expressions are read. */
export class ModuleExpandNode
  extends ConfigNode
  implements GraphNodeDeclarer, GraphNodeModuleBoundary, GraphNodePrunable
{
  readonly kind = "module";
  readonly moduleRole = "start";
  readonly child: CalledTree;

  constructor(child: CalledTree) {
    super(child.caller.tree, `module.${child.caller.call.name}`, " (expand)", child.caller.call);
    this.child = child;
  }

  get declaration(): ModuleCall {
    return this.child.caller.call;
  }

  sites(): readonly Site[] {
    return sitesIn(this.tree, this.declaration);
  }

  retention(): Retention {
    return "expansion";
  }

  walk({ modules }: { readonly modules: ModuleService }): Work {
    return modules.expand(this.child);
  }
}

/** Waits for all that a module holds, so that a reference to the whole module can. */
export class ModuleCloseNode
  extends CloseNode
  implements GraphNodeReferenceable, GraphNodeModuleBoundary, GraphNodeTargetable
{
  readonly moduleRole = "end";
  readonly child: CalledTree;

  constructor(child: CalledTree) {
    super({ kind: "module", address: child.path, module: child.caller.tree.path, range: child.caller.call.range });
    this.child = child;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    return [{ kind: "module", name: this.child.caller.call.name }];
  }

  selectableAs(): Selectable | undefined {
    return this.child.opaque === undefined ? undefined : { declaration: this.address, opaque: true };
  }
}

/** A module that only the state has. As in OpenTofu, it waits for nothing. */
export class RemovedModuleNode extends CloseNode implements GraphNodeModuleBoundary {
  readonly moduleRole = "apart";

  constructor(steps: readonly ModuleStep[]) {
    const [address, module] = [steps, steps.slice(0, -1)].map((path) => formatDeclaration({ module: path }));
    super({ kind: "module", address: address ?? "", module: module ?? "" });
  }
}
