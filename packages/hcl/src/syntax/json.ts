import { error, type Diagnostic } from "../diagnostics/diagnostic";
import { Range, type SourceFile } from "../diagnostics/range";
import type { Literal } from "./ast";
import { BACKSLASH, LINE_FEED, QUOTE } from "./characters";
import { SyntaxLog } from "./log";
import type { SyntaxLimits } from "./parser";

export type JsonNode = Literal | JsonArray | JsonObject;
export type JsonString = Extract<Literal, { kind: "string" }>;

export interface JsonArray {
  readonly kind: "array";
  readonly items: readonly JsonNode[];
  readonly range: Range;
}

export interface JsonObject {
  readonly kind: "object";
  /** In source order. A key may come more than once. */
  readonly members: readonly JsonMember[];
  readonly range: Range;
}

export interface JsonMember {
  readonly key: JsonString;
  readonly value: JsonNode;
}

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const WORD = /[\w.+-]+/y;
const LONE_SURROGATE = /[\ud800-\udfff]/gu;
// OpenTofu spells it so.
const MISSING_COMMA = "Missing attribute seperator comma";

/** Unlike `JSON.parse`, it keeps ranges, repeated keys and every digit. There is no node if there is an error. */
export function parseJson(
  source: SourceFile,
  limits: SyntaxLimits,
): { readonly node: JsonNode | undefined; readonly diagnostics: readonly Diagnostic[] } {
  const log = new SyntaxLog();
  const reader = new JsonReader(source, limits.nesting, log);
  const node = log.attempt(
    () => reader.readDocument(),
    () => reader.here(),
  );
  return { node: log.diagnostics.length === 0 ? node : undefined, diagnostics: log.diagnostics };
}

/** Reads on after an error whose meaning is plain, such as a missing comma, and stops at any other. */
class JsonReader {
  private readonly source: SourceFile;
  private readonly text: string;
  private readonly nesting: number;
  private readonly log: SyntaxLog;
  private at = 0;

  constructor(source: SourceFile, nesting: number, log: SyntaxLog) {
    this.source = source;
    this.text = source.text;
    this.nesting = nesting;
    this.log = log;
  }

  here(): Range {
    return new Range(this.source, this.at, Math.min(this.at + 1, this.text.length));
  }

  readDocument(): JsonNode {
    const node = this.readValue(1);
    if (this.peek() !== "")
      this.stop("Extraneous data after value", "A JSON text holds one value. Remove what follows it.");
    return node;
  }

  /** Skips white space, and returns the next character, or "" at the end. */
  private peek(): string {
    const { text } = this;
    for (; this.at < text.length; this.at++) {
      const code = text.charCodeAt(this.at);
      if (code !== 0x20 && code !== LINE_FEED && code !== 0x0d && code !== 0x09) return text.charAt(this.at);
    }
    return "";
  }

  private readValue(depth: number): JsonNode {
    const first = this.peek();
    if (first === '"') return this.readString();
    if (first !== "{" && first !== "[") return this.readWord(first);
    if (depth > this.nesting) this.log.refuseNesting(this.nesting, this.here());
    const start = this.at++;
    if (first === "[") {
      const items: JsonNode[] = [];
      while (this.hasNext("]", start, items.length)) items.push(this.readValue(depth + 1));
      return { kind: "array", items, range: this.rangeFrom(start) };
    }
    const members: JsonMember[] = [];
    while (this.hasNext("}", start, members.length))
      members.push({ key: this.readKey(), value: this.readValue(depth + 1) });
    return { kind: "object", members, range: this.rangeFrom(start) };
  }

  /** Steps over the comma before the next item, or over the closing bracket. */
  private hasNext(closer: "]" | "}", start: number, count: number): boolean {
    if (count > 0 && this.peek() === ",") {
      const comma = this.at++;
      if (this.peek() !== closer) return true;
      const summary = `Trailing comma in ${closer === "]" ? "array" : "object"}`;
      this.log.report(
        summary,
        "JSON allows no comma after the last item. Remove it.",
        new Range(this.source, comma, comma + 1),
      );
    }
    if (this.peek() === closer) {
      this.at++;
      return false;
    }
    if (count > 0) this.reportMissingComma(closer, new Range(this.source, start, start + 1));
    return true;
  }

