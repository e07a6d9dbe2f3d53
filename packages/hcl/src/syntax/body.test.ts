import { parse, problems, showBody } from "../test-support/syntax";

test.each([
  ["", ""],
  ["# only a comment", ""],
  ["a = 1\n\nb = 2 # two\n", "a = 1; b = 2"],
  ['a "b" c "d\\te" {\n  f = 1\n  g {\n  }\n}\n', "a/b/c/d\te {f = 1; g {}}"],
  ["a {}\na { b = 1 }\n", "a {}; a {b = 1}"],
  ["a = 1\na {}\n", "a = 1; a {}"],
  ["a /* b */ = /* c\nd */ 1\n", "a = 1"],
  ["for = 1\nnull = 2\n", "for = 1; null = 2"],
  ["a { b = [\n1,\n] }\n", "a {b = [1]}"],
])("reads %j", (text, tree) => {
  const parsed = parse.file(text);
  expect(problems(parsed)).toEqual([]);
  expect(showBody(parsed.body)).toBe(tree);
});

describe("a file as people save it", () => {
  const clean = '# größe\na "b" {\n  c = { // d\n    e = "é"\n  }\n}\nf = 1\n';

  test.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\ufeff${clean}`],
    ["no final newline", clean.trimEnd()],
    ["tabs and trailing spaces", clean.replaceAll("  ", "\t").replaceAll("\n", " \n")],
  ])("with %s reads as a clean one", (_, text) => {
    const parsed = parse.file(text);
    expect(problems(parsed)).toEqual([]);
    expect(showBody(parsed.body)).toBe('f = 1; a/b {c = {"e": "é"}}');
    expect(parsed.body.attributes[0]?.range.start).toEqual({ line: 7, column: 1 });
  });
});

test("ranges cover an attribute, a block's header, and its braces", () => {
  const [block] = parse.file('a "b" {\n  c = 1 # d\n}\n').body.blocks;
  expect([block?.range.text, block?.body.range.text]).toEqual(['a "b"', "{\n  c = 1 # d\n}"]);
  expect(block?.body.attributes[0]?.range.toJSON()).toEqual({
    filename: "test",
    start: { line: 2, column: 3 },
    end: { line: 2, column: 8 },
  });
});

test.each([
  ["a\n", "1: Argument or block definition required"],
  ["a: 1\n", "1: Argument or block definition required"],
  ["a = 1\n}\n", "2: Argument or block definition required"],
  ["a = 1\n/* b\n", "2: Argument or block definition required"],
  ['"a" = 1\n', "1: Invalid argument name"],
  ["a =\n", "1: Invalid expression"],
  ["a = 1 b = 2\n", "1: Missing newline after argument"],
  ["a = 1,\n", "1: Unexpected comma after argument"],
  ["a = 1\na = 2\n", "2: Attribute redefined"],
  ["a b = {}\n", "1: Invalid block definition"],
  ['a "${b}" {}\n', "1: Invalid string literal"],
  ["a {} b {}\n", "1: Missing newline after block definition"],
  ["a { b {} }\n", "1: Argument definition required"],
  ["a { b = 1, c = 2 }\n", "1: Invalid single-argument block definition"],
  ["a {\n  b = 1\n", "1: Unclosed configuration block"],
  ["a = 1\rb = 2", "1: Invalid character"],
])("rejects %j", (text, problem) => {
  expect(problems(parse.file(text))).toEqual([problem]);
});

test("a warning does not hide an unclosed block", () => {
  expect(problems(parse.file("a {\n  b = <<E\nE"))).toEqual([
    "3: Missing newline after heredoc",
    "1: Unclosed configuration block",
  ]);
});

describe.each([
  ["= 1", "Invalid expression"],
  ["1 +", "Invalid expression"],
  ["f(1, 2", "Missing argument separator"],
  ["[1, [2", "Missing item separator"],
  ["(1", "Unbalanced parentheses"],
  ["[1 2,\n  3]", "Missing item separator"],
  ['"open', "Invalid multi-line string"],
  ['"${a b} }"', "Extra characters after interpolation expression"],
  ['"\\d"', "Invalid escape sequence"],
  ["<<E\n${a b}\nx = }\nE", "Extra characters after interpolation expression"],
  ["{\n  k v\n  l = 1\n}", "Missing key/value separator"],
  ["@", "Invalid character"],
])("after the mistake in %j", (value, summary) => {
  const { body, diagnostics } = parse.file(`one {\n  a = ${value}\n  b = 1\n  c = 1.2.3\n}\ntwo {}\n`);

  test("the next one is reported, with no echo between", () => {
    expect(diagnostics.map((diagnostic) => diagnostic.summary)).toEqual([summary, "Invalid number literal"]);
  });

  test("the rest of the file is read", () => {
    expect(body.blocks.map(({ type }) => type)).toEqual(["one", "two"]);
    expect(body.blocks[0]?.body.attributes.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  });
});

test("each item of an object has its own mistake", () => {
  expect(problems(parse.file("a = {\n  b = *\n  c\n  d = 1\n}\n"))).toEqual([
    "2: Invalid expression",
    "3: Missing attribute value",
  ]);
});

test("reading stops after thirty errors", () => {
  const found = problems(parse.file("?\n".repeat(1000)));
  expect(found).toHaveLength(31);
  expect(found.at(-1)).toBe("31: Too many syntax errors");
});

test("blocks past the nesting limit are refused", () => {
  expect(problems(parse.file("a {\n".repeat(10_000)))).toEqual(["513: Limit exceeded: nesting"]);
});
