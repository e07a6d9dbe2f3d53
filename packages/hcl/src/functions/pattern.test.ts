import fc from "fast-check";
import { allMatches, compilePattern } from "./pattern";

const atoms = ["a", "-", " ", "\\d", "\\w", "\\.", "[a-z0-9]", "[^a-f]", "[._-]", "[^/]{2}", "a{2}"];
const rows = fc
  .tuple(
    fc.constantFrom("", "^"),
    fc.array(fc.constantFrom(...atoms), { minLength: 1, maxLength: 3 }),
    fc.constantFrom("", "$"),
  )
  .map((parts) => parts.flat().join(""));
const texts = fc.string({ unit: fc.constantFrom(..."aaz1-._/ \né🚀") });

function spans(source: string, text: string) {
  return Array.from(allMatches(compilePattern(source), text), ({ start, end }) => [start, end]);
}

test("a pattern that runs natively matches what it would in re2js", () => {
  const property = fc.property(rows, texts, (source, text) => {
    expect(spans(source, text)).toEqual(spans(`(?:${source})`, text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ["(a)(?:b)(?P<c>c)(?<d>d)", [undefined, "c", "d"]],
  ["\\((?i)[(][](][[:alpha:](]\\Q(\\E(?P<a>b)", ["a"]],
  ["(?P<a>x)|(?P<a>y)", ["a", "a"]],
])("finds the groups of %s", (source, names) => {
  expect(compilePattern(source).names).toEqual(names);
});
