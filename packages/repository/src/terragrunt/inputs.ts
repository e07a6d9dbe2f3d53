import { environmentOf } from "@tfwalk/core/config/context";
import type { Config, Variable } from "@tfwalk/core/config/model";
import { constantScope } from "@tfwalk/core/decoding/constants";
import { hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import { parseExpression } from "@tfwalk/hcl/syntax/parser";
import { valueToJson } from "@tfwalk/hcl/values/json";
import { unmarkDeep, withMarks } from "@tfwalk/hcl/values/marking";
import { AS_WRITTEN } from "@tfwalk/hcl/values/marks";
import { stringType } from "@tfwalk/hcl/values/type";
import { unknownFrom } from "@tfwalk/hcl/values/unknown";
import { isMapping, isSequence, objectValue, stringValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";

/**
 * What a variable gets for an input. Terragrunt hands each one over as the text of `TF_VAR_NAME`, with all but a string
 * written as JSON, and OpenTofu parses that text only for a variable whose type is more than a string, number or bool.
 */
export function throughEnvironment(
  input: Value,
  { constraint }: Variable,
  { files, directory, env, limits }: Config,
): Value {
  const kind = constraint?.type.kind;
  if (input.kind === "unknown" || input.kind === "null") return input;
  if (kind === undefined || kind === "string" || kind === "number" || kind === "bool") {
    if (input.kind === "string") return input;
    // A variable with no type gets these as text. The mark keeps that difference from deciding anything.
    if (input.kind === "number" || input.kind === "bool")
      return kind === undefined ? withMarks(input, AS_WRITTEN) : input;
    return input.whollyKnown
      ? withMarks(stringValue(valueToJson(unmarkDeep(input))), input.deepMarks)
      : unknownFrom(stringType, [input]);
  }
  if (input.kind !== "string") return asJsonWouldBe(input);
  const { expression, diagnostics } = parseExpression(new SourceFile("<input>", input.value), limits);
  if (hasErrors(diagnostics)) return input;
  const parsed = evaluate(expression, constantScope(environmentOf({ files, directory, env, limits }, () => undefined)));
  return hasErrors(parsed.diagnostics) ? input : withMarks(parsed.value, input.marks);
}

/** JSON has tuples and objects, but no lists, sets or maps. A value that has none of those comes back as it is. */
function asJsonWouldBe(value: Value): Value {
  if (!isSequence(value) && !isMapping(value)) return value;
  const parts = isSequence(value) ? value.items : [...value.entries.values()];
  const shaped = parts.map(asJsonWouldBe);
  const isSame =
    (value.kind === "tuple" || value.kind === "object") && shaped.every((part, index) => part === parts[index]);
  if (isSame) return value;
  if (isSequence(value)) return withMarks(tupleValue(shaped), value.marks);
  return withMarks(
    objectValue(new Map([...value.entries.keys()].map((key, index) => [key, shaped[index] ?? value]))),
    value.marks,
  );
}
