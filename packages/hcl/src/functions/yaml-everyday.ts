// The library reads about one megabyte a second. Large data files are regular, so the everyday forms are read here, and
// the library gets each entry that has another. A seeded test holds the two to the same results.
import { ValueError } from "../diagnostics/failure";
import { isMapping, isSequence, nullValue, objectValue, tupleValue, type Value } from "../values/value";
import type { CallContext } from "./define";
import { payForParts } from "./parse-cost";
import { UNUSUAL, YamlLineReader } from "./yaml-line";
import { readAnyYaml } from "./yaml-reader";
import { resolveScalar } from "./yaml-scalar";
import { FORBIDDEN_CHARACTER } from "./yaml-syntax";

/** A text up to this long is read again as a whole where one entry fails, since that entry may have been cut short. */
const READ_AGAIN = 2 ** 19;
const ANCHOR = /&[\w-]+(?=[ \n])/y;
const BLOCK_HEADER = /\|-? *\n/y;
const END = -1;

export function readYaml(source: string, context: CallContext): Value {
  const text = source.replace(/\r\n?|\x85/g, "\n");
  if (FORBIDDEN_CHARACTER.test(text) || /[\u2028\u2029\ufeff]/.test(text.slice(1))) return readAnyYaml(text, context);
  payForParts(text, ",:\n", context);
  try {
    return new EverydayReader(text.replace(/^\ufeff/, ""), context).document();
  } catch (failure) {
    const isRetried = failure instanceof ValueError ? text.length <= READ_AGAIN : failure === UNUSUAL;
    if (!isRetried) throw failure;
    return readAnyYaml(text, context);
  }
}

/** Each method that reads a node leaves `at` on the first character of the next line that has content. */
class EverydayReader extends YamlLineReader {
  readonly #context: CallContext;
  #lineStart = 0;
  /** The column of `at`, or END. */
  #indent = 0;
  /** An entry that gave an anchor a new value cannot be read again, since an alias above that place would see it. */
  #redefinedAt = END;

  constructor(text: string, context: CallContext) {
    super(text, context.environment.limits.nesting);
    this.#context = context;
  }

  document(): Value {
    this.#toContent();
    if (this.#indent === 0 && this.match(/---(?=[ \n])/y) !== undefined) this.#endLine();
    const value = this.#collection(0) ?? ("[{".includes(this.text[this.at] ?? "-") ? this.#inlineLine(0) : undefined);
    if (value === undefined || this.#indent !== END) throw UNUSUAL;
    return value;
  }

  #toContent(): void {
    for (;;) {
      this.skipSpaces();
      this.skipComment();
      if (this.text[this.at] !== "\n") break;
      this.#lineStart = ++this.at;
    }
    this.#indent = this.at === this.text.length ? END : this.at - this.#lineStart;
  }

  #atLineEnd(): boolean {
    this.skipSpaces();
    this.skipComment();
    return this.at === this.text.length || this.text[this.at] === "\n";
  }

  #endLine(): void {
    if (!this.#atLineEnd()) throw UNUSUAL;
    this.#toContent();
  }

