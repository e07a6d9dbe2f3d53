import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { formatPlace } from "@tfwalk/hcl/diagnostics/range";
import type { Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import type { HclFunction, Parameter } from "@tfwalk/hcl/functions/define";
import type { Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import { applyConstraint, type TypeConstraint } from "@tfwalk/hcl/values/constraint";
import { convert } from "@tfwalk/hcl/values/convert";
import { SECRET } from "@tfwalk/hcl/values/marks";
import { boolType, listType, stringType } from "@tfwalk/hcl/values/type";
import { tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { asPrimitive, unsuitable } from "../decoding/constants";
import { stepName } from "../decoding/names";
import type { Condition } from "../decoding/model";
import type { FunctionDeclaration, ParameterDeclaration } from "./declarations";
import type { Effort } from "./effort";
import { missing } from "./missing";
import { OnDemand } from "./on-demand";

export interface TypedParameter extends ParameterDeclaration {
  readonly constraint: TypeConstraint;
}

type Names = Omit<Scope, "environment">;

/** A function of a library, with its types worked out. */
export class SymbolFunction {
  readonly declaration: FunctionDeclaration;
  readonly parameters: readonly TypedParameter[];
  readonly variadic: TypedParameter | undefined;
  readonly returns: TypeConstraint;
  readonly #libraryNames: (effort: Effort) => Names;

  constructor(
    declaration: FunctionDeclaration,
    parameters: readonly TypedParameter[],
    returns: TypeConstraint,
    libraryNames: (effort: Effort) => Names,
  ) {
    this.declaration = declaration;
    this.parameters = parameters.filter(({ variadic }) => !variadic);
    this.variadic = parameters.find(({ variadic }) => variadic);
    this.returns = returns;
    this.#libraryNames = libraryNames;
  }

  /** For a caller that has no provider between itself and the library: another library, or the loader. */
  bind(effort: Effort): HclFunction {
    return {
      description: this.declaration.description ?? "",
      parameters: this.parameters.map(toParameter),
      variadic: this.variadic && toParameter(this.variadic),
      returns: this.returns.type,
      mayReturnNull: true,
      invoke: (args) => this.call(args, effort),
    };
  }

  /** The arguments have their parameters' types already. Throws a ValueError or a Refusal. */
  call(args: readonly Value[], effort: Effort): Value {
    const call = new Call(this.declaration, this.#name(args), this.#libraryNames(effort), effort);
    for (const [index, parameter] of [...this.parameters, this.variadic].entries()) {
      const failure = parameter && call.validate(parameter);
      if (failure !== undefined) throw asFailure(failure, index);
    }
    const result = call.evaluate(this.declaration.result);
    if ("severity" in result) throw asFailure(result);
    try {
      return convert(result, this.returns.type);
    } catch (thrown) {
      if (!(thrown instanceof ValueError)) throw thrown;
      const detail = `The result does not fit the function's type: ${thrown.message}.`;
      throw asFailure(error("Invalid function result", detail, this.declaration.result.range));
    }
  }

  #name(args: readonly Value[]): ReadonlyMap<string, Value> {
    const named = new Map<string, Value>();
    const rest: Value[] = [];
    for (const [index, arg] of args.entries()) {
      const parameter = this.parameters[index];
      if (parameter !== undefined) named.set(parameter.name, applyConstraint(arg, parameter.constraint));
      else if (this.variadic !== undefined) rest.push(applyConstraint(arg, this.variadic.constraint));
    }
    if (this.variadic === undefined) return named;
    return named.set(this.variadic.name, convert(tupleValue(rest), listType(this.variadic.constraint.type)));
  }
}

/** The names inside one call: `param`, `local`, and those of the library. */
class Call {
  readonly #declaration: FunctionDeclaration;
  readonly #arguments: ReadonlyMap<string, Value>;
  readonly #library: Names;
  readonly #effort: Effort;
  readonly #locals = new OnDemand<Value>();

  constructor(declaration: FunctionDeclaration, args: ReadonlyMap<string, Value>, library: Names, effort: Effort) {
    this.#declaration = declaration;
    this.#arguments = args;
    this.#library = library;
    this.#effort = effort;
  }

  evaluate(expression: Expression, seesLocals = true): Value | Diagnostic {
    return this.#effort.evaluate(expression, { ...this.#library, resolve: (use) => this.#resolve(use, seesLocals) });
  }

  validate({ name, validations }: ParameterDeclaration): Diagnostic | undefined {
    return validations.map((validation) => this.#check(name, validation)).find((failure) => failure !== undefined);
  }

  /** An unknown condition passes, since it may yet hold. */
  #check(parameter: string, { condition, errorMessage }: Condition): Diagnostic | undefined {
    const value = this.evaluate(condition, false);
    if ("severity" in value) return value;
    if (value.kind === "unknown") return undefined;
    const holds = asPrimitive(value, boolType);
    if (holds?.kind !== "bool") return unsuitable("condition", boolType, condition.range);
    if (holds.value) return undefined;
    const message = this.evaluate(errorMessage, false);
    if ("severity" in message) return message;
    const text = (message.deepMarks & SECRET) === 0 ? asPrimitive(message, stringType) : undefined;
    const detail = text?.kind === "string" ? text.value : `The condition on ${parameter} does not hold.`;
    return error("Function parameter failed validation", detail, condition.range);
  }

  #resolve(use: Traversal, seesLocals: boolean): Resolution | Diagnostic {
    if (use.name !== "param" && use.name !== "local") return this.#library.resolve(use);
    const name = stepName(use, 0) ?? "";
    const found = use.name === "param" ? this.#argument(name, use) : this.#local(name, use, seesLocals);
    return "severity" in found ? found : { value: found, consumed: 1 };
  }

  #argument(name: string, { range }: Traversal): Value | Diagnostic {
    return this.#arguments.get(name) ?? missing("parameter", name, this.#arguments.keys(), range);
  }

  #local(name: string, { range }: Traversal, seesLocals: boolean): Value | Diagnostic {
    if (!seesLocals) return error("Invalid reference", "A validation runs before the locals exist.", range);
    const { locals } = this.#declaration;
    const local = locals.get(name);
    if (local === undefined) return missing("local", name, locals.keys(), range);
    return this.#locals.get(local, () => this.evaluate(local.expression));
  }
}

function toParameter({ name, constraint, allowNull, allowUnknown }: TypedParameter): Parameter {
  return { name, type: constraint.type, handles: { null: allowNull, ...(allowUnknown && { unknown: "anywhere" }) } };
}

/** The caller reports the failure at the call, so the message carries the library's line. */
function asFailure({ summary, detail, range, uncatchable }: Diagnostic, argument?: number): Error {
  if (uncatchable) return new Refusal(summary, detail);
  return new ValueError(`${summary}${range ? ` at ${formatPlace(range)}` : ""}: ${detail}`, argument);
}
