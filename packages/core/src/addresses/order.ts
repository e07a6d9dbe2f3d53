const OPEN_BRACKET = 0x5b;

/** Without these, `<` gives the same order. */
const INDEX_OR_SURROGATE = /\[\d|[\ud800-\udfff]/;

/** Orders printed addresses as text, but `[2]` before `[10]`. */
export function compareAddresses(left: string, right: string): number {
  if (!INDEX_OR_SURROGATE.test(left) && !INDEX_OR_SURROGATE.test(right))
    return left < right ? -1 : Number(left !== right);
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  let start = at;
  while (isDigit(left, start - 1)) start--;
  if (left.charCodeAt(start - 1) === OPEN_BRACKET) {
    const longer = digitsFrom(left, start) - digitsFrom(right, start);
    if (longer !== 0) return longer;
  }
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

function digitsFrom(text: string, start: number): number {
  let end = start;
  while (isDigit(text, end)) end++;
  return end - start;
}

function isDigit(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code >= 0x30 && code <= 0x39;
}
