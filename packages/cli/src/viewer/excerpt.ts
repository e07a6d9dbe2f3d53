import type { Range } from "@tfwalk/library/index";
import { printable } from "../io/line";
import type { Excerpt } from "./data";

const LONGEST_LEAD = 80;
const LONGEST_REST = 160;
const MASK = "•••";

/** Quotes lines of source, less the secrets in them. */
export class Excerpts {
  /** By file name, 1 at each offset that is secret. */
  readonly #masks = new Map<string, Uint8Array>();

  constructor(secrets: readonly Range[]) {
    for (const { filename, source, startOffset, endOffset } of secrets) {
      const mask = this.#masks.get(filename) ?? new Uint8Array(source.text.length);
      this.#masks.set(filename, mask.fill(1, startOffset, endOffset));
    }
  }

  of(range: Range): Excerpt {
    const { startOffset: start, source } = range;
    const rest = source.text.slice(start, start + LONGEST_REST + 1).replace(/[\r\n].*/s, "");
    const to = start + Math.min(rest.length, LONGEST_REST);
    const end = Math.min(range.endOffset, to);
    const marked = this.#quote(range, start, end);
    // One line of JSON may hold a whole module, with the defaults of its variables.
    if (range.filename.endsWith(".json")) return ["… ", marked, " …"];

    const lead = range.start.column - 1;
    const before = this.#quote(range, start - Math.min(lead, LONGEST_LEAD), start).trimStart();
    const after = this.#quote(range, end, to);
    return [lead > LONGEST_LEAD ? `…${before}` : before, marked, rest.length > LONGEST_REST ? `${after}…` : after];
  }

  #quote({ filename, source }: Range, from: number, to: number): string {
    const mask = this.#masks.get(filename);
    let text = "";
    for (let at = from; at < to; at++) {
      if (mask?.[at] !== 1) text += source.text.charAt(at);
      else if (!text.endsWith(MASK)) text += MASK;
    }
    return printable(text.replaceAll("\t", "  "));
  }
}
