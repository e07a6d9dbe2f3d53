import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Environment, Evaluation, Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import type { Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { stringValue, unknownValue } from "@tfwalk/hcl/values/value";
import { stepName, traversalsIn } from "../decoding/names";
import { environmentOf } from "./context";
import type { Config, Local, ModuleTree, Variable } from "./model";
import { libraryCall, notStatic, providerCall, surroundings } from "./static-names";
import { failed, finalValue } from "./variable-value";

interface StaticOptions extends Pick<Config, "inputs" | "workspace"> {
  readonly environment: Environment;
  /** Otherwise a required variable with no value is an error. */
  readonly unsetIsUnknown?: boolean;
  /** The value of the first two parts of a name that only some blocks have, such as `key_provider.pbkdf2`. */
  readonly otherNames?: (use: Traversal) => Evaluation | undefined;
}

/** A variable or a local, in one module of the tree. */
interface Slot {
  readonly tree: ModuleTree;
  readonly declaration: Variable | Local;
}

/** An expression, with the module whose names it uses. */
interface Placed {
  readonly tree: ModuleTree;
  readonly expression: Expression;
}

const evaluators = new WeakMap<Config, StaticEvaluator>();

/** Evaluates what needs no walk: variables, locals, `path`, the workspace and core functions. All else is an error. */
export function evaluateStatically(config: Config, tree: ModuleTree, expression: Expression): Evaluation {
  const evaluator =
    evaluators.get(config) ?? new StaticEvaluator({ ...config, environment: environmentOf(config, () => undefined) });
  evaluators.set(config, evaluator);
  return evaluator.evaluate(tree, expression);
}

/** Settles each variable and local once, and only when an expression needs it. */
export class StaticEvaluator {
  /** The root variables that were read. */
  readonly rootVariables = new Set<string>();
  readonly #options: StaticOptions;
  readonly #settled = new Map<ModuleTree, Map<Variable | Local, Evaluation | "waiting">>();

  constructor(options: StaticOptions) {
    this.#options = options;
  }

  evaluate(tree: ModuleTree, expression: Expression): Evaluation {
    if (expression.kind === "string") return { value: stringValue(expression.value), diagnostics: [] };
    this.#settle(slotsUsedBy({ tree, expression }));
    const failure = this.#firstFailure({ tree, expression });
    if (failure === undefined) return evaluate(expression, this.#scopeOf(tree));
    const { use, causes } = failure;
    if (causes[0]?.range === use.range) return failed(causes);
    const detail = `This must be known while loading, but ${use.name}.${stepName(use, 0) ?? ""} is not.`;
    return failed([...causes, error("Unable to compute static value", detail, use.range)]);
  }

  /** Depth first, with a stack of its own, since a chain of locals can be as long as the input. */
  #settle(pending: Slot[]): void {
    for (let slot = pending.at(-1); slot !== undefined; slot = pending.at(-1)) {
      const states = this.#statesOf(slot.tree);
      const state = states.get(slot.declaration);
      if (state === undefined) {
        states.set(slot.declaration, "waiting");
        const definition = definitionOf(slot);
        for (const needed of definition === undefined ? [] : slotsUsedBy(definition)) {
          if (!this.#statesOf(needed.tree).has(needed.declaration)) pending.push(needed);
        }
      } else {
        if (state === "waiting") states.set(slot.declaration, this.#valueOf(slot));
        pending.pop();
      }
    }
  }

  #valueOf(slot: Slot): Evaluation {
    const { tree, declaration } = slot;
    if (declaration.kind === "local") return this.#evaluateSettled({ tree, expression: declaration.value.expression });
    if (tree.caller === undefined) return this.#rootValue(declaration);
    const argument = definitionOf(slot);
    const given = argument && this.#evaluateSettled(argument);
    if (given !== undefined && hasErrors(given.diagnostics)) return given;
    return finalValue(declaration, given?.value, argument?.expression.range);
  }

  #rootValue(variable: Variable): Evaluation {
    const { inputs, unsetIsUnknown = false } = this.#options;
    this.rootVariables.add(variable.name);
    const given = inputs.valueOf(variable);
    if (given !== undefined && hasErrors(given.diagnostics)) return given;
    if (given === undefined && variable.default === undefined && unsetIsUnknown) {
      const origin = { subject: `var.${variable.name}`, reason: "is not set", offline: true };
      return { value: unknownValue(dynamicType, origin), diagnostics: [] };
    }
    return finalValue(variable, given?.value, inputs.rangeOf(variable.name));
  }

  #evaluateSettled(placed: Placed): Evaluation {
    const failure = this.#firstFailure(placed);
    return failure === undefined ? evaluate(placed.expression, this.#scopeOf(placed.tree)) : failed(failure.causes);
  }

  /** Every reference must be static, even in `try` or in a branch that is not taken. */
  #firstFailure({ tree, expression }: Placed): { use: Traversal; causes: readonly Diagnostic[] } | undefined {
    for (const use of traversalsIn(expression)) {
      const { diagnostics } = this.#lookUp(tree, use);
      if (hasErrors(diagnostics)) return { use, causes: diagnostics };
    }
    return undefined;
  }

  #lookUp(tree: ModuleTree, use: Traversal): Evaluation {
    const slot = slotOf(tree, use);
    if (slot?.declaration.kind === "variable" && slot.declaration.constant === false) {
      const detail = `var.${slot.declaration.name} has const = false, so nothing that is settled while loading can use it.`;
      return failed([error("Unable to use variable in static context", detail, use.range)]);
    }
    if (slot !== undefined) return this.#read(slot, use);
    if (use.name === "var" || use.name === "local") return failed([undefinedName(tree, use)]);
    const { environment, workspace, otherNames } = this.#options;
    return (
      otherNames?.(use) ?? surroundings(use, tree.module, environment.directory, workspace) ?? failed([notStatic(use)])
    );
  }

  #read({ tree, declaration }: Slot, use: Traversal): Evaluation {
    const state = this.#statesOf(tree).get(declaration);
    if (typeof state === "object") return state;
    const detail = `${use.name}.${declaration.name} depends on itself. Break the loop.`;
    return failed([error("Circular reference", detail, declaration.range)]);
  }

  #scopeOf(tree: ModuleTree): Scope {
    const { environment } = this.#options;
    const builtins = basicScope(environment, new Map());
    return {
      environment,
      resolve: (use): Resolution | Diagnostic => {
        const { value, diagnostics } = this.#lookUp(tree, use);
        return diagnostics.find(({ severity }) => severity === "error") ?? { value, consumed: 1 };
      },
      findFunction: (call) =>
        providerCall(call) ?? libraryCall(call, tree.module, environment) ?? builtins.findFunction(call),
    };
  }

  #statesOf(tree: ModuleTree): Map<Variable | Local, Evaluation | "waiting"> {
    const states = this.#settled.get(tree) ?? new Map<Variable | Local, Evaluation | "waiting">();
    this.#settled.set(tree, states);
    return states;
  }
}

