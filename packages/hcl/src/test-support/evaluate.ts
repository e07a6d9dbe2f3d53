import { hasErrors } from "../diagnostics/diagnostic";
import { SourceFile } from "../diagnostics/range";
import { evaluate } from "../eval/expression";
import type { Environment, Evaluation } from "../eval/scope";
import { isIdentifier } from "../syntax/identifier";
import { parseExpression } from "../syntax/parser";
import { SECRET } from "../values/marks";
import { formatNumber } from "../values/number";
import { quote } from "../values/quote";
import { formatType } from "../values/type-text";
import { nullValue, type Value } from "../values/value";
import { contextScope } from "./context-scope";
import { testEnvironment } from "./environment";

export interface EvaluateOptions {
  /** Plain names, besides the `var` and `local` of fixtures/expressions/context. */
  variables?: Record<string, Value>;
  environment?: Partial<Environment>;
}

export function evaluateSource(source: string, options: EvaluateOptions = {}): Evaluation {
  const environment = testEnvironment(options.environment);
  const { expression, diagnostics } = parseExpression(new SourceFile("test.tf", source), environment.limits);
  if (hasErrors(diagnostics)) return { value: nullValue(), diagnostics };
  return evaluate(expression, contextScope(new Map(Object.entries(options.variables ?? {})), environment));
}

/** The value on one line, or `Error: ` and the summary of the first diagnostic. */
export function evaluateToText(source: string, options?: EvaluateOptions): string {
  const { value, diagnostics } = evaluateSource(source, options);
  return diagnostics[0] === undefined ? valueToText(value) : `Error: ${diagnostics[0].summary}`;
}

export function valueToText(value: Value): string {
  if ((value.marks & SECRET) !== 0) return "(sensitive value)";
  switch (value.kind) {
    case "unknown":
      return `(unknown ${formatType(value.type)})`;
    case "null":
      return "null";
    case "string":
      return quote(value.value);
    case "number":
      return formatNumber(value.value);
    case "bool":
      return String(value.value);
    case "tuple":
    case "list":
    case "set": {
      const items = `[${value.items.map(valueToText).join(", ")}]`;
      return value.kind === "tuple" ? items : `to${value.kind}(${items})`;
    }
    case "object":
    case "map": {
      const entries = [...value.entries].map(
        ([key, entry]) => `${isIdentifier(key) ? key : quote(key)} = ${valueToText(entry)}`,
      );
      const text = entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
      return value.kind === "object" ? text : `tomap(${text})`;
    }
  }
}
