import { ValueError } from "../diagnostics/failure";
import { stringType } from "../values/type";
import { base64Bytes, looseText, utf8Text } from "./bytes";
import { defineFunction, lateMarkedText, parameter, type HclFunction } from "./define";

const TEXT = [parameter("text", stringType)] as const;

const base64encode = defineFunction({
  description: "Writes the UTF-8 bytes of a string as Base64.",
  parameters: TEXT,
  returns: stringType,
  run: (text) => Buffer.from(text).toString("base64"),
});

const base64decode = defineFunction({
  description: "Reads Base64 that holds UTF-8 text.",
  parameters: [lateMarkedText("text")],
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
  run(text, context) {
    if (/%(?![\da-f]{2})/i.test(text)) throw new ValueError("each % needs two hexadecimal digits after it");
    const escapedBytes = Buffer.from(text.replaceAll("+", " ")).toString("latin1");
    const bytes = escapedBytes.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    return looseText(Buffer.from(bytes, "latin1"), "urldecode", context);
  },
});

export const encodingFunctions: Readonly<Record<string, HclFunction>> = {
  base64decode,
  base64encode,
  urldecode,
  urlencode,
};
