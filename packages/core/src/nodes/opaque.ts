import type { Attribute } from "@tfwalk/hcl/syntax/ast";
import type { Referenceable } from "../addresses/reference";
import type { Site } from "../references/scan";
import type {
  GraphNodePrunable,
  GraphNodeReferenceable,
  GraphNodeTargetable,
  Retention,
  Selectable,
  Work,
} from "./capabilities";
import { ConfigNode } from "./config-node";
import type { CalledTree } from "./module";
import { outputNames } from "./output";
import type { VariableService } from "./variable";

/** An argument of a module whose files are not available. Its name is the one that the real variable would have. */
export class OpaqueArgumentNode extends ConfigNode implements GraphNodePrunable {
  readonly kind = "variable";
  readonly #child: CalledTree;
  readonly #argument: Attribute;

  constructor(child: CalledTree, argument: Attribute) {
    super(child, `var.${argument.name}`, " (expand, input)", { range: argument.range, extent: argument.range });
    this.#child = child;
    this.#argument = argument;
  }

  sites(): readonly Site[] {
    return [{ syntax: this.#argument.expression, tree: this.#child.caller.tree }];
  }

  retention(): Retention {
    return "value";
  }

  walk({ variables }: { readonly variables: VariableService }): Work {
    return variables.checkArgument(this.#child, this.#argument.expression);
  }
}

/** An output that the caller reads from a module whose files are not available. */
export class OpaqueOutputNode
  extends ConfigNode
  implements GraphNodeReferenceable, GraphNodeTargetable, GraphNodePrunable
{
  readonly kind = "output";
  readonly referencedIn: string;
  readonly #name: string;

  constructor(child: CalledTree, name: string) {
    super(child, `output.${name}`, " (expand)", child.caller.call);
    this.referencedIn = child.caller.tree.path;
    this.#name = name;
  }

  referencedAs(): readonly Referenceable[] {
    return outputNames(this.tree, this.#name);
  }

  sites(): readonly Site[] {
    return [];
  }

  selectableAs(): Selectable {
    return { declaration: this.module, opaque: true };
  }

  retention(): Retention {
    return "value";
  }
}
