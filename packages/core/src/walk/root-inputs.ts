import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Evaluation } from "@tfwalk/hcl/eval/scope";
import type { VariableInputs } from "../config/inputs/inputs";
import type { Config, Variable } from "../config/model";
import { finalValue } from "../config/variable-value";
import type { Notes } from "../evaluation/notes";
import { offlineUnknown, PLACEHOLDER } from "../evaluation/unknowns";

export interface VariableQuestion {
  readonly name: string;
  readonly description?: string | undefined;
  readonly sensitive: boolean;
}

export interface InputOptions {
  /** Values for root variables, as plain data. They beat every other source. */
  readonly variables?: Readonly<Record<string, unknown>> | undefined;
  /** A required variable with no value is unknown instead of an error. */
  readonly unknownVariables?: boolean | undefined;
  /** Asked for each required variable with no value. The answer is read as the text after `NAME=` is. */
  readonly askVariable?: ((variable: VariableQuestion) => Promise<string | undefined>) | undefined;
}

/** The values that one run gives to the root module's variables. */
export class RootInputs {
  readonly diagnostics: readonly Diagnostic[];
  readonly #inputs: VariableInputs;
  readonly #notes: Notes;
  /** The one error that names every unset variable; undefined where they are unknown instead. */
  readonly #unsetError: Diagnostic | undefined;

  private constructor(config: Config, inputs: VariableInputs, options: InputOptions, notes: Notes) {
    this.#inputs = inputs;
    this.#notes = notes;
    const unset = unsetVariables(config, inputs);
    this.#unsetError = options.unknownVariables === true || unset.length === 0 ? undefined : noValueFor(unset);
    const tooLate = Object.keys(options.variables ?? {}).filter((name) => config.staticVariables.has(name));
    this.diagnostics = [...inputs.diagnostics, ...tooLate.map((name) => neededWhileLoading(name, config))];
  }

  static async gather(config: Config, options: InputOptions, notes: Notes): Promise<RootInputs> {
    let inputs = options.variables === undefined ? config.inputs : config.inputs.with({ data: options.variables });
    if (options.askVariable !== undefined && options.unknownVariables !== true) {
      for (const { name, description, sensitive, ephemeral } of unsetVariables(config, inputs)) {
        const answer = await options.askVariable({ name, description, sensitive: sensitive || ephemeral });
        if (answer === undefined) break;
        inputs = inputs.with({ text: { [name]: answer } });
      }
    }
    return new RootInputs(config, inputs, options, notes);
  }

  get unsetError(): Diagnostic | undefined {
    return this.#unsetError;
  }

  valueOf(variable: Variable): Evaluation {
    const given = this.#inputs.valueOf(variable);
    if (given !== undefined && hasErrors(given.diagnostics)) return given;
    const range = this.#inputs.rangeOf(variable.name) ?? variable.range;
    if (given !== undefined || variable.default !== undefined) return finalValue(variable, given?.value, range);
    if (this.#unsetError !== undefined) return { value: PLACEHOLDER, diagnostics: [this.#unsetError] };

    const subject = `var.${variable.name}`;
    const detail = `${subject} has no value, so what depends on it is unknown.`;
    this.#notes.addGap({ kind: "unknown-variable", subject, detail, range });
    return finalValue(variable, offlineUnknown(subject, "is not set"), range);
  }
}

function unsetVariables(config: Config, inputs: VariableInputs): Variable[] {
  return [...config.root.module.variables.values()].filter(
    (variable) => variable.default === undefined && !inputs.has(variable.name),
  );
}

function noValueFor(unset: readonly Variable[]): Diagnostic {
  const names = unset.map(({ name }) => name).join(", ");
  const detail =
    `${unset.length === 1 ? "This variable has" : "These variables have"} no value and no default: ${names}. ` +
    "Set each one, or go on with unknown values.";
  return error("No value for required variable", detail, unset[0]?.range);
}

function neededWhileLoading(name: string, config: Config): Diagnostic {
  const detail = `var.${name} was read while the configuration was loaded, so a plan cannot change it. Pass it to load().`;
  return error("Variable needed while loading", detail, config.root.module.variables.get(name)?.range);
}
