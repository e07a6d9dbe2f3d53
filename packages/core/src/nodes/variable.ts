import type { Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Referenceable } from "../addresses/reference";
import type { ModuleTree, Variable } from "../config/model";
import type { Site } from "../references/scan";
import type { WalkContext } from "../walk/context";
import type { GraphNodeExecutable, GraphNodeReferenceable } from "./capabilities";
import { conditionSites, ConfigNode, sitesOf } from "./config-node";

abstract class VariableNode extends ConfigNode implements GraphNodeReferenceable {
  readonly kind = "variable";
  readonly variable: Variable;

  constructor(tree: ModuleTree, variable: Variable, suffix: string) {
    super(tree, `var.${variable.name}`, suffix, variable);
    this.variable = variable;
  }

  get referencedIn(): string {
    return this.module;
  }

  referencedAs(): readonly Referenceable[] {
    return [{ kind: "variable", name: this.variable.name }];
  }
}

/** Gives a variable its value: from the run's inputs in the root, and from the caller's argument in a child. */
export class VariableInputNode extends VariableNode implements GraphNodeExecutable<WalkContext> {
  constructor(tree: ModuleTree, variable: Variable) {
    super(tree, variable, tree.caller === undefined ? "" : " (expand, input)");
  }

  sites(): readonly Site[] {
    const { caller } = this.tree;
    return caller === undefined
      ? []
      : sitesOf(caller.tree, [caller.call.arguments.get(this.variable.name)?.expression]);
  }

  execute({ variables }: Pick<WalkContext, "variables">): Promise<readonly Diagnostic[]> {
    return variables.assign(this.tree, this.variable);
  }
}

export class VariableValidationNode extends VariableNode implements GraphNodeExecutable<WalkContext> {
  readonly bookkeeping: boolean;

  constructor(tree: ModuleTree, variable: Variable) {
    super(tree, variable, " (expand, reference)");
    this.bookkeeping = variable.validations.length === 0;
  }

  sites(): readonly Site[] {
    return [
      ...conditionSites(this.tree, this.variable.validations, "validation"),
      ...sitesOf(this.tree, this.variable.foreign, "foreign"),
    ];
  }

  execute({ variables }: Pick<WalkContext, "variables">): Promise<readonly Diagnostic[]> {
    return variables.validate(this.tree, this.variable);
  }
}
