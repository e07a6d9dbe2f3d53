import { functionNamed } from "@tfwalk/core/addresses/function";
import type { DeclaredSubject } from "@tfwalk/core/addresses/reference";
import { subjectOf } from "@tfwalk/core/addresses/subject";
import { findResource } from "@tfwalk/core/config/find-resource";
import type { Local, ModuleTree, Resource, Variable } from "@tfwalk/core/config/model";
import { resolveContextual } from "@tfwalk/core/evaluation/contextual";
import { InstanceScope, type BlockNames, type ScopeSetting } from "@tfwalk/core/evaluation/instance-scope";
import { ModuleInstance } from "@tfwalk/core/evaluation/module-instance";
import { PLACEHOLDER } from "@tfwalk/core/evaluation/unknowns";
import { perObject } from "@tfwalk/core/per-object";
import type { DecodeOptions } from "@tfwalk/core/schemas/decode";
import { checkReference } from "@tfwalk/core/schemas/traversal";
import { NONE } from "@tfwalk/hcl/compact";
import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Environment } from "@tfwalk/hcl/environment";
import { unknownFunction } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Evaluation, Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import { parameter, type HclFunction } from "@tfwalk/hcl/functions/define";
import { builtinNames, findBuiltin } from "@tfwalk/hcl/functions/table";
import type { CallExpression, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { visitUses } from "@tfwalk/hcl/syntax/visit";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { EPHEMERAL, NO_MARKS, SENSITIVE } from "@tfwalk/hcl/values/marks";
import { dynamicType, listType, mapType, numberType, objectType, stringType } from "@tfwalk/hcl/values/type";
import { withoutOptional } from "@tfwalk/hcl/values/type-measure";
import { unknownValue, type Value } from "@tfwalk/hcl/values/value";
import type { KnownTypes } from "./types";

/** What all the scopes of one validation share. */
export interface Validation {
  readonly setting: ScopeSetting;
  readonly types: KnownTypes;
  /** A local has the same value in each call of its module, since no input is known. */
  readonly locals: Map<Local, Value>;
}

export interface Names extends BlockNames {
  /** The resource that `self` stands for. */
  readonly owner?: Resource | undefined;
  /** The one variable that has a value, because its validations are being tested. */
  readonly validated?: { readonly variable: Variable; readonly value: Value } | undefined;
}

const ANYTHING = unknownValue(dynamicType, undefined);

const UNKNOWN_FUNCTION: HclFunction = {
  description: "",
  parameters: [],
  variadic: parameter("arguments", dynamicType, { null: true, unknown: "anywhere" }),
  returns: dynamicType,
  mayReturnNull: true,
  invoke: () => ANYTHING,
};

/** Validation starts no script and configures no plugin, so only the built-in functions give values. */
export function findFunction(call: CallExpression): HclFunction | Diagnostic {
  const name = functionNamed(call.name);
  if (name === undefined) return unknownNamespace(call);
  return name.kind === "core" ? (findBuiltin(name.name) ?? unknownFunction(call, builtinNames())) : UNKNOWN_FUNCTION;
}

/**
 * The names of one module as `tofu validate` sees them: a variable has only its type, a module only the names of its
 * outputs, and a resource nothing, although each reference to one is checked against its schema.
 */
export class ValidationScope implements Scope {
  /** What is wrong with the references of all that was evaluated here, or in a scope made from this one. */
  readonly referenceDiagnostics: Diagnostic[];
  readonly tree: ModuleTree;
  readonly #around: Validation;
  readonly #names: Names;

  constructor(around: Validation, tree: ModuleTree, names: Names = {}, referenceDiagnostics: Diagnostic[] = []) {
    this.#around = around;
    this.tree = tree;
    this.#names = names;
    this.referenceDiagnostics = referenceDiagnostics;
  }

  get environment(): Environment {
    return this.#around.setting.environment;
  }

  get decodeOptions(): DecodeOptions {
    const evaluateIn: DecodeOptions["evaluate"] = (expression, iterators) =>
      (iterators === undefined ? this : this.with({ iterators })).evaluate(expression);
    return { evaluate: evaluateIn, steps: this.environment.limits.steps };
  }

  with(names: Names): ValidationScope {
    return new ValidationScope(this.#around, this.tree, { ...this.#names, ...names }, this.referenceDiagnostics);
  }

  /** A wrong reference is an error wherever it stands, even in a loop that does not run. */
  checkReferences(expression: Expression): boolean {
    const before = this.referenceDiagnostics.length;
    visitUses(expression, {
      call: () => undefined,
      traversal: (traversal) => {
        if (this.#names.iterators?.has(traversal.name) !== true)
          this.referenceDiagnostics.push(...this.#check(traversal));
      },
    });
    return !hasErrors(this.referenceDiagnostics.slice(before));
  }

  evaluate(expression: Expression): Evaluation {
    return this.checkReferences(expression) ? evaluate(expression, this) : { value: ANYTHING, diagnostics: [] };
  }

  resolve(traversal: Traversal): Resolution | Diagnostic {
    const iterator = this.#names.iterators?.get(traversal.name);
    if (iterator !== undefined) return { value: iterator, consumed: 0 };
    const meaning = subjectOf(traversal);
    if (meaning.kind === "malformed") return meaning.diagnostic;
    if (meaning.kind === "context") return this.#resolveContextual(meaning.name, traversal);
    const { subject } = meaning;
    return {
      value: this.#valueOf(subject) ?? ANYTHING,
      consumed: subject.kind === "module-output" ? 1 : meaning.consumed,
    };
  }

  findFunction(call: CallExpression): HclFunction | Diagnostic {
    return findFunction(call);
  }

  #check(traversal: Traversal): readonly Diagnostic[] {
    const wrong = this.#around.setting.wrongReferences.get(traversal.range);
    if (wrong !== undefined) return [wrong];
    // Building the graph has checked the commonest references.
    if (traversal.name === "var" || traversal.name === "local") return NONE;
    const meaning = subjectOf(traversal);
    if (meaning.kind === "malformed") return [meaning.diagnostic];
    if (meaning.kind === "declared") {
      const { subject, consumed } = meaning;
      const resource = subject.kind === "resource" ? findResource(this.tree.module, subject.resource) : undefined;
      return this.#checkSteps(resource, traversal, consumed);
    }
    const resolved = this.#resolveContextual(meaning.name, traversal);
    if ("severity" in resolved) return [resolved];
    return meaning.name === "self" ? this.#checkSteps(this.#names.owner, traversal, 0) : [];
  }

  #checkSteps(resource: Resource | undefined, traversal: Traversal, consumed: number): Diagnostic[] {
    const schema = resource && this.#around.types.blockOf(this.tree.module, resource);
    return schema === undefined ? [] : checkReference(schema, traversal, consumed);
  }

  #resolveContextual(name: Parameters<typeof resolveContextual>[0], traversal: Traversal): Resolution | Diagnostic {
    const { setting } = this.#around;
    const names = { ...this.#names, self: this.#names.owner && ANYTHING };
    const scope = new InstanceScope(setting, instanceOf(this.tree), names);
    const resolved = resolveContextual(name, traversal, scope, setting.config);
    if ("severity" in resolved || resolved.value !== PLACEHOLDER) return resolved;
    const [step] = traversal.steps;
    const isKey = step?.kind === "attribute" && step.name === "key";
    return {
      ...resolved,
      value: unknownValue(name === "count" ? numberType : isKey ? stringType : dynamicType, undefined),
    };
  }

  #valueOf(subject: DeclaredSubject): Value | undefined {
    const { module, children } = this.tree;
    switch (subject.kind) {
      case "variable": {
        const [variable, { validated }] = [module.variables.get(subject.name), this.#names];
        return variable && (variable === validated?.variable ? validated.value : unknownVariable(variable));
      }
      case "local": {
        const local = module.locals.get(subject.name);
        return local && this.#around.locals.get(local);
      }
      case "symbols":
        return module.libraries.get(subject.name)?.library?.values;
      case "module":
      case "module-output": {
        const child = children.get(subject.kind === "module" ? subject.name : subject.module);
        return child && unknownModule(child);
      }
      case "resource":
        return subject.resource.mode === "ephemeral" ? withMarks(ANYTHING, EPHEMERAL) : ANYTHING;
    }
  }
}

export const unknownVariable = perObject(({ constraint, sensitive, ephemeral }: Variable): Value => {
  const marks = (sensitive ? SENSITIVE : NO_MARKS) | (ephemeral ? EPHEMERAL : NO_MARKS);
  return withMarks(unknownValue(withoutOptional(constraint?.type ?? dynamicType), undefined), marks);
});

const unknownModule = perObject((child: ModuleTree): Value => {
  if (child.opaque !== undefined || child.module.incomplete) return ANYTHING;
  const outputs = objectType(new Map(Array.from(child.module.outputs.keys(), (name) => [name, dynamicType])));
  const kind = child.caller?.call.repetition?.kind;
  return unknownValue(
    kind === "count" ? listType(outputs) : kind === "for_each" ? mapType(outputs) : outputs,
    undefined,
  );
});

const instanceOf = perObject((tree: ModuleTree) => new ModuleInstance(tree, undefined));

function unknownNamespace({ name, range }: CallExpression): Diagnostic {
  return error(
    "Unknown function namespace",
    `${name} is in no namespace that OpenTofu has: core, provider or symbols.`,
    range,
  );
}
