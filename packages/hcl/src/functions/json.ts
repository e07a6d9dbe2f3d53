import { Refusal, ValueError } from "../diagnostics/failure";
import { SourceFile } from "../diagnostics/range";
import type { LanguageLimits } from "../limits";
import { parseJson } from "../syntax/json";
import { valueFromJson, valueToJson } from "../values/json";
import { boolType, dynamicType, numberType, stringType, type Type } from "../values/type";
import { unknownValue, type Value } from "../values/value";
import { defineFunction, parameter, type HclFunction } from "./define";
import { payForParts } from "./parse-cost";

const jsonencode = defineFunction({
  description: "Writes a value as JSON.",
  parameters: [parameter("value", dynamicType, { null: true, unknown: "anywhere" })],
  returns: stringType,
  run: (value) =>
    value.whollyKnown ? valueToJson(value) : unknownValue(stringType, value.origin, { prefix: jsonPrefix(value) }),
});

/** The first character of the JSON, where the type decides it. */
function jsonPrefix(value: Value): string | undefined {
  if (value.kind === "unknown" && value.refinements.notNull !== true) return undefined;
  const { kind } = value.type;
  if (kind === "string") return '"';
  if (kind === "object" || kind === "map") return "{";
  return kind === "list" || kind === "set" || kind === "tuple" ? "[" : undefined;
}

const jsondecode = defineFunction({
  description: "Reads JSON as a value.",
  parameters: [parameter("text", stringType)],
  returns: ([text]) => typeFromPrefix(text?.kind === "unknown" ? (text.refinements.prefix ?? "") : ""),
  mayReturnNull: true,
  run(text, context) {
    payForParts(text, ",:[{", context);
    return decode(text, context.environment.limits);
  },
});

function typeFromPrefix(prefix: string): Type {
  const first = prefix.trimStart().charAt(0);
  if (first === '"') return stringType;
  if (/[tf]/.test(first)) return boolType;
  if (/[-.\d]/.test(first)) return numberType;
  if (/^[{[n]?$/.test(first)) return dynamicType;
  throw new ValueError("JSON cannot start with the character that this text starts with", 0);
}

function decode(text: string, limits: LanguageLimits): Value {
  const { node, diagnostics } = parseJson(new SourceFile("JSON", text), limits);
  if (node !== undefined) return valueFromJson(node);
  const { code, summary = "", detail = "", range, uncatchable } = diagnostics[0] ?? {};
  if (uncatchable) throw new Refusal(summary, detail);
  // OpenTofu stops reading at a spare closing bracket.
  if (code === "extraneous-data-after-value" && range !== undefined && /^[\]}]/.test(range.text)) {
    return decode(text.slice(0, range.startOffset), limits);
  }
  const place = range === undefined ? "" : ` at line ${range.start.line}, column ${range.start.column}`;
  throw new ValueError(`the JSON is malformed${place}. ${detail}`);
}

export const jsonFunctions: Readonly<Record<string, HclFunction>> = { jsondecode, jsonencode };
