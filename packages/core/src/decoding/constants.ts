import { error, hasErrors, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { constantScope } from "@tfwalk/hcl/eval/constant-scope";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import type { Attribute } from "@tfwalk/hcl/syntax/ast";
import { convert } from "@tfwalk/hcl/values/convert";
import { boolType, stringType, type PrimitiveType } from "@tfwalk/hcl/values/type";
import type { Value } from "@tfwalk/hcl/values/value";
import type { Decoder } from "./decoder";

export { constantScope };

export function constantText(attribute: Attribute | undefined, decoder: Decoder): string | undefined {
  if (attribute?.expression.kind === "string") return attribute.expression.value;
  const value = attribute && constant(attribute, stringType, decoder);
  return value?.kind === "string" ? value.value : undefined;
}

export function constantFlag(attribute: Attribute | undefined, decoder: Decoder): boolean | undefined {
  const value = attribute && constant(attribute, boolType, decoder);
  return value?.kind === "bool" ? value.value : undefined;
}

/** The value as `type`, or undefined where it is null, unknown or of a type that does not convert. */
export function asPrimitive(value: Value, type: PrimitiveType): Value | undefined {
  if (value.kind === "null" || value.kind === "unknown") return undefined;
  try {
    return convert(value, type);
  } catch (thrown) {
    if (thrown instanceof ValueError) return undefined;
    throw thrown;
  }
}

export function unsuitable(name: string, type: PrimitiveType, range: Range): Diagnostic {
  const expected = type.kind === "bool" ? "true or false" : `a known ${type.kind}`;
  return error("Unsuitable value type", `The value of ${name} must be ${expected}.`, range);
}

function constant({ name, expression }: Attribute, type: PrimitiveType, decoder: Decoder): Value | undefined {
  const { value, diagnostics } = evaluate(expression, decoder.constants);
  decoder.report(diagnostics);
  if (hasErrors(diagnostics)) return undefined;
  const converted = asPrimitive(value, type);
  if (converted === undefined) decoder.report([unsuitable(name, type, expression.range)]);
  return converted;
}
