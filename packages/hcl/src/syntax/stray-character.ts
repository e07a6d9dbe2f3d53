import { error, type Diagnostic } from "../diagnostics/diagnostic";
import type { Range } from "../diagnostics/range";

const OPERATOR_ADVICE = new Map([
  ["&", 'For a logical "and", write &&.'],
  ["|", 'For a logical "or", write ||.'],
  ["^", "For a power, call pow()."],
  ["~", 'For a logical "not", write !.'],
]);

const CHARACTER_ADVICE: readonly (readonly [characters: string, advice: string])[] = [
  ["'", 'Put strings in double quotes (").'],
  ["`", 'Put strings in double quotes ("), or use a heredoc (<<EOT) for several lines.'],
  ["“”‘’„", 'It is a typographic quote, as word processors make. Type a plain double quote (").'],
  [";", "Put each argument on a line of its own, and commas between the items of a list."],
  ["$", "Outside a string, write the expression bare: var.name, without ${ and }."],
  ["\\", "To continue an expression on the next line, put it in parentheses."],
  ["–—−", "It is a typographic dash. Type a plain hyphen (-)."],
  ["\r", "It is a carriage return with no line feed. Save the file with LF or CRLF line ends."],
  ["\ufffd", "The text may be in UTF-16, as PowerShell writes it, or in a legacy encoding. Give it as UTF-8."],
  ["\0", "The file may be binary, or saved as UTF-16. Save it as UTF-8."],
  ["\ufeff", "It is a byte-order mark, which may stand only at the start of a file. Delete it."],
  ["\u00a0\u2002\u2003\u2009\u200b\u202f\u3000", "It only looks like a space. Type a plain one."],
];

export function strayCharacter(character: string, range: Range): Diagnostic {
  const operatorAdvice = OPERATOR_ADVICE.get(character);
  if (operatorAdvice !== undefined) {
    return error("Unsupported operator", `There is no ${character} operator. ${operatorAdvice}`, range);
  }
  const advice = CHARACTER_ADVICE.find(([characters]) => characters.includes(character))?.[1];
  const detail = `The character ${nameCharacter(character)} has no meaning outside a string or a comment.`;
  return error("Invalid character", `${detail} ${advice ?? "Remove it, or put it in quotes."}`, range);
}

/** Anything but visible ASCII goes by its number, since it may be invisible or may command a terminal. */
function nameCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return code > 0x20 && code < 0x7f ? character : `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
}
