import { ValueError } from "../diagnostics/failure";
import { convert } from "../values/convert";
import { NO_MARKS } from "../values/marks";
import { fromBigInt, parseNumber } from "../values/number";
import { quote } from "../values/quote";
import { stringType } from "../values/type";
import {
  boolValue,
  COUNT_PRECISION,
  nullValue,
  NumberValue,
  numberValue,
  stringValue,
  type Value,
} from "../values/value";
import { base64Bytes } from "./bytes";
import { formatTimestamp, matchTimestamp } from "./timestamp";

export type ScalarStyle = "plain" | "quoted" | "block";

const WORDS = new Map<string, Value>([
  ...spellings("y yes on true", boolValue(true)),
  ...spellings("n no off false", boolValue(false)),
  ...spellings(" ~ null", nullValue()),
  ...spellings(".inf +.inf", numberValue(Infinity)),
  ...spellings("-.inf", numberValue(-Infinity)),
]);
const TAGS = new Set(["str", "binary", "bool", "int", "float", "null", "timestamp"]);
const DECIMAL = /^[+-]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][+-]?\d+)?$|^\.\d+[pP][+-]?\d+$/;
const OTHER_BASE = /^0o[0-7]+$|^0x[\da-fA-F]+$/;
const DATE = String.raw`^(\d{4})-(\d\d?)-(\d\d?)`;
const CLOCK = String.raw`(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?`;
const ZONED_TIME = new RegExp(String.raw`${DATE}[Tt]${CLOCK}(Z|[+-](?:[01]\d|2[0-4]):(?:[0-5]\d|60))$`);
const BARE_TIME = new RegExp(`${DATE}(?: +${CLOCK})?$`);

/** Each word in lower case, with a capital, and in upper case. */
function spellings(words: string, value: Value): [string, Value][] {
  return words
    .split(" ")
    .flatMap((word) => [word, word.replace(/[a-z]/, (letter) => letter.toUpperCase()), word.toUpperCase()])
    .map((word) => [word, value]);
}

/** `tag` is the name after `!!`. Most tags matter only for text that would not be read as anything else. */
export function resolveScalar(text: string, style: ScalarStyle, tag: string | undefined): Value {
  // OpenTofu reads a block as it would plain text, and only then makes it a string: `yes` becomes "true".
  if (style === "block" && tag === undefined) return convert(resolveScalar(text, "plain", tag), stringType);
  if (tag !== undefined && !TAGS.has(tag)) throw new ValueError(`the tag ${quote(tag)} is not supported`);
  if (tag === "binary") base64Bytes(text);
  if (tag === "str" || tag === "binary" || (style === "quoted" && tag === undefined)) return stringValue(text);
  if (style === "quoted" && /^(?:[-+.\dyYnNtTfFoO~]|$)/.test(text)) return stringValue(text);
  const value =
    WORDS.get(text) ?? (tag === undefined || tag === "timestamp" ? readTime(text) : undefined) ?? readNumber(text);
  if (value !== undefined) return value;
  if (tag === "null") return nullValue();
  if (tag === undefined && !/^\.(?:nan|NaN|NAN)$/.test(text)) return stringValue(text);
  const number = tag === "int" || tag === "float" ? readNumber(text.replaceAll("_", "")) : undefined;
  if (number === undefined)
    throw new ValueError(`${quote(text)} cannot be read as ${tag === undefined ? "a number" : `!!${tag}`}`);
  return number;
}

function readTime(text: string): Value | undefined {
  const time = matchTimestamp(text, ZONED_TIME) ?? matchTimestamp(text, BARE_TIME);
  return time && stringValue(formatTimestamp(time));
}

function readNumber(text: string): Value | undefined {
  if (OTHER_BASE.test(text)) {
    if (BigInt(text) >> 64n > 0n) throw new ValueError("an octal or hexadecimal number must fit in 64 bits");
    return new NumberValue(fromBigInt(BigInt(text)), NO_MARKS, COUNT_PRECISION);
  }
  const number = DECIMAL.test(text) ? parseNumber(text) : undefined;
  return number === undefined ? undefined : numberValue(number);
}