  private reportMissingComma(closer: "]" | "}", opening: Range): void {
    const found = this.peek();
    const detail = `Expected a comma, or the ${closer} that closes the bracket on line ${opening.start.line}.`;
    if (found === "") this.stop("Unclosed object", `This bracket has no closing ${closer}.`, opening);
    if (found === "]") this.stop("Mismatched braces", detail);
    if (found === "}") this.stop("Mismatched brackets", detail);
    if (found === ":" && closer === "]")
      this.stop("Invalid array value", "An array has no keys. For an object, use { }.");
    if (found !== '"' && closer === "}") this.stop(MISSING_COMMA, detail);
    this.log.report(MISSING_COMMA, detail, this.here());
  }

  private readKey(): JsonString {
    const first = this.peek();
    if (first !== '"') {
      if (!/[\w.+{[-]/.test(first)) this.stopAtNonValue(first);
      this.stop("Invalid object property name", "Expected a key, in double quotes.");
    }
    const key = this.readString();
    const next = this.peek();
    if (next === "}" || next === ",") this.stop("Missing object value", "This key needs a colon and a value.");
    if (next !== ":") this.stop("Missing property value colon", "In JSON, a colon goes between a key and its value.");
    this.at++;
    return key;
  }

  private readString(): JsonString {
    const { text } = this;
    const start = this.at;
    let plain = true;
    let at = start + 1;
    for (let code = text.charCodeAt(at); code !== QUOTE; code = text.charCodeAt(++at)) {
      if (at >= text.length || code === LINE_FEED)
        this.stop("Invalid JSON string", "This string is not closed on its line. For a line break, write \\n.");
      if (code === BACKSLASH) at++;
      if (code === BACKSLASH || code < 0x20) plain = false;
    }
    this.at = at + 1;
    const range = this.rangeFrom(start);
    return { kind: "string", value: plain ? text.slice(start + 1, at) : this.unescape(range), range };
  }

  private unescape(range: Range): string {
    try {
      return (JSON.parse(range.text) as string).replace(LONE_SURROGATE, "\ufffd");
    } catch {
      const detail =
        "This string has a bad escape or a control character. Write \\\\ for a backslash, and \\t for a tab.";
      this.log.report("Invalid JSON string", detail, range);
      return "";
    }
  }

  private readWord(first: string): JsonNode {
    const start = (WORD.lastIndex = this.at);
    if (!WORD.test(this.text)) this.stopAtNonValue(first);
    this.at = WORD.lastIndex;
    const range = this.rangeFrom(start);
    const word = range.text;
    if (word === "true" || word === "false") return { kind: "bool", value: word === "true", range };
    if (word === "null") return { kind: "null", range };
    if (NUMBER.test(word)) return { kind: "number", digits: word, range };
    if (/[a-z_]/i.test(first)) {
      this.log.report(
        "Invalid JSON keyword",
        "The only bare words are true, false and null. Put text in double quotes.",
        range,
      );
    } else {
      this.log.report(
        "Invalid JSON number",
        "Write a number like 12, -0.5 or 1e3, with no leading zero, or put it in quotes.",
        range,
      );
    }
    return { kind: "null", range };
  }

  private stopAtNonValue(found: string): never {
    if (found === "") this.stop("Missing value", "The JSON ends where a value should be.");
    if (found === "}") this.stop("Missing JSON value", "Expected a value before this brace.");
    if (found === "]") this.stop("Missing array element value", "Expected a value before this bracket.");
    let detail = "No JSON value starts with this character.";
    if (found === "\ufeff") detail = "JSON cannot start with a byte-order mark. Save the file as UTF-8 without one.";
    if (found === "/" || found === "#") detail = 'JSON has no comments. In a block, a key named "//" serves as one.';
    if (found === "'") detail = "Put strings in double quotes.";
    this.stop("Invalid start of value", detail);
  }

  private rangeFrom(start: number): Range {
    return new Range(this.source, start, this.at);
  }

  private stop(summary: string, detail: string, range = this.here()): never {
    this.log.stop(error(summary, detail, range));
  }
}
