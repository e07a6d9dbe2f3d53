import fc from "fast-check";
import { Range, SourceFile } from "../diagnostics/range";
import { defaultLanguageLimits } from "../limits";
import { Items, readItems } from "./body";
import { Cursor } from "./cursor";
import { addEverydayBlocks } from "./everyday-block";
import { SyntaxLog } from "./log";

const { nesting } = defaultLanguageLimits;
const SKIMMED = new Set(["locals"]);

const plain = (tree) =>
  JSON.stringify(tree, function (key, part) {
    return this[key] instanceof Range ? [this[key].startOffset, this[key].endOffset] : part;
  });

/** Below the top level, every block is for the full parser. */
function parse(text: string, limit: number, depth: 0 | 1) {
  const cursor = new Cursor(new SourceFile("test", text), limit + depth, new SyntaxLog());
  Object.assign(cursor, { depth, newlinesMatter: true, skimmedTypes: SKIMMED });
  const items = new Items();
  cursor.next();
  cursor.log.attempt(
    () => readItems(cursor, items, "end"),
    () => cursor.tokenRange(),
  );
  const problems = cursor.log.diagnostics.map(({ summary, range }) => ({ summary, range }));
  return plain({ attributes: items.attributes, blocks: items.blocks, problems });
}

function countBlocks(text: string, limit = nesting) {
  const blocks = [];
  addEverydayBlocks(blocks, new SourceFile("test", text), 0, limit, SKIMMED);
  return blocks.length;
}

const many = (count, write) => Array.from({ length: count }, (_, at) => write(at)).join("");

const EVERYDAY = [
  'resource "a_b" "c-1" {\n  count = 2 # two\n\n  // nested\n  d {\n    e = { f = [1,\n 2] }\n  }\n  g "" {}\n}\nh {\n}\n',
  'locals{\r\n\ta="${var.b}-c"\r\n\td = p::q::r(local.a)\r\n} # end\r\n\r\nvariable "e" {}\r\n',
  `locals {\n${many(10, (at) => `  a${at} = local.b\n`)}}\nb {}\n`,
];

test.each(EVERYDAY)("it reads both blocks of %j", (text) => {
  expect(countBlocks(text)).toBe(2);
});

test.each([
  ["a repeated argument", "a {\n  b = 1\n  b = 2\n}\n"],
  ["a repeated argument among many", `a {\n${many(10, (at) => `  b${at % 9} = 1\n`)}}\n`],
  ["a heredoc", "a {\n  b = <<E\nc\nE\n}\n"],
  ["a third label", 'a "b" "c" "d" {}\n'],
  ["more on the line of its brace", "a {} b {}\n"],
  ["no closing brace", "a {\n  b = 1\n"],
  ["blocks past the nesting limit", many(nesting + 1, () => "a {\n") + many(nesting + 1, () => "}\n")],
])("it gives up on %s", (_, text) => {
  expect(countBlocks(text)).toBe(0);
});

test("the trees of skimmed arguments are whole after many more are read", () => {
  const text = `locals {\n  a = [${many(5000, (at) => `local.b${at},`)}]\n${many(3000, (at) => `  c${at} = f(${at})\n`)}}\n`;
  expect(parse(text, nesting, 0)).toBe(parse(text, nesting, 1));
});

// prettier-ignore
const SLIPS = [
  "", " ", "\t", "\n", "\r\n", "\r", "{", "}", "}\n", '"', '"x"', "=", "==", "=>", ",", "#", "//", "/*", "/**/", "${", "\\", "-", "1", "x", "é",
  "\ufeff", "\n  count = 1\n", "<<E\n",
];

test("a file is read as the full parser reads it, at any nesting limit", () => {
  const slips = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom(...SLIPS)), { maxLength: 3 });
  const texts = fc.tuple(fc.constantFrom(...EVERYDAY), slips).map(([first, made]) =>
    made.reduce((text, [place, cut, put]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + put + text.slice(at + cut);
    }, first),
  );
  const property = fc.property(texts, fc.constantFrom(nesting, 20, 2), (text, limit) => {
    expect(parse(text, limit, 0)).toBe(parse(text, limit, 1));
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