  #atItem(): boolean {
    return this.text[this.at] === "-" && " \n".includes(this.text.charAt(this.at + 1));
  }

  /** Undefined where no item or key starts here. */
  #collection(depth: number): Value | undefined {
    if (depth >= this.nesting) return undefined;
    const { at } = this;
    const hasKey = this.key(false) !== undefined;
    this.at = at;
    this.#indent = at === this.text.length ? END : at - this.#lineStart;
    const value = hasKey ? this.#mapping(depth + 1) : this.#atItem() ? this.#sequence(depth + 1) : undefined;
    // Aliases share their value, so it is cheap to build however large it would be to write out.
    this.#context.reserve(value?.size ?? 0);
    return value;
  }

  #sequence(depth: number): Value {
    const indent = this.#indent;
    const items: Value[] = [];
    while (this.#indent === indent && this.#atItem()) {
      const start = this.at++;
      try {
        items.push(this.#value(indent, depth, true));
      } catch (failure) {
        const rest = this.#throughLibrary(failure, start, indent, true);
        if (!isSequence(rest)) throw UNUSUAL;
        items.push(...rest.items);
      }
    }
    return tupleValue(items);
  }

  #mapping(depth: number): Value {
    const indent = this.#indent;
    const entries = new Map<string, Value>();
    while (this.#indent === indent) {
      const start = this.at;
      const name = this.key(false);
      if (name === undefined) throw UNUSUAL;
      let merged: Value;
      try {
        merged = this.#value(indent, depth, false);
        if (name !== "<<") {
          entries.set(name, merged);
          continue;
        }
        if (!isMapping(merged)) throw UNUSUAL;
      } catch (failure) {
        merged = this.#throughLibrary(failure, start, indent, false);
      }
      if (!isMapping(merged)) throw UNUSUAL;
      this.#context.spend(merged.entries.size);
      for (const [key, entry] of merged.entries) entries.set(key, entry);
    }
    return objectValue(entries);
  }

  /** What follows the dash or the colon of an entry whose column is `indent`. */
  #value(indent: number, depth: number, isItem: boolean): Value {
    const anchor = this.skipSpaces() === "&" ? this.match(ANCHOR)?.slice(1) : undefined;
    if (anchor !== undefined) {
      if (this.anchors.has(anchor)) this.#redefinedAt = this.at;
      this.anchors.set(anchor, undefined);
    }
    let value: Value | undefined;
    if (this.#atLineEnd()) {
      this.#toContent();
      const isNested = this.#indent > indent || (!isItem && this.#indent === indent && this.#atItem());
      value = isNested ? this.#collection(depth) : nullValue();
    } else if (this.text[this.at] === "|") value = this.#block(indent);
    else if (anchor !== undefined && this.text[this.at] === "*") value = undefined;
    else value = (isItem && anchor === undefined ? this.#collection(depth) : undefined) ?? this.#inlineLine(depth);
    if (value === undefined || this.#indent > indent) throw UNUSUAL;
    if (anchor !== undefined) this.anchors.set(anchor, value);
    return value;
  }

  #inlineLine(depth: number): Value {
    const value = this.inline(depth, false);
    this.#context.reserve(value.size);
    this.#endLine();
    return value;
  }

  #block(outer: number): Value {
    const header = this.match(BLOCK_HEADER);
    const start = (this.#lineStart = this.at);
    const isText = !"\n\t".includes(this.skipSpaces());
    const indent = this.at - start;
    if (header === undefined || !isText || indent <= outer) throw UNUSUAL;
    const lines: string[] = [];
    while (this.text[this.at] === "\n" || this.at - this.#lineStart >= indent) {
      const end = this.text.indexOf("\n", this.at);
      if (end < 0 || (end === this.at && end - this.#lineStart > indent)) throw UNUSUAL;
      lines.push(this.text.slice(this.#lineStart + indent, end));
      this.at = this.#lineStart = end + 1;
      this.skipSpaces();
    }
    while (lines.at(-1) === "") lines.pop();
    this.#toContent();
    return resolveScalar(lines.join("\n") + (header.includes("-") ? "" : "\n"), "block", undefined);
  }

  /** Reads one entry as a collection of its own: its first line, and those below that belong to it. */
  #throughLibrary(failure: unknown, start: number, indent: number, isItem: boolean): Value {
    if (failure !== UNUSUAL || this.#redefinedAt > start) throw failure;
    this.at = start;
    do {
      const end = this.text.indexOf("\n", this.at);
      this.at = end < 0 ? this.text.length : end;
      this.#toContent();
    } while (this.#indent > indent || (!isItem && this.#indent === indent && this.#atItem()));
    const entry = " ".repeat(indent) + this.text.slice(start, this.#indent === END ? undefined : this.#lineStart);
    try {
      if (entry.includes("&")) this.#redefinedAt = start;
      return readAnyYaml(entry, this.#context, this.anchors);
    } catch (thrown) {
      if (!(thrown instanceof ValueError) || this.text.length <= READ_AGAIN) throw thrown;
      // With empty lines in place of those above, the error names the right one.
      return readAnyYaml(this.text.slice(0, start).replace(/[^\n]+/g, "") + entry, this.#context, this.anchors);
    }
  }
}
