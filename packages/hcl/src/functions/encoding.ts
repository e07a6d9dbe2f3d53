import { Refusal, ValueError } from "../diagnostics/failure";
import { SourceFile } from "../diagnostics/range";
import { parseJson } from "../syntax/json";
import { valueFromJson, valueToJson } from "../values/json";
import { dynamicType, stringType } from "../values/type";
import { unknownValue, type Value } from "../values/value";
import { base64Bytes, utf8Text } from "./bytes";
import { defineFunction, parameter, type HclFunction } from "./define";

const TEXT = [parameter("text", stringType)] as const;

const base64encode = defineFunction({
  description: "Writes the UTF-8 bytes of a string as Base64.",
  parameters: TEXT,
  returns: stringType,
  run: (text) => Buffer.from(text).toString("base64"),
});

const base64decode = defineFunction({
  description: "Reads Base64 that holds UTF-8 text.",
  parameters: TEXT,
  returns: stringType,
  run: (text) => utf8Text(base64Bytes(text), "what the Base64 holds"),
});

const urlencode = defineFunction({
  description: "Escapes a string for use in the query of a URL.",
  parameters: TEXT,
  returns: stringType,
  run: (text) =>
    encodeURIComponent(text).replace(/%20|[!'()*]/g, (found) =>
      found === "%20" ? "+" : `%${found.charCodeAt(0).toString(16).toUpperCase()}`,
    ),
});

const urldecode = defineFunction({
  description: "Undoes the escapes in the query of a URL.",
  parameters: TEXT,
  returns: stringType,
  run(text) {
    if (/%(?![\da-f]{2})/i.test(text)) throw new ValueError("each % needs two hexadecimal digits after it");
    return text.replaceAll("+", " ").replace(/%[%\da-f]+/gi, (run) => Buffer.from(unescape(run), "latin1").toString());
  },
});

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
  parameters: TEXT,
  returns: dynamicType,
  mayReturnNull: true,
  run(text, { environment }) {
    const { node, diagnostics } = parseJson(new SourceFile("JSON", text), environment.limits);
    if (node !== undefined) return valueFromJson(node);
    const { summary = "", detail = "", range, uncatchable } = diagnostics[0] ?? {};
    if (uncatchable) throw new Refusal(summary, detail);
    const place = range === undefined ? "" : ` at line ${range.start.line}, column ${range.start.column}`;
    throw new ValueError(`the JSON is malformed${place}. ${detail}`);
  },
});

export const encodingFunctions: Readonly<Record<string, HclFunction>> = {
  base64decode,
  base64encode,
  jsondecode,
  jsonencode,
  urldecode,
  urlencode,
};
