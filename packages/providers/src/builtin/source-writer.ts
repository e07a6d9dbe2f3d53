import { ValueError } from "@tfwalk/hcl/diagnostics/failure";
import { countGraphemes } from "@tfwalk/hcl/functions/graphemes";
import { isIdentifier } from "@tfwalk/hcl/syntax/identifier";
import { formatNumber } from "@tfwalk/hcl/values/number";
import { quote } from "@tfwalk/hcl/values/quote";
import { isMapping, isSequence, type Value } from "@tfwalk/hcl/values/value";

interface Line {
  /** What stands before the `=`, on a line that has one. */
  readonly key: string | undefined;
  text: string;
  /** The brackets that it opens, less those that it closes. */
  opened: number;
}

/** Writes values in the language's own syntax, laid out as `tofu fmt` would. */
export class SourceWriter {
  #line: Line = { key: undefined, text: "", opened: 0 };
  readonly #lines: Line[] = [];

  writeAttributes(attributes: ReadonlyMap<string, Value>): void {
    attributes.forEach((value, key) => {
      this.#line = { key: isIdentifier(key) ? key : quote(key), text: "", opened: 0 };
      this.writeValue(value);
      this.#endLine();
    });
  }

  writeValue(value: Value): void {
    if (isSequence(value)) {
      this.#write("[", 1);
      value.items.forEach((item, index) => {
        if (index > 0) this.#write(", ");
        this.writeValue(item);
      });
      this.#write("]", -1);
    } else if (isMapping(value)) {
      this.#write("{", 1);
      if (value.entries.size > 0) this.#endLine();
      this.writeAttributes(value.entries);
      this.#write("}", -1);
    } else this.#write(literal(value));
  }

  /** `reserve` hears the length of the text as it grows, since indents and padding can outgrow the value. */
  finish(reserve: (size: number) => void): string {
    this.#endLine();
    const only = this.#lines.length === 1 ? this.#lines[0] : undefined;
    if (only !== undefined) {
      reserve(only.text.length);
      return only.text;
    }
    const keyWidths = alignedWidths(this.#lines);
    const open: number[] = [];
    let size = 0;
    const texts = this.#lines.map(({ key, text, opened }, index) => {
      // A line that opens several brackets adds one level, which lasts until all of them are closed.
      let closing = -opened;
      while (closing > 0) closing -= open.pop() ?? closing;
      if (closing < 0 && opened < 0) open.push(-closing);
      const indent = "  ".repeat(open.length);
      if (opened > 0) open.push(opened);
      const padding = key === undefined ? 0 : Math.max((keyWidths[index] ?? 0) - countGraphemes(key), 0);
      const line = key === undefined ? indent + text : `${indent}${key}${" ".repeat(padding)} = ${text}`;
      reserve((size += line.length));
      return line;
    });
    return texts.join("\n");
  }

  #write(text: string, opened = 0): void {
    this.#line.text += text;
    this.#line.opened += opened;
  }

  #endLine(): void {
    this.#lines.push(this.#line);
    this.#line = { key: undefined, text: "", opened: 0 };
  }
}

/** For each line, the widest key in its run of one-line attributes. */
function alignedWidths(lines: readonly Line[]): number[] {
  const widths = lines.map(() => 0);
  let start = 0;
  let widest = 0;
  lines.forEach(({ key, opened }, index) => {
    if (key !== undefined && opened === 0) widest = Math.max(widest, countGraphemes(key));
    else {
      widths.fill(widest, start, index);
      start = index + 1;
      widest = 0;
    }
  });
  return widths;
}

function literal(value: Value): string {
  if (value.kind === "string") return quote(value.value);
  if (value.kind === "number") return formatNumber(value.value);
  if (value.kind === "bool") return String(value.value);
  if (value.kind === "null") return "null";
  throw new ValueError("an unknown value cannot be written out");
}
