import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import type { Value } from "@tfwalk/hcl/values/value";
import type { ModuleTree, Variable } from "../config/model";
import { finalValue } from "../config/variable-value";
import type { Checks } from "../evaluation/checks";
import type { InstanceScope } from "../evaluation/instance-scope";
import type { Scopes } from "../evaluation/scopes";
import type { Work } from "../nodes/capabilities";
import type { VariableService } from "../nodes/variable";
import type { RootInputs } from "./root-inputs";

/** Adds marks to the final value of a variable. */
export type MarkVariable = (value: Value, variable: Variable, tree: ModuleTree) => Value;

/** Gives variables their values, and validates them. */
export class Variables implements VariableService {
  readonly #scopes: Scopes;
  readonly #checks: Checks;
  readonly #inputs: RootInputs;
  readonly #mark: MarkVariable;

  constructor(scopes: Scopes, checks: Checks, inputs: RootInputs, mark: MarkVariable = (value) => value) {
    this.#scopes = scopes;
    this.#checks = checks;
    this.#inputs = inputs;
    this.#mark = mark;
  }

  assign(tree: ModuleTree, variable: Variable): Work {
    return this.#scopes.inEachInstance(tree, (scope) => {
      const { value, diagnostics } =
        tree.caller === undefined ? this.#inputs.valueOf(variable) : argumentValue(variable, scope);
      if (!hasErrors(diagnostics)) scope.instance.variables.set(variable.name, this.#mark(value, variable, tree));
      return diagnostics;
    });
  }

  checkArgument(child: ModuleTree, argument: Expression): Work {
    return this.#scopes.inEachInstance(child, (scope) => scope.ofCallTo(scope.instance).evaluate(argument).diagnostics);
  }

  validate(tree: ModuleTree, variable: Variable): Work {
    if (variable.validations.length === 0) return [];
    const argument = tree.caller?.call.arguments.get(variable.name)?.expression;
    // The argument's line would show a secret that is written there as a literal.
    const hide = argument !== undefined && (variable.sensitive || variable.ephemeral);
    return this.#scopes.inEachInstance(tree, (scope) =>
      this.#checks.test(
        variable.validations,
        scope.instance.isStandIn ? scope.with({ validating: variable.name }) : scope,
        {
          kind: "validation",
          name: `var.${variable.name}`,
          failure: (message, condition) => ({
            severity: "error",
            code: "invalid-value-for-variable",
            summary: "Invalid value for variable",
            detail: `${message}\n\nvar.${variable.name} failed the validation at ${formatPlace(condition)}.`,
            range: argument?.range ?? variable.range,
            ...(hide && { hideSource: true }),
          }),
        },
      ),
    );
  }
}

function argumentValue(variable: Variable, scope: InstanceScope): Evaluation {
  const { instance } = scope;
  const argument = instance.tree.caller?.call.arguments.get(variable.name)?.expression;
  if (argument === undefined) return finalValue(variable, undefined, variable.range);
  const given = scope.ofCallTo(instance).evaluate(argument);
  if (hasErrors(given.diagnostics)) return given;
  const final = finalValue(variable, given.value, argument.range);
  return given.diagnostics.length === 0
    ? final
    : { ...final, diagnostics: [...given.diagnostics, ...final.diagnostics] };
}
