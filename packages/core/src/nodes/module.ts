import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import type { Referenceable } from "../addresses/reference";
import type { ModuleTree } from "../config/model";
import type { Site } from "../references/scan";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable, GraphNodeReferenceable } from "./capabilities";
import { ConfigNode, sitesOf } from "./config-node";

/** A module that is not the root. */
export type CalledTree = ModuleTree & { readonly caller: NonNullable<ModuleTree["caller"]> };

export function isCalled(tree: ModuleTree): tree is CalledTree {
  return tree.caller !== undefined;
}

/** Decides a module's instances. It belongs to the caller, where its expressions are read. */
export class ModuleExpandNode extends ConfigNode implements GraphNodeExecutable<WalkContext> {
  readonly kind = "module";
  readonly child: CalledTree;

  constructor(child: CalledTree) {
    super(child.caller.tree, `module.${child.caller.call.name}`, " (expand)", child.caller.call);
    this.child = child;
  }

  sites(): readonly Site[] {
    const { tree, call } = this.child.caller;
    return [
      ...sitesOf(tree, [call.repetition?.expression], call.repetition?.kind),
      ...sitesOf(tree, call.dependsOn, "depends_on"),
      ...sitesOf(
        tree,
        call.providers.map(({ inParent }) => inParent.key),
        "providers",
      ),
      ...sitesOf(tree, call.foreign, "foreign"),
    ];
  }

  execute({ modules }: Pick<WalkContext, "modules">): Promise<readonly Diagnostic[]> {
    return modules.expand(this.child);
  }
}

/** Waits for all that a module holds, so that a reference to the whole module can. */
export class ModuleCloseNode implements GraphNodeReferenceable {
  readonly kind = "module";
  readonly bookkeeping = true;
  readonly id: string;
  readonly address: string;
  readonly module: string;
  readonly range: Range;
  readonly child: CalledTree;

  constructor(child: CalledTree) {
    this.id = `${child.path} (close)`;
    this.address = child.path;
    this.module = child.caller.tree.path;
    this.range = child.caller.call.range;
    this.child = child;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    return [{ kind: "module", name: this.child.caller.call.name }];
  }
}
