import { refusal, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Reuse } from "@tfwalk/hcl/eval/reuse";
import type { Environment, Evaluation, Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import type { HclFunction } from "@tfwalk/hcl/functions/define";
import { findBuiltin } from "@tfwalk/hcl/functions/table";
import type { Attribute, CallExpression, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { borrowExpression } from "@tfwalk/hcl/syntax/skimmed";
import type { Value } from "@tfwalk/hcl/values/value";
import { subjectOf } from "../addresses/subject";
import type { Config, Repetition } from "../config/model";
import { resolveContextual } from "./contextual";
import { resolveDeclared } from "./declared";
import type { Iteration } from "./expansion";
import type { ModuleInstance } from "./module-instance";

/** What all the scopes of one walk share. */
export interface ScopeSetting {
  readonly config: Config;
  readonly environment: Environment;
  readonly reuse: Reuse;
  /** By the range of a reference that is an error once it is evaluated. */
  readonly wrongReferences: ReadonlyMap<Range, Diagnostic>;
  /** For any but the bare name of a built-in function. */
  findFunction(call: CallExpression, scope: InstanceScope): HclFunction | Diagnostic;
}

/** The names that exist only inside a block. */
export interface BlockNames {
  readonly repetition?: Repetition["kind"] | undefined;
  readonly iteration?: Iteration | undefined;
  readonly self?: Value | undefined;
  /** The iterators of the `dynamic` blocks around the expression. They hide every other name. */
  readonly iterators?: ReadonlyMap<string, Value> | undefined;
  /** The variable under validation. In a stand-in it alone has its value, so a wrong literal shows with no instance. */
  readonly validating?: string | undefined;
  /** The expression is in no file, so its calls have no edges. Whoever evaluates it must start their providers first. */
  readonly adHoc?: boolean | undefined;
}

/** Gives names their values in one module instance. It only reads, since the order of the walk has them ready. */
export class InstanceScope implements Scope {
  readonly instance: ModuleInstance;
  readonly names: BlockNames;
  readonly environment: Environment;
  readonly reuse: Reuse;
  private readonly setting: ScopeSetting;

  constructor(setting: ScopeSetting, instance: ModuleInstance, names: BlockNames = {}) {
    this.setting = setting;
    this.instance = instance;
    this.names = names;
    this.environment = setting.environment;
    this.reuse = setting.reuse;
  }

  with(names: BlockNames): InstanceScope {
    return new InstanceScope(this.setting, this.instance, { ...this.names, ...names });
  }

  /** The scope of one instance of a block in this module instance. */
  ofIteration(repetition: Repetition["kind"], iteration: Iteration): InstanceScope {
    return new InstanceScope(this.setting, this.instance, { repetition, iteration });
  }

  /** The scope of another module instance of the same walk. */
  within(instance: ModuleInstance): InstanceScope {
    return new InstanceScope(this.setting, instance);
  }

  /** The scope in which the call to `child` reads its arguments for that instance. */
  ofCallTo(child: ModuleInstance): InstanceScope {
    const names = { repetition: child.tree.caller?.call.repetition?.kind, iteration: child.iteration };
    return new InstanceScope(this.setting, child.parent ?? child, names);
  }

  evaluate(expression: Expression): Evaluation {
    return evaluate(expression, this);
  }

  /** Prefer it where there is a choice, since it lets the tree go afterwards. */
  evaluateArgument(attribute: Attribute): Evaluation {
    return evaluate(borrowExpression(attribute), this);
  }

  resolve(traversal: Traversal): Resolution | Diagnostic {
    const iterator = this.names.iterators?.get(traversal.name);
    if (iterator !== undefined) return { value: iterator, consumed: 0 };
    const ready = readyValue(traversal, this.instance);
    if (ready !== undefined) return { value: ready, consumed: 1 };
    const { wrongReferences } = this.setting;
    const wrong = wrongReferences.size === 0 ? undefined : wrongReferences.get(traversal.range);
    if (wrong !== undefined) return { ...wrong, uncatchable: true };
    const meaning = subjectOf(traversal);
    switch (meaning.kind) {
      case "declared":
        return resolveDeclared(traversal, meaning, this.instance, this.names.validating) ?? notAvailable(traversal);
      case "context":
        return resolveContextual(meaning.name, traversal, this, this.setting.config);
      case "malformed":
        return { ...meaning.diagnostic, uncatchable: true };
    }
  }

  findFunction(call: CallExpression): HclFunction | Diagnostic {
    return findBuiltin(call.name) ?? this.setting.findFunction(call, this);
  }
}

/** The short way for the commonest references. */
function readyValue({ name, steps }: Traversal, instance: ModuleInstance): Value | undefined {
  const step = steps[0];
  if (step?.kind !== "attribute" || instance.isStandIn) return undefined;
  if (name === "local") return instance.locals.get(step.name);
  return name === "var" ? instance.variables.get(step.name) : undefined;
}

function notAvailable({ range }: Traversal): Diagnostic {
  const detail = `${range.text} has no value: its evaluation failed, was skipped, or was left out by targeting.`;
  return refusal("Value not available", detail, range);
}
