import { error, hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Evaluation, Scope } from "@tfwalk/hcl/eval/scope";
import type { Attribute } from "@tfwalk/hcl/syntax/ast";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import { valueFromData } from "@tfwalk/hcl/values/data";
import { stringValue } from "@tfwalk/hcl/values/value";
import type { Variable } from "../model";
import { concealed, isSecret, withoutSource } from "../secrets";
import { failed } from "../variable-value";

/** A value as it was given. How to read it depends on the variable's declaration. */
export type Input =
  | { readonly from: "file"; readonly attribute: Attribute }
  | { readonly from: "environment" | "flag"; readonly text: string }
  | { readonly from: "caller"; readonly data: unknown };

/** A variable file is often shared by many modules, so a warning for each of its spare values would bury the rest. */
const UNDECLARED_SHOWN = 2;

/** The winning value that the run gives for each root variable. */
export class VariableInputs {
  /** The variable files that were read. */
  readonly filenames: readonly string[];
  readonly #given: ReadonlyMap<string, Input>;
  readonly #declared: ReadonlyMap<string, Variable>;
  readonly #constants: Scope;

  constructor(
    given: ReadonlyMap<string, Input>,
    filenames: readonly string[],
    declared: ReadonlyMap<string, Variable>,
    constants: Scope,
  ) {
    this.filenames = filenames;
    this.#given = given;
    this.#declared = declared;
    this.#constants = constants;
  }

  /** For values that no variable takes. Only a plan reports them. */
  get diagnostics(): readonly Diagnostic[] {
    const errors: Diagnostic[] = [];
    const inFiles: Attribute[] = [];
    for (const [name, input] of this.#given) {
      if (this.#declared.has(name) || input.from === "environment") continue;
      if (input.from === "file") inFiles.push(input.attribute);
      else errors.push(error("Value for undeclared variable", this.#undeclared(name)));
    }
    const warnings = inFiles
      .slice(0, UNDECLARED_SHOWN)
      .map(({ name, range }) => withoutSource(warning("Value for undeclared variable", this.#undeclared(name), range)));
    if (inFiles.length > UNDECLARED_SHOWN) {
      const detail = `The variable files set ${inFiles.length - UNDECLARED_SHOWN} more that the root module lacks.`;
      warnings.push(warning("Values for undeclared variables", detail));
    }
    return [...warnings, ...errors];
  }

  has(name: string): boolean {
    return this.#given.has(name);
  }

  /** Undefined where the variable is not set. The value is not yet converted to its type. */
  valueOf(variable: Variable): Evaluation | undefined {
    const input = this.#given.get(variable.name);
    if (input === undefined) return undefined;
    const { value, diagnostics } = this.#read(input, variable);
    return { value, diagnostics: diagnostics.map(isSecret(variable) ? concealed : withoutSource) };
  }

  /** Undefined unless the value comes from a file. */
  rangeOf(name: string): Range | undefined {
    const input = this.#given.get(name);
    return input?.from === "file" ? input.attribute.expression.range : undefined;
  }

  /** With more values, which win: plain `data`, and `text` that is read as a flag's is. */
  with(more: { data?: Record<string, unknown>; text?: Record<string, string> }): VariableInputs {
    const given = new Map(this.#given);
    for (const [name, data] of Object.entries(more.data ?? {})) {
      if (data !== undefined) given.set(name, { from: "caller", data });
    }
    for (const [name, text] of Object.entries(more.text ?? {})) given.set(name, { from: "flag", text });
    return new VariableInputs(given, this.filenames, this.#declared, this.#constants);
  }

  #read(input: Input, variable: Variable): Evaluation {
    if (input.from === "file") return evaluate(input.attribute.expression, this.#constants);
    return input.from === "caller" ? this.#readData(input.data, variable) : this.#readText(input.text, variable);
  }

  /** Text stands for itself, unless the variable's type is one that text could not convert to, or `any`. */
  #readText(text: string, { name, constraint }: Variable): Evaluation {
    const kind = constraint?.type.kind ?? "string";
    if (kind === "string" || kind === "number" || kind === "bool") return { value: stringValue(text), diagnostics: [] };
    const source = new SourceFile(`<value for var.${name}>`, text);
    const { expression, diagnostics } = parseExpression(source, this.#constants.environment.limits);
    return hasErrors(diagnostics) ? failed(diagnostics) : evaluate(expression, this.#constants);
  }

  #readData(data: unknown, { name, range }: Variable): Evaluation {
    try {
      return { value: valueFromData(data, this.#constants.environment.limits), diagnostics: [] };
    } catch (thrown) {
      if (thrown instanceof Refusal) return failed([thrown.at(range)]);
      if (!(thrown instanceof ValueError)) throw thrown;
      const detail = `The value for var.${name} is not plain data: ${thrown.message}.`;
      return failed([error("Invalid value for input variable", detail, range)]);
    }
  }

  #undeclared(name: string): string {
    const advice = didYouMean(name, this.#declared.keys()) || " Declare it, or leave the value out.";
    return `The root module has no variable named ${name}.${advice}`;
  }
}
