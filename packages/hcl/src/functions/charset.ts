import { Refusal, ValueError } from "../diagnostics/failure";
import { lazy } from "../lazy";
import { quote } from "../values/quote";
import { stringType } from "../values/type";
import { base64Bytes } from "./bytes";
import { codecNamed } from "./charset-names";
import { defineFunction, parameter, type HclFunction } from "./define";

const iconv = lazy(() => require("iconv-lite") as typeof import("iconv-lite"));

const BYTE_ORDER_MARK = "\ufeff";

function findCodec(name: string): string {
  const codec = codecNamed(name);
  if (codec === undefined) {
    throw new ValueError(`${quote(name)} is not the IANA name of a supported encoding, such as "UTF-16LE"`, 1);
  }
  if (iconv().encodingExists(codec)) return codec;
  throw new Refusal("Unsupported text encoding", `OpenTofu has the encoding ${quote(name)}, but tfwalk does not.`);
}

/** iconv-lite fills the holes of some encodings with control characters or U+FFFD, where OpenTofu leaves them empty. */
function hasUnassigned(text: string, codec: string): boolean {
  if (/^iso8859(?!1$|9$)/.test(codec)) return /[\x80-\x9f\ufffd]/.test(text);
  return !/^(utf|gb18030)/.test(codec) && text.includes("\ufffd");
}

function decode(bytes: Buffer, codec: string): string {
  if (codec !== "utf16") return iconv().decode(bytes, codec, { stripBOM: false });
  // With no mark it is big-endian, where iconv-lite would guess.
  return iconv().decode(bytes, bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf16be");
}

const textencodebase64 = defineFunction({
  description: "Writes a string in a character encoding, and those bytes as Base64.",
  parameters: [parameter("text", stringType), parameter("encoding", stringType)],
  returns: stringType,
  run(text, name) {
    const codec = findCodec(name);
    const bytes =
      codec === "utf16"
        ? iconv().encode(BYTE_ORDER_MARK + text, "utf16be")
        : iconv().encode(text, codec, { addBOM: false });
    // iconv-lite writes a question mark for what it cannot encode.
    if (decode(bytes, codec) !== text || hasUnassigned(text, codec))
      throw new ValueError(`it has characters that ${name} lacks`, 0);
    return bytes.toString("base64");
  },
});

const textdecodebase64 = defineFunction({
  description: "Reads Base64 that holds text in a character encoding.",
  parameters: [parameter("source", stringType), parameter("encoding", stringType)],
  returns: stringType,
  run(source, name) {
    const codec = findCodec(name);
    const bytes = base64Bytes(source, 0);
    const text = decode(bytes, codec);
    const isCutShort = codec.startsWith("utf16") && bytes.length % 2 === 1;
    if (isCutShort || hasUnassigned(text, codec) || /[\ufffd\ud800-\udfff]/u.test(text))
      throw new ValueError(`its bytes are not ${name} text`, 0);
    return text;
  },
});

export const charsetFunctions: Readonly<Record<string, HclFunction>> = { textdecodebase64, textencodebase64 };
