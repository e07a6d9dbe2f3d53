import fc from "fast-check";
import { Range, SourceFile } from "../diagnostics/range";
import { defaultLanguageLimits } from "../limits";
import { Cursor } from "./cursor";
import { readEverydayAttribute } from "./everyday";
import { readExpression } from "./expression";
import { SyntaxLog } from "./log";
import { parseFile } from "./parser";
import { borrowExpression, SkimmedAttribute } from "./skimmed";
import { visitUses } from "./visit";

const { nesting } = defaultLanguageLimits;
const runs = { seed: 1, numRuns: 1500 };

const plain = (tree) =>
  JSON.stringify(tree, function (key, part) {
    return this[key] instanceof Range ? [this[key].startOffset, this[key].endOffset] : part;
  });

function byFullParser(text: string, limit = nesting) {
  const cursor = new Cursor(new SourceFile("test", text), limit, new SyntaxLog());
  cursor.newlinesMatter = true;
  cursor.next();
  const tree = cursor.log.attempt(
    () => readExpression(cursor),
    () => cursor.tokenRange(),
  );
  return { tree: plain(tree), end: cursor.previousEnd, diagnostics: cursor.log.diagnostics };
}

function byEverydayReader(text: string, limit = nesting) {
  const read = readEverydayAttribute(new SourceFile("test", text), "a", 0, 0, limit, false);
  return read && { tree: plain(read.expression), end: read.range.endOffset, diagnostics: [] };
}

function argumentOf(text: string) {
  const file = new SourceFile("test", `locals {\n  a = ${text}\n}\n`);
  return parseFile(file, defaultLanguageLimits, new Set(["locals"])).body.blocks[0]?.body.attributes[0];
}

function usesOf(attribute, { skims }) {
  const uses = [];
  const noteCall = (name, range) => uses.push({ use: name, range });
  visitUses(attribute, {
    traversal: (traversal) =>
      uses.push({
        use: plain({ ...traversal, steps: traversal.steps.map((step) => step.name ?? step) }),
        range: traversal.range,
      }),
    call: ({ name, range }) => name.includes("::") && noteCall(name, range),
    ...(skims && { namespacedCall: noteCall }),
  });
  return uses;
}

const EVERYDAY = [
  'merge(var.tags, { Name = "${local.id}-a", "b": [1, 2.5, true,], (c) = null })',
  '!a.b[0]["c"].d[e.f].g[*].h[1] || -x * 2 + 3 % y >= 4 && z != 1 ? p::q::r(s, t...) : (u)[0]',
  "{ for k, v in a.b : k => [for x in v : x.y if x != k]... if v.z }",
  '{\r\n  a = 1 # b\r\n  // c\r\n  d = f(\r\n    "e\\n\\"$5 %d", # g\r\n  ).h\r\n}',
  "é.ü-1 / _a",
];

test.each(EVERYDAY)("it reads and skims %j", (text) => {
  expect(byEverydayReader(text)).toEqual(byFullParser(text));
  expect(argumentOf(text)).toBeInstanceOf(SkimmedAttribute);
});

test.each(['file("a")', 'templatefile("a", {})', "convert(a, string)", 'core::file("a")'])(
  "%s gets its tree at once",
  (text) => {
    expect(argumentOf(text)).toMatchObject({ expression: { kind: "call" } });
    expect(argumentOf(text)).not.toBeInstanceOf(SkimmedAttribute);
  },
);

test("a skimmed argument has the JSON of one that is parsed at once", () => {
  const parsed = parseFile(new SourceFile("test", "locals {\n  a = f(b)\n}\n"), defaultLanguageLimits);
  expect(JSON.stringify(argumentOf("f(b)"))).toBe(JSON.stringify(parsed.body.blocks[0].body.attributes[0]));
});

test("a borrowed tree is kept only from its second use", () => {
  const attribute = argumentOf("f(a)");
  const [first, second] = [borrowExpression(attribute), borrowExpression(attribute)];
  expect(first).not.toBe(second);
  expect(attribute.expression).toBe(second);
});

// prettier-ignore
const SLIPS = [
  "", "", " ", " ", "\t", "\n", "\r\n", "\r", "{", "}", "[", "]", "(", ")", '"', "=", ",", ".", ":", "::", "?", "*", "-", "!", "/",
  "&", "<", ">", "...", "=>", "${", "%{", "~", "$", "%", "\\", "#", "//", "/**/", "<<E\n", "for ", " in ", " if ", "x", "1", "e", "é", "\0",
];

const { expression } = fc.letrec((tie) => {
  const part = tie("expression");
  const form = (write) => fc.tuple(part, part, part).map(write);
  const leaves = [
    "x",
    "k",
    "a.b",
    "x.y[0]",
    'a["b"].c',
    "1",
    "2.50",
    "true",
    "null",
    '""',
    '"a\\\\b"',
    "[]",
    "{}",
    "f()",
  ];
  const operator = fc.constantFrom("||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%");
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...leaves),
      fc.tuple(part, operator, part).map((parts) => parts.join(" ")),
      form(([a, b, c]) => `${a} ? ${b} : ${c}`),
      form(([a, b]) => `f(${a}, ${b}...)`),
      form(([a, b]) => `p::f(\n${a},\n${b},\n)`),
      form(([a, b]) => `[${a}, -${b}]`),
      form(([a, b]) => `!(${a})[${b}].c`),
      form(([a, b]) => `${a}[*].b[${b}]`),
      form(([a, b]) => `"a\${${a}}\${ ${b} }"`),
      form(([a]) => `"\${${a}}"`),
      form(([a, b, c]) => `{\n${a} = ${b} # c\nk: ${c}, }`),
      form(([a, b, c]) => `[for x in ${a} : ${b} if ${c}]`),
      form(([a, b, c]) => `{for k, x in ${a} : ${b} => ${c}...}`),
    ),
  };
});

const slip = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SLIPS));
const withSlip = (text, [place, cut, put]) => {
  const at = place % (text.length + 1);
  return text.slice(0, at) + put + text.slice(at + cut);
};
const texts = fc
  .tuple(fc.oneof(expression, fc.constantFrom(...EVERYDAY)), fc.array(slip, { maxLength: 2 }))
  .map(([text, slips]) => slips.reduce(withSlip, text).trimStart());

test("whatever it accepts, the full parser reads in the same way, at any nesting limit", () => {
  let accepted = 0;
  const property = fc.property(texts, fc.constantFrom(nesting, 40, 9), (text, limit) => {
    const read = byEverydayReader(text, limit);
    accepted += Number(read !== undefined);
    fc.pre(read !== undefined);
    expect(read).toEqual(byFullParser(text, limit));
  });
  fc.assert(property, runs);
  expect(accepted).toBeGreaterThan(0);
});

test("a skim finds the uses that the tree has, with the very same ranges", () => {
  const property = fc.property(texts, (text) => {
    const attribute = argumentOf(text);
    fc.pre(attribute instanceof SkimmedAttribute);
    const [skimmed, whole] = [usesOf(attribute, { skims: true }), usesOf(attribute, { skims: false })];
    expect(skimmed.map(({ use }) => use)).toEqual(whole.map(({ use }) => use));
    expect(skimmed.every(({ range }, at) => range === whole[at].range)).toBe(true);
    expect(byFullParser(`${text}\n}\n`).diagnostics).toEqual([]);
  });
  fc.assert(property, runs);
});
