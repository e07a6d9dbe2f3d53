import { lazy } from "../lazy";

// Unicode classes are slow to compile, and most files never need them.
const unicodeName = lazy(() => new RegExp("[\\p{ID_Start}_][\\p{ID_Continue}-]*", "uy"));

export function isIdentifier(text: string): boolean {
  return text !== "" && identifierEnd(text, 0) === text.length;
}

/** Where the identifier at `start` ends. That is `start` itself if none begins there. */
export function identifierEnd(text: string, start: number): number {
  let at = start;
  for (const { length } = text; at < length; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 0x61 && code <= 0x7a) || code === 0x5f || (code >= 0x41 && code <= 0x5a)) continue; // a-z _ A-Z
    if (at > start && ((code >= 0x30 && code <= 0x39) || code === 0x2d)) continue; // 0-9 -
    return code < 0x80 ? at : unicodeIdentifierEnd(text, start);
  }
  return at;
}

function unicodeIdentifierEnd(text: string, start: number): number {
  const pattern = unicodeName();
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}
