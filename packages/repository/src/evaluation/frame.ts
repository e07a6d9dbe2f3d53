import type { Config, ModuleTree, Repetition, Variable } from "@tfwalk/core/config/model";
import { libraryCall, surroundings } from "@tfwalk/core/config/static-names";
import { finalValue } from "@tfwalk/core/config/variable-value";
import { stepName } from "@tfwalk/core/decoding/names";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Environment, Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import { defineFunction, parameter } from "@tfwalk/hcl/functions/define";
import type { Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { dynamicType } from "@tfwalk/hcl/values/type";
import type { Value } from "@tfwalk/hcl/values/value";
import { bindingsOf, NO_NAMES, repetitionBinder, unknownBinding, type Names } from "./bindings";
import { Locals } from "./locals";
import { another, unlimited } from "./unknowns";

/** One way in which a root module may be run. */
export interface Scenario {
  readonly config: Config;
  readonly environment: Environment;
  readonly workspace: Value;
  variable(variable: Variable): Value;
}

/** An expression, with all that it takes to evaluate it. */
export interface Placed {
  readonly expression: Expression;
  readonly frame: Frame;
  readonly names: Names;
}

/** Past this many instances of one module, a single one with unknown keys stands for them all. */
const MOST_FRAMES = 2000;

const uncalled = defineFunction({
  description: "Stands in for a function that only a provider has.",
  parameters: [],
  variadic: parameter("arguments", dynamicType, { null: true, unknown: "anywhere" }),
  returns: dynamicType,
  run: () => unlimited("a provider's function", "is not called"),
});

/**
 * One instance of a module, evaluated on demand with no graph and no walk, which makes a few questions about each of
 * many root modules cheap. Whatever needs a provider is unknown, and so is whatever fails.
 */
export class Frame {
  readonly tree: ModuleTree;
  readonly scenario: Scenario;
  readonly #caller: Omit<Placed, "expression"> | undefined;
  readonly #locals: Locals<Value>;
  readonly #values = new Map<string, Value>();
  readonly #children = new Map<ModuleTree, readonly Frame[]>();

  /** With no `caller`, the variables come from the scenario. */
  constructor(scenario: Scenario, tree: ModuleTree, caller?: Omit<Placed, "expression">) {
    this.scenario = scenario;
    this.tree = tree;
    this.#caller = caller;
    this.#locals = new Locals(
      (name) => tree.module.locals.get(name)?.value.expression,
      (expression) => this.evaluate(expression),
    );
  }

  evaluate(expression: Expression, names = NO_NAMES): Value {
    const { value, diagnostics } = evaluate(expression, this.#scope(names));
    if (!hasErrors(diagnostics)) return value;
    const isRefused = diagnostics.some(({ uncatchable }) => uncatchable);
    return isRefused ? unlimited("an expression", "passes a limit") : another("an expression");
  }

  /** The instances of a module anywhere below this one. */
  framesOf(tree: ModuleTree): readonly Frame[] {
    if (tree.caller === undefined || tree === this.tree) return [this];
    const callers = this.framesOf(tree.caller.tree);
    const { repetition } = tree.caller.call;
    const frames: Frame[] = [];
    for (const caller of callers) {
      frames.push(...caller.#childrenOf(tree, repetition));
      if (frames.length > MOST_FRAMES) return [unknownFrame(this.scenario, tree)];
    }
    return frames;
  }

  /** A local's expression, or the argument that the caller gives for a variable. */
  definitionOf(use: Traversal): Placed | undefined {
    const name = stepName(use, 0) ?? "";
    const local = use.name === "local" ? this.tree.module.locals.get(name) : undefined;
    if (local !== undefined) return { expression: local.value.expression, frame: this, names: NO_NAMES };
    const argument = use.name === "var" ? this.tree.caller?.call.arguments.get(name) : undefined;
    return argument && this.#caller && { expression: argument.expression, ...this.#caller };
  }

  #childrenOf(tree: ModuleTree, repetition: Repetition | undefined): readonly Frame[] {
    let children = this.#children.get(tree);
    if (children === undefined) {
      const binder = repetitionBinder(repetition);
      // The repetition may read the module's own outputs, which is a cycle.
      if (binder) this.#children.set(tree, [this.#child(tree, unknownBinding(binder, NO_NAMES))]);
      const bindings = binder ? bindingsOf(binder, this.evaluate(binder.collection), NO_NAMES) : [NO_NAMES];
      children = bindings.map((names) => this.#child(tree, names));
      this.#children.set(tree, children);
    }
    return children;
  }

  #child(tree: ModuleTree, names: Names): Frame {
    return new Frame(this.scenario, tree, { frame: this, names });
  }

  #scope(names: Names): Scope {
    const { environment } = this.scenario;
    const builtins = basicScope(environment, names);
    return {
      environment,
      resolve: (use) => {
        const bound = names.get(use.name);
        return bound === undefined ? this.#resolve(use) : { value: bound, consumed: 0 };
      },
      findFunction: (call) => {
        const found = libraryCall(call, this.tree.module, environment) ?? builtins.findFunction(call);
        return "severity" in found ? uncalled : found;
      },
    };
  }

  #resolve(use: Traversal): Resolution {
    const { config, workspace } = this.scenario;
    const name = stepName(use, 0) ?? "";
    const unknown = { value: unlimited(use.name, "needs a provider"), consumed: use.steps.length };
    switch (use.name) {
      case "local": {
        const value = this.#locals.get(name);
        return typeof value === "object" ? { value, consumed: 1 } : unknown;
      }
      case "var":
        return { value: this.#once(`var.${name}`, () => this.#variable(use, name)), consumed: 1 };
      case "module": {
        const output = stepName(use, 1);
        if (output === undefined) return unknown;
        return { value: this.#once(`module.${name}.${output}`, () => this.#output(name, output)), consumed: 2 };
      }
      case "terraform":
      case "tofu":
        return { value: workspace, consumed: 1 };
      default: {
        const found = surroundings(use, this.tree.module, config.directory, config.workspace);
        return found === undefined || hasErrors(found.diagnostics) ? unknown : { value: found.value, consumed: 1 };
      }
    }
  }

  #once(key: string, compute: () => Value | undefined): Value {
    let value = this.#values.get(key);
    if (value === undefined) {
      // A cycle finds this.
      const unknown = unlimited(key, "cannot be evaluated here");
      this.#values.set(key, unknown);
      value = compute() ?? unknown;
      this.#values.set(key, value);
    }
    return value;
  }

  #variable(use: Traversal, name: string): Value | undefined {
    const variable = this.tree.module.variables.get(name);
    if (variable === undefined) return undefined;
    if (this.#caller === undefined) return this.scenario.variable(variable);
    const argument = this.definitionOf(use);
    return converted(variable, argument?.frame.evaluate(argument.expression, argument.names));
  }

  #output(call: string, name: string): Value | undefined {
    const tree = this.tree.children.get(call);
    const output = tree?.module.outputs.get(name);
    if (tree === undefined || output === undefined || tree.caller?.call.repetition !== undefined) return undefined;
    return this.#childrenOf(tree, undefined)[0]?.evaluate(output.value.expression);
  }
}

/** Stands for every instance of a module in every scenario, since all of its variables are unknown. */
export function unknownFrame(
  { config, environment }: Pick<Scenario, "config" | "environment">,
  tree: ModuleTree,
): Frame {
  const variable = ({ name }: Variable): Value => unlimited(`var.${name}`, "may have any value");
  return new Frame({ config, environment, workspace: another("the workspace"), variable }, tree);
}

/** What a module sees of a given value, or of none. */
export function converted(variable: Variable, given: Value | undefined): Value {
  const { value, diagnostics } = finalValue(variable, given, undefined);
  return hasErrors(diagnostics) ? another(`var.${variable.name}`) : value;
}
