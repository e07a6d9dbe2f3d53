import { lazy } from "../lazy";

const ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
  ['"', '\\"'],
  ["\\", "\\\\"],
  ["${", "$${"],
  ["%{", "%%{"],
]);

/** Anything but a letter, mark, number, punctuation, symbol or plain space would be unseen, or would steer a terminal. */
export const UNPRINTABLE = String.raw`[^\p{L}\p{M}\p{N}\p{P}\p{S} ]`;
// A literal with such classes would cost every start a millisecond.
const needsEscape = lazy(() => new RegExp(String.raw`["\\]|[$%]\{|${UNPRINTABLE}`, "gu"));
export const PLAIN = /^[\w .,:/@=+*-]*$/;

/** A string literal that reads back as `text`. */
export function quote(text: string): string {
  if (PLAIN.test(text)) return `"${text}"`;
  return `"${text.replace(needsEscape(), (found) => ESCAPES.get(found) ?? unicodeEscape(found))}"`;
}

export function unicodeEscape(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}
