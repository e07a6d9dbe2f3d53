import { refusedFiles } from "@tfwalk/core/files/refused";
import { error, hasErrors, type Diagnostic, type Gap } from "@tfwalk/hcl/diagnostics/diagnostic";
import { distinct } from "@tfwalk/hcl/diagnostics/distinct";
import { Refusal, ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { basicScope } from "@tfwalk/hcl/eval/basic-scope";
import { evaluate as evaluateInScope } from "@tfwalk/hcl/eval/expression";
import type { LanguageLimits } from "@tfwalk/hcl/limits";
import type { Expression } from "@tfwalk/hcl/syntax/ast";
import { valueFromData } from "@tfwalk/hcl/values/data";
import { reportValue, type ValueReport } from "@tfwalk/hcl/values/report";
import type { Value } from "@tfwalk/hcl/values/value";
import { checkArgument, checkOptions, flag, isRecord, isText, record, shape, type Shapes } from "../arguments/shape";
import { limitsOf, type LimitOptions } from "./limits";
import { parseExpression } from "./parse";

export interface EvaluateOptions extends LimitOptions {
  /** Plain data for each name that the expression starts from: `{ var: { region: "eu-west-1" } }`. */
  readonly variables?: Readonly<Record<string, unknown>> | undefined;
  /** Otherwise a sensitive part of the result is null. */
  readonly showSensitive?: boolean | undefined;
}

export interface EvaluationResult {
  /** Undefined after an error. */
  readonly value: ValueReport | undefined;
  readonly diagnostics: readonly Diagnostic[];
  readonly gaps: readonly Gap[];
}

const evaluateShapes: Shapes<EvaluateOptions> = { variables: record, showSensitive: flag, limits: record };
const evaluable = shape("an expression, or its text", (value) => isText(value) || (isRecord(value) && "kind" in value));

const noFiles = refusedFiles("evaluate() reads no files. Pass the content in as a variable.");

/** Evaluates an expression, or its text, with the built-in functions. It reads no files. */
export function evaluate(expression: Expression | string, options: EvaluateOptions = {}): EvaluationResult {
  checkArgument("The first argument of evaluate()", expression, evaluable);
  checkOptions("evaluate()", options, evaluateShapes);
  const limits = limitsOf(options);
  const parsed = isText(expression) ? parseExpression(expression, { limits }) : { expression, diagnostics: [] };
  const { variables, errors } = readVariables(options.variables ?? {}, limits);
  const earlier = [...parsed.diagnostics, ...errors];
  if (hasErrors(earlier)) return { value: undefined, diagnostics: earlier, gaps: [] };

  const gaps: Gap[] = [];
  const reportGap = (gap: Gap): void => void gaps.push(gap);
  const warnings: Diagnostic[] = [];
  const warn = (warning: Diagnostic): void => void warnings.push(warning);
  const environment = { files: noFiles, directory: process.cwd(), homeDirectory: undefined, limits, reportGap, warn };
  const { value, diagnostics } = evaluateInScope(parsed.expression, basicScope(environment, variables));
  const report = hasErrors(diagnostics) ? undefined : reportValue(value, options);
  return { value: report, diagnostics: [...earlier, ...distinct(warnings), ...diagnostics], gaps };
}

function readVariables(
  given: Readonly<Record<string, unknown>>,
  limits: LanguageLimits,
): { variables: ReadonlyMap<string, Value>; errors: readonly Diagnostic[] } {
  const variables = new Map<string, Value>();
  const errors: Diagnostic[] = [];
  for (const [name, data] of Object.entries(given)) {
    try {
      variables.set(name, valueFromData(data, limits));
    } catch (thrown) {
      if (thrown instanceof Refusal) errors.push(thrown.at(undefined));
      else if (!(thrown instanceof ValueError)) throw thrown;
      else errors.push(error("Invalid variable value", `The value of ${name} is not plain data: ${thrown.message}.`));
    }
  }
  return { variables, errors };
}
