import { error, hasErrors } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range } from "@tfwalk/hcl/diagnostics/range";
import { evaluate } from "@tfwalk/hcl/eval/expression";
import { decodeConstraint } from "@tfwalk/hcl/eval/type-expression";
import type { Attribute, Block, Expression } from "@tfwalk/hcl/syntax/ast";
import { keywordOf } from "@tfwalk/hcl/syntax/static";
import type { TypeConstraint } from "@tfwalk/hcl/values/constraint";
import type { Value } from "@tfwalk/hcl/values/value";
import { constantFlag, constantText } from "../../decoding/constants";
import { contentOf } from "../../decoding/content";
import { extentOf, type Decoder } from "../../decoding/decoder";
import type { Foreign } from "../../decoding/model";
import { stepName, traversalsIn } from "../../decoding/names";
import type { Condition, Variable } from "../model";
import { concealed, isSecret } from "../secrets";
import { conform } from "../variable-value";
import { decodeConditions } from "./condition";
import { variableSchema } from "./schema";

/** These have a meaning of their own in a module block, so no caller could set them. */
const RESERVED = [
  "source",
  "version",
  "providers",
  "count",
  "for_each",
  "depends_on",
  "lifecycle",
  "locals",
  "provider",
  "_",
];
const INVALID_DEFAULT = "Invalid default value for variable";

export function decodeVariable(block: Block, decoder: Decoder): Variable {
  const {
    range,
    labels: [name = ""],
  } = block;
  const { attributes, blocks, foreign } = contentOf(block, variableSchema, decoder);
  decoder.checkName(name, "variable name", range);
  if (RESERVED.includes(name)) {
    decoder.error("Invalid variable name", `A module block gives ${name} its own meaning. Choose another name.`, range);
  }
  const type = attributes.get("type");
  const variable: Variable = {
    kind: "variable",
    name,
    range,
    extent: extentOf(block),
    constraint: type && decodeType(type.expression, decoder),
    default: undefined,
    description: constantText(attributes.get("description"), decoder),
    nullable: constantFlag(attributes.get("nullable"), decoder) ?? true,
    constant: constantFlag(attributes.get("const"), decoder),
    sensitive: constantFlag(attributes.get("sensitive"), decoder) ?? false,
    ephemeral: constantFlag(attributes.get("ephemeral"), decoder) ?? false,
    deprecated: constantText(attributes.get("deprecated"), decoder),
    validations: decodeConditions(blocks, "validation", decoder),
    foreign: withLibraryType(foreign, type),
  };
  if (variable.deprecated?.trim() === "") {
    decoder.error("Invalid `deprecated` value", "Say in this message what callers should use instead.", range);
  }
  for (const validation of variable.validations) checkValidation(name, validation, decoder);
  const written = attributes.get("default")?.expression;
  return written === undefined ? variable : { ...variable, default: decodeDefault(variable, written, decoder) };
}

/** A type from a symbol library is not evaluated in the walk either, but its declaration depends on that library. */
export function withLibraryType(foreign: Foreign, type: Attribute | undefined): Foreign {
  return type?.expression.range.text.includes("symbols") === true ? [...foreign, type] : foreign;
}

/** Converts a default to the variable's type. One that does not fit comes back as it is, after an error at `range`. */
export function fitDefault(variable: Variable, value: Value, range: Range, decoder: Decoder): Value {
  if (value.kind === "null" && !variable.nullable) {
    decoder.error(INVALID_DEFAULT, "The default is null, but nullable is false. Change one of the two.", range);
  }
  const fitted = conform(
    variable,
    value,
    (cause) => error(INVALID_DEFAULT, `The default of var.${variable.name} does not fit its type: ${cause}.`, range),
    range,
  );
  decoder.report(fitted.diagnostics);
  return fitted.diagnostics.length > 0 ? value : fitted.value;
}

function decodeDefault(variable: Variable, expression: Expression, decoder: Decoder): Value {
  const { value, diagnostics } = evaluate(expression, decoder.constants);
  decoder.report(isSecret(variable) ? diagnostics.map(concealed) : diagnostics);
  return hasErrors(diagnostics) ? value : fitDefault(variable, value, expression.range, decoder);
}

export function decodeType(expression: Expression, decoder: Decoder): TypeConstraint | undefined {
  if (expression.kind === "string") {
    const wasLegal = ["string", "list", "map"].includes(expression.value);
    const summary = wasLegal ? "Invalid quoted type constraints" : "Invalid legacy variable type hint";
    decoder.error(summary, "Write the type without quotes, such as string or list(string).", expression.range);
    return undefined;
  }
  const { constraint, diagnostics } = decodeConstraint(withElementType(expression), decoder.constants);
  decoder.report(diagnostics);
  return hasErrors(diagnostics) ? undefined : constraint;
}

/** As a whole type, a bare `list` or `map` is short for `list(any)` or `map(any)`. */
function withElementType(expression: Expression): Expression {
  const name = keywordOf(expression);
  if (name !== "list" && name !== "map") return expression;
  const { range } = expression;
  return { kind: "call", name, args: [{ kind: "traversal", name: "any", steps: [], range }], expandLast: false, range };
}

function checkValidation(name: string, { condition }: Condition, decoder: Decoder): void {
  if (traversalsIn(condition).some((use) => use.name === "var" && stepName(use, 0) === name)) return;
  const detail = `This condition never looks at var.${name}. Make it test that variable.`;
  decoder.error("Invalid variable validation condition", detail, condition.range);
}
