import { ValueError } from "../diagnostics/failure";
import { formatNumber } from "../values/number";
import { isMapping, isSequence, type Value } from "../values/value";

// The layout is that of libyaml, which no option of a JavaScript library reproduces. It ends up in hashes and user data.

const INDENT = 2;
const FOLD_PAST_COLUMN = 80;
const LONGEST_PLAIN_KEY = 128;
const BREAK = /[\n\r\x85\u2028\u2029]/;
const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NEEDS_ESCAPE = new RegExp(`${UNPRINTABLE.source}|${BREAK.source}|["\\\\]`, "gu");
const SPACE_ENDS_LINE = / (?:[\n\u2028\u2029]|$)/;
const ESCAPED = '\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029';
const ESCAPE_LETTERS = '0abtnvfre"\\NLP';

/** `reserve` hears the length of the text as it grows, since indents can outgrow the value. */
export function writeYaml(value: Value, reserve: (size: number) => void): string {
  const writer = new YamlWriter(reserve);
  writer.writeValue(value, 0, "root");
  const isBareWord = value.kind === "number" || value.kind === "bool" || value.kind === "null";
  return writer.finish() + (isBareWord ? "...\n" : "");
}

/** What comes before a value on its line: nothing, `key:`, or one of `-`, `?` and a lone `:`. */
type Place = "root" | "after-key" | "after-indicator";

class YamlWriter {
  readonly #reserve: (size: number) => void;
  #text = "";
  #column = 0;

  constructor(reserve: (size: number) => void) {
    this.#reserve = reserve;
  }

  finish(): string {
    this.#startLine(0);
    return this.#text;
  }

  /** `indent` is the column for the value's own entries, or for its further lines. */
  writeValue(value: Value, indent: number, place: Place): void {
    if (isSequence(value) && value.items.length > 0) {
      const dashColumn = place === "after-key" ? indent - INDENT : indent;
      value.items.forEach((item, index) => {
        this.#startEntry(dashColumn, index === 0 && place === "after-indicator");
        this.#write("-");
        this.writeValue(item, dashColumn + INDENT, "after-indicator");
      });
    } else if (isMapping(value) && value.entries.size > 0) {
      [...value.entries].forEach(([key, entry], index) => {
        this.#startEntry(indent, index === 0 && place === "after-indicator");
        this.writeValue(entry, indent + INDENT, this.#writeKey(key, indent));
      });
    } else {
      if (place !== "root") this.#write(" ");
      if (value.kind === "string") this.#writeString(value.value, Math.max(indent, INDENT));
      else this.#write(plainText(value));
    }
  }

  #writeKey(key: string, indent: number): Place {
    if (Buffer.byteLength(key) <= LONGEST_PLAIN_KEY && !BREAK.test(key)) {
      this.#write(`"${escaped(key)}":`);
      return "after-key";
    }
    this.#write("? ");
    this.#writeString(key, indent + INDENT);
    this.#startLine(indent);
    this.#write(":");
    return "after-indicator";
  }

  #writeString(text: string, indent: number): void {
    if (text.includes("\n") && !UNPRINTABLE.test(text) && !SPACE_ENDS_LINE.test(text)) this.#writeBlock(text, indent);
    else this.#writeQuoted(text, indent);
  }

  #writeBlock(text: string, indent: number): void {
    const endsInBreak = BREAK.test(text.slice(-1));
    const keepsBlankLines = endsInBreak && BREAK.test(text.slice(-2, -1) || "\n");
    const indentHint = text.startsWith(" ") || BREAK.test(text.charAt(0)) ? INDENT : "";
    this.#write(`|${indentHint}${keepsBlankLines ? "+" : endsInBreak ? "" : "-"}\n`);
    for (const line of text.split(/(?<=[\n\u2028\u2029])/)) {
      this.#write(BREAK.test(line.charAt(0)) ? line : " ".repeat(indent) + line);
    }
    if (endsInBreak) this.#column = 0;
  }

  #writeQuoted(text: string, indent: number): void {
    this.#write('"');
    // A fold takes the place of the first space of a run, unless that space starts or ends the string.
    const pieces = escaped(text).split(/(?<=[^ ]) (?!$)/);
    pieces.forEach((piece, index) => {
      if (index > 0 && this.#column > FOLD_PAST_COLUMN) {
        this.#startLine(indent);
        if (piece.startsWith(" ")) this.#write("\\");
      } else if (index > 0) this.#write(" ");
      this.#write(piece);
    });
    this.#write('"');
  }

  #startEntry(indent: number, sharesLine: boolean): void {
    if (sharesLine) this.#write(" ");
    else this.#startLine(indent);
  }

  #startLine(indent: number): void {
    if (this.#column > 0) this.#text += "\n";
    this.#column = 0;
    this.#write(" ".repeat(indent));
  }

  #write(text: string): void {
    this.#text += text;
    this.#column += text.length;
    this.#reserve(this.#text.length);
  }
}

function plainText(value: Value): string {
  if (value.kind === "unknown") throw new ValueError("an unknown value has no YAML form");
  if (value.kind === "number") return formatNumber(value.value);
  if (value.kind === "bool") return String(value.value);
  if (value.kind === "null") return "null";
  return isMapping(value) ? "{}" : "[]";
}

function escaped(text: string): string {
  // After a leading byte-order mark, libyaml escapes every character.
  return text.replace(text.startsWith("\ufeff") ? /./gsu : NEEDS_ESCAPE, (character) => {
    const letter = ESCAPE_LETTERS[ESCAPED.indexOf(character)];
    if (letter !== undefined) return `\\${letter}`;
    const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    if (hex.length <= 2) return `\\x${hex.padStart(2, "0")}`;
    return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
  });
}
