export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export type Span = string | { readonly style: Style; readonly text: string };

/** One line for people to read. It holds no escape codes: `Output` escapes all of its text, then adds the colours. */
export type Line = string | readonly Span[];

export function styled(style: Style, text: string): Span {
  return { style, text };
}

/** Control characters, line separators, and the marks that reorder the text around them. */
const UNPRINTABLE = /[^\x20-\x7e\xa0-\u2027\u202f-\u2065\u206a-\uffff]/g;

/** Spells out each character that a terminal would obey. The spelling is valid in HCL and in JSON strings. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
