const ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
  ['"', '\\"'],
  ["\\", "\\\\"],
  ["${", "$${"],
  ["%{", "%%{"],
]);

// Anything but a letter, mark, number, punctuation, symbol or plain space would be unseen, or would steer a terminal.
const NEEDS_ESCAPE = /["\\]|[$%]\{|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const PLAIN = /^[\w .,:/@=+*-]*$/;

/** A string literal that reads back as `text`. */
export function quote(text: string): string {
  if (PLAIN.test(text)) return `"${text}"`;
  return `"${text.replace(NEEDS_ESCAPE, (found) => ESCAPES.get(found) ?? unicodeEscape(found))}"`;
}

export function unicodeEscape(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}
