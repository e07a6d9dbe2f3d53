import type { Expression } from "@tfwalk/hcl/syntax/ast";
import type { Referenceable } from "../addresses/reference";
import type { ModuleTree, Variable } from "../config/model";
import { sitesIn, type Site } from "../references/scan";
import type { GraphNodePrunable, GraphNodeReferenceable, Retention, Work } from "./capabilities";
import { ConfigNode } from "./config-node";
import type { CalledTree } from "./module";

export interface VariableService {
  assign(tree: ModuleTree, variable: Variable): Work;
  validate(tree: ModuleTree, variable: Variable): Work;
  /** Evaluates an argument of an opaque module, only to report its errors. */
  checkArgument(child: ModuleTree, argument: Expression): Work;
}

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
    const subject = { kind: "variable", name: this.variable.name } as const;
    return [subject];
  }
}

/** Gives a variable of the root module its value, from the run's inputs. */
export class RootVariableNode extends VariableNode {
  constructor(tree: ModuleTree, variable: Variable) {
    super(tree, variable, "");
  }

  sites(): readonly Site[] {
    return [];
  }

  walk({ variables }: { readonly variables: VariableService }): Work {
    return variables.assign(this.tree, this.variable);
  }
}

/** Gives a variable of a child module its value, from the caller's argument. */
export class VariableInputNode extends VariableNode implements GraphNodePrunable {
  readonly #caller: CalledTree["caller"];

  constructor(tree: CalledTree, variable: Variable) {
    super(tree, variable, " (expand, input)");
    this.#caller = tree.caller;
  }

  sites(): readonly Site[] {
    const argument = this.#caller.call.arguments.get(this.variable.name);
    return argument === undefined ? [] : [{ syntax: argument, tree: this.#caller.tree }];
  }

  retention(): Retention {
    return "value";
  }

  walk({ variables }: { readonly variables: VariableService }): Work {
    return variables.assign(this.tree, this.variable);
  }
}

export class VariableValidationNode extends VariableNode implements GraphNodePrunable {
  readonly bookkeeping: boolean;

  constructor(tree: ModuleTree, variable: Variable) {
    super(tree, variable, " (expand, reference)");
    this.bookkeeping = variable.validations.length === 0;
  }

  sites(): readonly Site[] {
    return sitesIn(this.tree, this.variable);
  }

  retention(isDestroying: boolean): Retention {
    return this.bookkeeping || isDestroying ? "value" : "result";
  }

  walk({ variables }: { readonly variables: VariableService }): Work {
    return variables.validate(this.tree, this.variable);
  }
}
