import { lazy } from "../lazy";

// Below U+0300, only CR LF makes one character of two code units.
const MAY_CLUSTER = /[\u0300-\uffff\r]/;

// Intl.Segmenter copies its whole input for each segment, so it only ever sees this much.
const WINDOW = 128;

// Unicode 15.1 joined Indic consonants across a virama. OpenTofu follows 15.0, which keeps them apart.
const conjunctJoint = lazy(() => new RegExp(String.raw`(?<=[\p{M}\u200d])(?=\p{Lo})(?=[\u0900-\u0d7f])`, "u"));
const segmenter = lazy(() => new Intl.Segmenter("en", { granularity: "grapheme" }));

/** Where each character that a reader sees (a grapheme cluster) ends, in code units. */
function* graphemeEnds(text: string): Generator<number> {
  let start = 0;
  let width = WINDOW;
  while (start < text.length) {
    const splitsPair = (text.codePointAt(start + width - 1) ?? 0) > 0xffff;
    const window = text.slice(start, start + width + (splitsPair ? 1 : 0));
    const isLast = start + window.length === text.length;
    let taken = 0;
    for (const { segment } of segmenter().segment(window)) {
      // The last cluster of a window may go on beyond it.
      if (!isLast && taken + segment.length === window.length) break;
      for (const part of segment.length > 2 ? segment.split(conjunctJoint()) : [segment]) {
        taken += part.length;
        yield start + taken;
      }
      if (width > WINDOW) break;
    }
    start += taken;
    width = taken === 0 ? width * 2 : WINDOW;
  }
}

export function countGraphemes(text: string): number {
  if (!MAY_CLUSTER.test(text)) return text.length;
  const ends = graphemeEnds(text);
  let count = 0;
  while (ends.next().done !== true) count++;
  return count;
}

/** Like `slice`, for positions that are not negative. */
export function sliceGraphemes(text: string, from: number, to: number): string {
  if (to <= from) return "";
  if (!MAY_CLUSTER.test(text.slice(0, to + 1))) return text.slice(from, to);
  let start = from === 0 ? 0 : text.length;
  let count = 0;
  for (const end of graphemeEnds(text)) {
    count++;
    if (count === from) start = end;
    if (count === to) return text.slice(start, end);
  }
  return text.slice(start);
}

export function splitGraphemes(text: string): string[] {
  if (!MAY_CLUSTER.test(text)) return text.split("");
  const graphemes: string[] = [];
  let start = 0;
  for (const end of graphemeEnds(text)) {
    graphemes.push(text.slice(start, end));
    start = end;
  }
  return graphemes;
}
