// Nothing below U+0300 combines or decomposes differently, so most text needs no normalising.
const MAY_NEED_NORMALISING = /[\u0300-\uffff]/;

export function normalise(text: string): string {
  return MAY_NEED_NORMALISING.test(text) ? text.normalize("NFC") : text;
}

/** Orders by code point, as comparing UTF-8 bytes does. `<` would put U+10000 before U+FFFF. */
export function compareText(left: string, right: string): number {
  const shared = left.length < right.length ? left.length : right.length;
  for (let at = 0; at < shared; at++) {
    if (left.charCodeAt(at) !== right.charCodeAt(at)) return (left.codePointAt(at) ?? 0) - (right.codePointAt(at) ?? 0);
  }
  return left.length - right.length;
}