function slotOf(tree: ModuleTree, use: Traversal): Slot | undefined {
  const { variables, locals } = tree.module;
  const declaration = (use.name === "var" ? variables : use.name === "local" ? locals : undefined)?.get(
    stepName(use, 0) ?? "",
  );
  return declaration && { tree, declaration };
}

function slotsUsedBy({ tree, expression }: Placed): Slot[] {
  return traversalsIn(expression).flatMap((use) => slotOf(tree, use) ?? []);
}

/** A local's expression, or the argument that a caller gives for a variable. */
function definitionOf({ tree, declaration }: Slot): Placed | undefined {
  if (declaration.kind === "local") return { tree, expression: declaration.value.expression };
  const { caller } = tree;
  const argument = caller?.call.arguments.get(declaration.name);
  return caller && argument && { tree: caller.tree, expression: argument.expression };
}

function undefinedName({ module }: ModuleTree, use: Traversal): Diagnostic {
  const name = stepName(use, 0) ?? "";
  const [summary, declared] =
    use.name === "var" ? ["Undefined variable", module.variables] : ["Undefined local", module.locals];
  const advice = didYouMean(name, declared.keys(), `${use.name}.`) || " Declare it.";
  return error(summary, `This module has no ${use.name}.${name}.${advice}`, use.range);
}
