import type { ModuleTree, Variable } from "@tfwalk/core/config/model";
import { typedOutput } from "@tfwalk/core/config/output-value";
import { finalValue } from "@tfwalk/core/config/variable-value";
import type { Work } from "@tfwalk/core/nodes/capabilities";
import type { CheckService } from "@tfwalk/core/nodes/check";
import type { LocalService } from "@tfwalk/core/nodes/local";
import type { ModuleService } from "@tfwalk/core/nodes/module";
import type { OutputService } from "@tfwalk/core/nodes/output";
import type { ProviderService } from "@tfwalk/core/nodes/provider";
import type { ResourceService } from "@tfwalk/core/nodes/resource";
import type { VariableService } from "@tfwalk/core/nodes/variable";
import { findLeak } from "@tfwalk/core/walk/outputs";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { formatPlace, type Range } from "@tfwalk/hcl/diagnostics/range";
import type { Value } from "@tfwalk/hcl/values/value";
import type { ProviderBlocks } from "./blocks";
import { checkRepetition, testConditions } from "./expressions";
import { checkImport } from "./imports";
import { unknownVariable, ValidationScope, type Validation } from "./scope";

type Check = (scope: ValidationScope) => readonly Diagnostic[] | Promise<readonly Diagnostic[]>;

const NOTHING: Work = Promise.resolve([]);

/** What each kind of node does in a validation, where a plan would evaluate it once for each instance. */
export class ValidationServices {
  readonly #around: Validation;
  readonly #blocks: ProviderBlocks;
  readonly #arguments = new Map<ModuleTree, Map<Variable, Value>>();
  /** With no input known, a declaration gives the same answer in each call of its module. */
  readonly #done = new Map<object, Work>();

  constructor(around: Validation, blocks: ProviderBlocks) {
    this.#around = around;
    this.#blocks = blocks;
  }

  readonly locals: LocalService = {
    evaluate: (tree, local) =>
      this.#once(local, tree, (scope) => {
        const { value, diagnostics } = scope.evaluate(local.value.expression);
        this.#around.locals.set(local, value);
        return diagnostics;
      }),
  };

  readonly variables: VariableService = {
    assign: (tree, variable) => this.#assign(tree, variable),
    validate: (tree, variable) => (variable.validations.length === 0 ? NOTHING : this.#validate(tree, variable)),
    checkArgument: (child, argument) => this.#inCall(child, (scope) => scope.evaluate(argument).diagnostics),
  };

  readonly modules: ModuleService = {
    expand: ({ caller: { tree, call } }) => this.#once(call, tree, (scope) => checkRepetition(call.repetition, scope)),
  };

  readonly outputs: OutputService = {
    evaluate: (tree, output) =>
      this.#once(output, tree, (scope) => {
        const unmet = testConditions(output.preconditions, scope, {
          invalid: "Invalid condition result",
          failure: (message, range) => error("Module output value precondition failed", message, range),
        });
        if (hasErrors(unmet)) return unmet;
        const written = scope.evaluate(output.value.expression);
        const { value, diagnostics: ofType } = typedOutput(output, written.value);
        const diagnostics = [...written.diagnostics, ...ofType];
        const leak = hasErrors(diagnostics) ? undefined : findLeak(tree, output, value);
        return [...unmet, ...diagnostics, ...(leak === undefined ? [] : [leak])];
      }),
  };

  readonly checks: CheckService = {
    // OpenTofu evaluates only the messages of assertions here.
    assert: (tree, check) =>
      this.#once(check, tree, (scope) =>
        check.assertions.flatMap(({ condition, errorMessage }) => {
          scope.checkReferences(condition);
          return scope.evaluate(errorMessage).diagnostics;
        }),
      ),
  };

  readonly providers: ProviderService = {
    initialise: (node) => this.#in(node.tree, (scope) => this.#blocks.configuration(node, scope)),
    release: () => NOTHING,
  };

  readonly resources: ResourceService = {
    plan: async ({ tree, declaration, imports }) => {
      const ofImports = imports.map(({ root, block }) => this.#in(root, (scope) => checkImport(block, scope)));
      const own = this.#once(declaration, tree, (scope) => this.#blocks.resource(declaration, scope));
      return (await Promise.all([own, ...ofImports])).flat();
    },
  };

  async #assign(tree: ModuleTree, variable: Variable): Promise<readonly Diagnostic[]> {
    if (tree.caller === undefined) return [];
    const argument = tree.caller.call.arguments.get(variable.name)?.expression;
    const finish = (given: Value | undefined): readonly Diagnostic[] => {
      const { value, diagnostics } = finalValue(variable, given, argument?.range);
      this.#arguments.set(tree, (this.#arguments.get(tree) ?? new Map<Variable, Value>()).set(variable, value));
      return diagnostics;
    };
    if (argument === undefined) return finish(undefined);
    return this.#inCall(tree, (scope) => {
      const { value, diagnostics } = scope.evaluate(argument);
      return hasErrors(diagnostics) ? diagnostics : [...diagnostics, ...finish(value)];
    });
  }

  #validate(tree: ModuleTree, variable: Variable): Work {
    const argument = tree.caller?.call.arguments.get(variable.name)?.expression;
    const value = this.#arguments.get(tree)?.get(variable) ?? unknownVariable(variable);
    const failure = (message: string, condition: Range): Diagnostic => {
      const detail = `${message}\n\nvar.${variable.name} failed the validation at ${formatPlace(condition)}.`;
      const found = error("Invalid value for variable", detail, argument?.range ?? variable.range);
      return variable.sensitive || variable.ephemeral ? { ...found, hideSource: true } : found;
    };
    const verdicts = { invalid: "Invalid variable validation result", failure };
    return this.#in(tree, (scope) =>
      testConditions(variable.validations, scope.with({ validated: { variable, value } }), verdicts),
    );
  }

  #inCall({ caller }: ModuleTree, check: Check): Work {
    return caller === undefined
      ? NOTHING
      : this.#in(caller.tree, (scope) => check(scope.with({ repetition: caller.call.repetition?.kind })));
  }

  #once(declaration: object, tree: ModuleTree, check: Check): Work {
    const work = this.#done.get(declaration) ?? this.#in(tree, check);
    this.#done.set(declaration, work);
    return work;
  }

  /** As in OpenTofu, a wrong reference hides the other errors of its block, which may only follow from it. */
  async #in(tree: ModuleTree, check: Check): Promise<readonly Diagnostic[]> {
    const scope = new ValidationScope(this.#around, tree);
    const found = await check(scope);
    const { referenceDiagnostics } = scope;
    return hasErrors(referenceDiagnostics) ? referenceDiagnostics : [...referenceDiagnostics, ...found];
  }
}
