import fc from "fast-check";
import { hasErrors } from "../diagnostics/diagnostic";
import { Range, SourceFile } from "../diagnostics/range";
import { defaultLanguageLimits } from "../limits";
import { parse } from "../test-support/syntax";
import { parseJson } from "./json";
import { walk } from "./walk";

const runs = { seed: 1, numRuns: 1500 };

// prettier-ignore
const FRAGMENTS = [
  "{", "}", "[", "]", "(", ")", '"', "=", ",", ".", ":", "::", "?", "*", "-", "!", "&&", "...", "=>", "\n", "\r\n", "\r", " ",
  "${", "%{", "~}", "$", "%", "\\", "\\u", "#", "/*", "*/", "<<E\n", "<<-E\n", "\nE\n", "for ", " in ", "if ", "else", "endif",
  "a", "1", "1e", "null", "é", "😀", "\ud83d", "\ufeff", "\0",
];

const template = 'a ${~ b["c"] } $${d}\n%{ for k, v in e ~}%{ if v }${k}%{ else }f%{ endif }%{ endfor }\n';
const expression = '{ a = [for k, v in b[*].c : f::g(-v, h...) if !k], (i) = j.*.k[0] ? "l\\n${m}" : 1.5 + 2 }';
const file = `# a\nb "c" d {\n  e = ${expression}\n  f { g = null }\n  h = <<-E\n  ${template}  E\n}\n`;
const json = JSON.stringify(
  { locals: { a: [1.5, null, { "${b}": template }] }, variable: { c: [{ type: expression }] } },
  undefined,
  1,
);

const fragment = fc.constantFrom(...FRAGMENTS);

/** A valid text with a few slips reaches deep into the grammar, where noise alone stops at the first token. */
function textsAround(valid: string): fc.Arbitrary<string> {
  const slip = fc.tuple(fc.nat(valid.length), fc.nat(3), fc.oneof(fragment, fc.constant("")));
  const mutated = fc
    .array(slip, { minLength: 1, maxLength: 4 })
    .map((slips) => slips.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), valid));
  return fc.oneof(
    { weight: 4, arbitrary: mutated },
    fc.nat(valid.length).map((length) => valid.slice(0, length)),
    fc.string({ unit: fragment, maxLength: 30 }),
    fc.string({ unit: "binary" }),
  );
}

function rangesIn(node: unknown): Range[] {
  if (node instanceof Range) return [node];
  return typeof node === "object" && node !== null ? Object.values(node).flatMap(rangesIn) : [];
}

describe.each([
  ["file", file],
  ["expression", expression],
  ["template", template],
  ["json", json],
] as const)("the %s parser", (kind, valid) => {
  test("accepts the text that is mutated", () => {
    expect(parse[kind](valid).diagnostics).toEqual([]);
  });

  test("gives a whole tree or a placed error, with every range inside the text", () => {
    const property = fc.property(textsAround(valid), (text) => {
      const parsed = parse[kind](text);
      const outside = ({ startOffset, endOffset }: Range) =>
        !(startOffset >= 0 && startOffset <= endOffset && endOffset <= text.length);
      let whole = true;
      walk("body" in parsed ? parsed.body : parsed.expression, {
        expression: (node) => (whole &&= node.kind !== "invalid"),
      });
      expect({
        outside: rangesIn(parsed).filter(outside),
        unplaced: parsed.diagnostics.filter(({ range }) => range === undefined),
        explained: whole || hasErrors(parsed.diagnostics),
      }).toEqual({ outside: [], unplaced: [], explained: true });
    });
    fc.assert(property, runs);
  });
});

test("the JSON reader accepts exactly what JSON.parse does", () => {
  const isJson = (text: string) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const property = fc.property(fc.oneof(textsAround(json), fc.json()), (text) => {
    const { node } = parseJson(new SourceFile("test", text), defaultLanguageLimits);
    expect(node !== undefined).toBe(isJson(text));
  });
  fc.assert(property, runs);
});
