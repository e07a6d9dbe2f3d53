import { error, isError, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import type { Environment, Resolution, Scope } from "@tfwalk/hcl/eval/scope";
import { decodeConstraint } from "@tfwalk/hcl/eval/type-expression";
import type { HclFunction } from "@tfwalk/hcl/functions/define";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { Attribute, CallExpression, Expression, Traversal } from "@tfwalk/hcl/syntax/ast";
import type { TypeConstraint } from "@tfwalk/hcl/values/constraint";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { measureType } from "@tfwalk/hcl/values/type-measure";
import { objectValue, type Value } from "@tfwalk/hcl/values/value";
import { parseFunctionName } from "../addresses/function";
import { constantScope } from "../decoding/constants";
import { stepName } from "../decoding/names";
import type { Declarations, FunctionDeclaration } from "./declarations";
import { Effort } from "./effort";
import { SymbolFunction } from "./function";
import { missing } from "./missing";
import { OnDemand } from "./on-demand";
import { findFunction, findType, findValues, type SymbolLibrary, type SymbolTable } from "./table";

type Compiled = Omit<SymbolLibrary, "filenames">;

const OWN_NAME = /^symbols::([^:]+)$/;
const ANY: TypeConstraint = { type: dynamicType };
/** Types that name each other can double at every step. No type that someone writes out comes near this. */
const MOST_TYPE_PARTS = 100_000;

/** Works out every type, signature and value. The diagnostics are all errors. */
export function compileLibrary(
  declarations: Declarations,
  imports: SymbolTable,
  environment: Environment,
): { compiled: Compiled; diagnostics: readonly Diagnostic[] } {
  return new Compiler(declarations, imports, environment).compile();
}

class Compiler {
  readonly #declarations: Declarations;
  readonly #imports: SymbolTable;
  readonly #environment: Environment;
  readonly #types = new OnDemand<TypeConstraint>();
  readonly #values = new OnDemand<Value>();
  readonly #functions = new Map<string, SymbolFunction>();
  /** A set, because each user of a broken declaration returns the same diagnostic. */
  readonly #diagnostics = new Set<Diagnostic>();

  constructor(declarations: Declarations, imports: SymbolTable, environment: Environment) {
    this.#declarations = declarations;
    this.#imports = imports;
    this.#environment = environment;
  }

  compile(): { compiled: Compiled; diagnostics: readonly Diagnostic[] } {
    const types = this.#each(this.#declarations.types, (type) => this.#typedef(type, this.#effort()));
    for (const [name, declaration] of this.#declarations.functions)
      this.#functions.set(name, this.#function(declaration));
    const values = this.#each(this.#declarations.values, (value) => this.#value(value, this.#effort()));
    const compiled = { types, values: objectValue(values), functions: this.#functions };
    return { compiled, diagnostics: [...this.#diagnostics] };
  }

  #each<Result extends object>(
    declared: ReadonlyMap<string, Attribute>,
    workOut: (declaration: Attribute) => Result | Diagnostic,
  ): Map<string, Result> {
    const results = new Map<string, Result>();
    for (const [name, declaration] of declared) {
      const result = workOut(declaration);
      if ("severity" in result) this.#diagnostics.add(result);
      else results.set(name, result);
      // Past a limit, each further declaration could take as long to fail.
      if ("severity" in result && result.uncatchable) break;
    }
    return results;
  }

  #effort(): Effort {
    return new Effort(this.#environment);
  }

  #function(declaration: FunctionDeclaration): SymbolFunction {
    const constraintOf = (type: Expression | undefined): TypeConstraint => {
      const found = type === undefined ? ANY : this.#constraint(type, this.#effort());
      if (!("severity" in found)) return found;
      this.#diagnostics.add(found);
      return ANY;
    };
    const parameters = declaration.parameters.map((each) => ({ ...each, constraint: constraintOf(each.type) }));
    return new SymbolFunction(declaration, parameters, constraintOf(declaration.type), (effort) => this.#names(effort));
  }

  #typedef(typedef: Attribute, effort: Effort): TypeConstraint | Diagnostic {
    return this.#types.get(typedef, () =>
      effort.deeper(typedef.range, () => this.#constraint(typedef.expression, effort)),
    );
  }

  #constraint(expression: Expression, effort: Effort): TypeConstraint | Diagnostic {
    const scope = {
      ...constantScope(effort.environment),
      findType: (call: CallExpression) => this.#findType(call, effort),
    };
    const { constraint, diagnostics } = decodeConstraint(expression, scope);
    const { parts, depth } = measureType(constraint.type);
    const { nesting } = effort.environment.limits;
    if (depth > nesting) return limitExceeded("nesting", nesting, "This type").at(expression.range);
    if (parts <= MOST_TYPE_PARTS) return diagnostics.find(isError) ?? constraint;
    const detail = `Written out, this type has more than ${MOST_TYPE_PARTS} parts. Use any for some of them.`;
    return error("Type too large", detail, expression.range);
  }

  #findType(call: CallExpression, effort: Effort): TypeConstraint | Diagnostic | undefined {
    const name = OWN_NAME.exec(call.name)?.[1];
    if (name === undefined) return findType(this.#imports, call);
    const { types } = this.#declarations;
    const typedef = types.get(name);
    return typedef === undefined ? missing("type", name, types.keys(), call.range) : this.#typedef(typedef, effort);
  }

  #value(value: Attribute, effort: Effort): Value | Diagnostic {
    return this.#values.get(value, () => effort.evaluate(value.expression, this.#names(effort)));
  }

  #names(effort: Effort): Omit<Scope, "environment"> {
    return { resolve: (use) => this.#resolve(use, effort), findFunction: (call) => this.#findFunction(call, effort) };
  }

  #resolve(use: Traversal, effort: Effort): Resolution | Diagnostic {
    if (use.name !== "value" && use.name !== "symbols") {
      const detail = "A library sees only value.NAME and symbols.NAME, and in a function param.NAME and local.NAME.";
      return error("Unknown variable", detail, use.range);
    }
    const found = use.name === "value" ? this.#findValue(use, effort) : findValues(this.#imports, use);
    return "severity" in found ? found : { value: found, consumed: 1 };
  }

  #findValue(use: Traversal, effort: Effort): Value | Diagnostic {
    const { values } = this.#declarations;
    const name = stepName(use, 0) ?? "";
    const value = values.get(name);
    return value === undefined ? missing("value", name, values.keys(), use.range) : this.#value(value, effort);
  }

  #findFunction(call: CallExpression, effort: Effort): HclFunction | Diagnostic {
    const found = this.#findSymbolFunction(call);
    if (found === undefined) return basicScope(effort.environment, new Map()).findFunction(call);
    return found instanceof SymbolFunction ? found.bind(effort) : found;
  }

  #findSymbolFunction({ name, range }: CallExpression): SymbolFunction | Diagnostic | undefined {
    const own = OWN_NAME.exec(name)?.[1];
    if (own !== undefined) return this.#functions.get(own) ?? missing("function", own, this.#functions.keys(), range);
    const parsed = parseFunctionName(name);
    return parsed?.kind === "symbols" ? findFunction(this.#imports, parsed, range) : undefined;
  }
}
