/** White space as Unicode defines it. JavaScript's own `trim` differs on U+0085 and U+FEFF. */
function isSpace(code: number): boolean {
  if (code < 0x80) return code === 0x20 || (code >= 0x09 && code <= 0x0d);
  return (
    (code >= 0x2000 && code <= 0x200a) ||
    "\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000".includes(String.fromCharCode(code))
  );
}

export function leadingSpaces(text: string): number {
  let count = 0;
  while (count < text.length && isSpace(text.charCodeAt(count))) count++;
  return count;
}

export function withoutTrailingSpaces(text: string): string {
  let end = text.length;
  while (end > 0 && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(0, end);
}

/** `EOT`, from the line `<<-EOT`. */
export function heredocMarker(opening: string): string {
  return opening.slice(opening.startsWith("<<-") ? 3 : 2).trimEnd();
}

/** Whether the line at `lineStart` holds the marker and nothing else but white space. */
export function closesHeredoc(text: string, lineStart: number, marker: string): boolean {
  const start = skipSpacesInLine(text, lineStart);
  if (!text.startsWith(marker, start)) return false;
  const end = skipSpacesInLine(text, start + marker.length);
  return end === text.length || text[end] === "\n";
}

function skipSpacesInLine(text: string, from: number): number {
  let at = from;
  while (at < text.length && text[at] !== "\n" && isSpace(text.charCodeAt(at))) at++;
  return at;
}

const SIMPLE_ESCAPES = new Map([
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
  ['"', '"'],
  ["\\", "\\"],
]);

/** For text whose escapes are all simple ones. */
export function unescaped(text: string): string {
  let value = "";
  let from = 0;
  for (let at = text.indexOf("\\"); at >= 0; at = text.indexOf("\\", (from = at + 2))) {
    value += text.slice(from, at) + (SIMPLE_ESCAPES.get(text.charAt(at + 1)) ?? "");
  }
  return from === 0 ? text : value + text.slice(from);
}

/** Reads the backslash escape at `start`. Undefined if it is not a valid one. */
export function readEscape(text: string, start: number): { readonly value: string; readonly end: number } | undefined {
  const selector = text.charAt(start + 1);
  const simple = SIMPLE_ESCAPES.get(selector);
  if (simple !== undefined) return { value: simple, end: start + 2 };
  if (selector !== "u" && selector !== "U") return undefined;
  const end = start + (selector === "u" ? 6 : 10);
  const digits = text.slice(start + 2, end);
  if (end > text.length || !/^[0-9a-f]+$/i.test(digits)) return undefined;
  const code = parseInt(digits, 16);
  return code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? undefined : { value: String.fromCodePoint(code), end };
}
