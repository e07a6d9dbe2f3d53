import { error, hasErrors, warning, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { SourceFile, type Range } from "@tfwalk/hcl/diagnostics/range";
import { didYouMean } from "@tfwalk/hcl/diagnostics/suggest";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Evaluation, Scope } from "@tfwalk/hcl/eval/scope";
import type { Attribute, Body } from "@tfwalk/hcl/syntax/ast";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import { valueFromData } from "@tfwalk/hcl/values/data";
import { stringValue, type Value } from "@tfwalk/hcl/values/value";
import type { Variable } from "../model";
import type { GivenValue } from "../preset";
import type { LanguageLimits } from "@tfwalk/hcl/limits";
import { concealed, isSecret, withoutSource } from "../secrets";
import { failed } from "../variable-value";

/** A value as it was given. How to read it depends on the variable's declaration. */
export type Input =
  | { readonly from: "file"; readonly attribute: Attribute }
  | { readonly from: "environment" | "flag"; readonly text: string }
  | { readonly from: "caller"; readonly data: Value | ValueError | Refusal }
  | ({ readonly from: "preset" | "weak preset" } & GivenValue);

/** Reads plain data at once, so that it does not matter what the caller does with it afterwards. */
export function callerInputs(variables: Readonly<Record<string, unknown>>, limits: LanguageLimits): Map<string, Input> {
  const read = (data: unknown): Value | ValueError | Refusal => {
    try {
      return valueFromData(data, limits);
    } catch (thrown) {
      if (thrown instanceof Refusal || thrown instanceof ValueError) return thrown;
      throw thrown;
    }
  };
  const given = Object.entries(variables).filter(([, data]) => data !== undefined);
  return new Map(given.map(([name, data]) => [name, { from: "caller", data: read(data) }]));
}

/** A variable file is often shared by many modules, so a warning for each of its spare values would bury the rest. */
const UNDECLARED_SHOWN = 2;

/** The winning value that the run gives for each root variable. */
export class VariableInputs {
  /** The variable files that were read. */
  readonly files: readonly Body[];
  readonly #given: ReadonlyMap<string, Input>;
  readonly #declared: ReadonlyMap<string, Variable>;
  readonly #constants: Scope;

  constructor(
    given: ReadonlyMap<string, Input>,
    files: readonly Body[],
    declared: ReadonlyMap<string, Variable>,
    constants: Scope,
  ) {
    this.files = files;
    this.#given = given;
    this.#declared = declared;
    this.#constants = constants;
  }

  get filenames(): string[] {
    return this.files.map(({ range }) => range.filename);
  }

  /** For values that no variable takes. Only a plan reports them. */
  get diagnostics(): readonly Diagnostic[] {
    const errors: Diagnostic[] = [];
    const inFiles: Attribute[] = [];
    for (const [name, input] of this.#given) {
      if (this.#declared.has(name) || input.from === "environment" || input.from === "weak preset") continue;
      if (input.from === "file") inFiles.push(input.attribute);
      else {
        const diagnostic = error("Value for undeclared variable", this.#undeclared(name), this.rangeOf(name));
        errors.push(diagnostic.range === undefined ? diagnostic : withoutSource(diagnostic));
      }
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
    if (input !== undefined && "range" in input) return input.range;
    return input?.from === "file" ? input.attribute.expression.range : undefined;
  }

  /** A copy with more values, which take precedence. `text` is read like the value of an assignment. */
  with(more: { data?: Record<string, unknown>; text?: Record<string, string> }): VariableInputs {
    const given = callerInputs(more.data ?? {}, this.#constants.environment.limits);
    for (const [name, text] of Object.entries(more.text ?? {})) given.set(name, { from: "flag", text });
    return this.withInputs(given);
  }

  withInputs(more: ReadonlyMap<string, Input>): VariableInputs {
    return new VariableInputs(new Map([...this.#given, ...more]), this.files, this.#declared, this.#constants);
  }

  #read(input: Input, variable: Variable): Evaluation {
    switch (input.from) {
      case "file":
        return evaluate(input.attribute.expression, this.#constants);
      case "caller":
        return readData(input.data, variable);
      case "environment":
      case "flag":
        return this.#readText(input.text, variable);
      case "preset":
      case "weak preset":
        return { value: input.value, diagnostics: [] };
    }
  }

  /** The text is a string for a primitive type or no type. For any other type it is parsed as an expression. */
  #readText(text: string, { name, constraint }: Variable): Evaluation {
    const kind = constraint?.type.kind ?? "string";
    if (kind === "string" || kind === "number" || kind === "bool") return { value: stringValue(text), diagnostics: [] };
    const source = new SourceFile(`<value for var.${name}>`, text);
    const { expression, diagnostics } = parseExpression(source, this.#constants.environment.limits);
    return hasErrors(diagnostics) ? failed(diagnostics) : evaluate(expression, this.#constants);
  }

  #undeclared(name: string): string {
    const advice = didYouMean(name, this.#declared.keys()) || " Declare it, or leave the value out.";
    return `The root module has no variable named ${name}.${advice}`;
  }
}

function readData(data: Value | ValueError | Refusal, { name, range }: Variable): Evaluation {
  if (data instanceof Refusal) return failed([data.at(range)]);
  if (!(data instanceof ValueError)) return { value: data, diagnostics: [] };
  const detail = `The value for var.${name} is not plain data: ${data.message}.`;
  return failed([error("Invalid value for input variable", detail, range)]);
}
