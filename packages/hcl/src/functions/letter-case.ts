// OpenTofu maps one code point to one code point. JavaScript also expands (ß to SS) and looks at neighbours (final σ).

const BEYOND_ASCII = /[\u0080-\uffff]/;
const EACH_CODE_POINT = /./gsu;
const WORD_START = /(?<![\w\u0080-\u{10ffff}])./gsu;
const AFTER_WIDE_SPACE = /(?<=[\u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000])./gsu;

// Greek letters with an iota below have a one-letter capital besides the two-letter one that JavaScript gives.
const CAPITAL_IS_8_ON = /[\u1f80-\u1f87\u1f90-\u1f97\u1fa0-\u1fa7]/;
const CAPITAL_IS_9_ON = /[\u1fb3\u1fc3\u1ff3]/;

/** Each digraph as capital, title and small letter. */
const DIGRAPHS = ["Ǆǅǆ", "Ǉǈǉ", "Ǌǋǌ", "Ǳǲǳ"];
const GEORGIAN = /[\u10d0-\u10ff]/;

export function toLower(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase();
  return text.replaceAll("İ", "i").replaceAll("Σ", "σ").toLowerCase();
}

export function toUpper(text: string): string {
  const upper = text.toUpperCase();
  return upper.length === text.length ? upper : text.replace(EACH_CODE_POINT, capital);
}

export function toTitle(text: string): string {
  return text.replace(WORD_START, titleLetter).replace(AFTER_WIDE_SPACE, titleLetter);
}

function capital(letter: string): string {
  const upper = letter.toUpperCase();
  if (upper.length === letter.length) return upper;
  if (CAPITAL_IS_8_ON.test(letter)) return String.fromCharCode(letter.charCodeAt(0) + 8);
  return CAPITAL_IS_9_ON.test(letter) ? String.fromCharCode(letter.charCodeAt(0) + 9) : letter;
}

function titleLetter(letter: string): string {
  if (GEORGIAN.test(letter)) return letter;
  return DIGRAPHS.find((forms) => forms.includes(letter))?.charAt(1) ?? capital(letter);
}
