import fc from "fast-check";
import { countGraphemes, sliceGraphemes, splitGraphemes } from "./graphemes";

const pieces = ["a", "\r", "\n", "\u0301", "\u200d", "👩", "🏽", "🇩", "🇪", "\u1100", "\u1161", "\u0323".repeat(150)];
const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 200, size: "max" }).map((parts) => parts.join(""));

test("reading a window at a time finds the clusters of the whole text", () => {
  const segmenter = new Intl.Segmenter("en");
  const property = fc.property(texts, fc.nat(60), fc.nat(60), (text, from, to) => {
    const clusters = Array.from(segmenter.segment(text), ({ segment }) => segment);
    expect(splitGraphemes(text)).toEqual(clusters);
    expect(countGraphemes(text)).toBe(clusters.length);
    expect(sliceGraphemes(text, from, to)).toBe(clusters.slice(from, to).join(""));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
