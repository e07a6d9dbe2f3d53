import { convert } from "../values/convert";
import { stringType } from "../values/type";
import { objectValue, tupleValue, type Value } from "../values/value";
import type { Anchors } from "./yaml-reader";
import { resolveScalar } from "./yaml-scalar";

/** Thrown at anything that is not everyday YAML, whether it is valid or not. One object spares the stack traces. */
export const UNUSUAL = new Error("unusual YAML");

const PLAIN = /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|-[\w.])[^\n\t:#]*(?:(?::(?![ \t\n]|$)|(?<! )#)[^\n\t:#]*){0,64}/y;
const PLAIN_IN_BRACKETS = /(?:[^\s\-?:,[\]{}#&*!|>'"%@`]|-[\w.])[^\n\t:#,[\]{}?]*(?::[\w/][^\n\t:#,[\]{}?]*){0,64}/y;
const DOUBLE_QUOTED = /"[^"\\\n\t]*(?:\\["\\nrt][^"\\\n\t]*){0,4096}"/y;
const SINGLE_QUOTED = /'[^'\n]*(?:''[^'\n]*){0,4096}'(?!')/y;
const ALIAS = /\*[\w-]+(?=[ \n,\]}]|$)/y;
const LONGEST_KEY = 1000;

/** Reads the everyday YAML that needs no indent: scalars of one line, aliases, and collections in brackets. */
export class YamlLineReader {
  at = 0;
  protected readonly text: string;
  protected readonly anchors: Anchors = new Map();
  protected readonly nesting: number;

  constructor(text: string, nesting: number) {
    this.text = text;
    this.nesting = nesting;
  }

  protected match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? this.text.slice(this.at, (this.at = pattern.lastIndex)) : undefined;
  }

  protected skipSpaces(): string {
    while (this.text[this.at] === " ") this.at++;
    return this.text.charAt(this.at);
  }

  /** Steps over a key and its colon. Where there is none, it stays where it is. */
  protected key(inBrackets: boolean): string | undefined {
    const start = this.at;
    const isQuoted = this.text[start] === '"';
    const scalar = this.#scalar(inBrackets);
    const endsKey =
      this.skipSpaces() === ":" && (" \n".includes(this.text.charAt(this.at + 1)) || (inBrackets && isQuoted));
    if (scalar === undefined || !endsKey || this.at - start > LONGEST_KEY) {
      this.at = start;
      return undefined;
    }
    const name = convert(scalar, stringType);
    if (name.kind !== "string") throw UNUSUAL;
    this.at++;
    return name.value;
  }

  protected inline(depth: number, inBrackets: boolean): Value {
    const first = this.text[this.at];
    if (first === "[" || first === "{") return this.#bracketed(depth + 1, first === "[" ? "]" : "}");
    const value = first === "*" ? this.anchors.get(this.match(ALIAS)?.slice(1) ?? "") : this.#scalar(inBrackets);
    if (value === undefined) throw UNUSUAL;
    return value;
  }

  #scalar(inBrackets: boolean): Value | undefined {
    const first = this.text[this.at];
    if (first === '"' || first === "'") {
      const quoted = this.match(first === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED);
      return quoted === undefined ? undefined : resolveScalar(unquoted(quoted), "quoted", undefined);
    }
    const plain = this.match(inBrackets ? PLAIN_IN_BRACKETS : PLAIN);
    if (plain === undefined) return undefined;
    if (plain.startsWith("...")) throw UNUSUAL;
    let { length } = plain;
    for (; plain[length - 1] === " "; length--) this.at--;
    return resolveScalar(plain.slice(0, length), "plain", undefined);
  }

  #bracketed(depth: number, closer: string): Value {
    if (depth >= this.nesting) throw UNUSUAL;
    const [items, entries] = [[] as Value[], new Map<string, Value>()];
    this.at++;
    while (this.#skipGap() !== closer) {
      const name = closer === "}" ? this.key(true) : "";
      if (name === undefined || name === "<<") throw UNUSUAL;
      this.#skipGap();
      const value = this.inline(depth, true);
      if (closer === "}") entries.set(name, value);
      else items.push(value);
      const next = this.#skipGap();
      if (next === ",") this.at++;
      else if (next !== closer) throw UNUSUAL;
    }
    this.at++;
    return closer === "}" ? objectValue(entries) : tupleValue(items);
  }

  /** Inside brackets, lines may have any indent. */
  #skipGap(): string {
    for (;;) {
      const next = this.skipSpaces();
      if (next === "\n") this.at++;
      else if (!this.skipComment()) return next;
    }
  }

  protected skipComment(): boolean {
    const { text, at } = this;
    if (text[at] !== "#" || !" \n".includes(text.charAt(at - 1))) return false;
    const end = text.indexOf("\n", at);
    this.at = end < 0 ? text.length : end;
    return true;
  }
}

function unquoted(quoted: string): string {
  if (quoted.startsWith("'")) return quoted.slice(1, -1).replaceAll("''", "'");
  return quoted.includes("\\") ? (JSON.parse(quoted) as string) : quoted.slice(1, -1);
}
