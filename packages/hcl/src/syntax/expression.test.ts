import { defaultLanguageLimits } from "../limits";
import { parse, problems, show } from "../test-support/syntax";
import { walk } from "./walk";

test.each([
  ["[true, false, null]", "[true, false, null]"],
  ["[0, 007, 1.50, 1e3, 1.5E-3]", "[0, 007, 1.50, 1e3, 1.5E-3]"],
  ["[a-b, _c, größe, 名前]", "[a-b, _c, größe, 名前]"],
  ["a-1 - b -1", "(a-1 - b - 1)"],
  ["a || b && c == d < e + f * g", "(a || (b && (c == (d < (e + (f * g))))))"],
  ["a % b - c >= d != e && f || g", "((((((a % b) - c) >= d) != e) && f) || g)"],
  ["a / b * c <= d > e", "((a / b * c) <= d > e)"],
  ["(a + b) * c", "(group((a + b)) * c)"],
  ["-a.b * !!c", "((-a.b) * (!(!c)))"],
  ["a ? b : c ? d : e", "(a ? b : (c ? d : e))"],
  ["a || b ? c ? d : e : f", "((a || b) ? (c ? d : e) : f)"],
  ['a.b["c"][0].1.d', 'a.b["c"][0][1].d'],
  ["a.b[c].d[0]", "(a.b [c].d[0])"],
  ["f(a).b", "(f(a) .b)"],
  ["[a][0]", "([a] [0])"],
  ["a[*].b[0][*].c", "(a *<.b[0]*<.c>>)"],
  ["a.*.b.0[1].c", "(a *<.b[0]>[1].c)"],
  ["[f(), f(a,), f(a, b...)]", "[f(), f(a), f(a, b...)]"],
  ["provider :: aws::west :: arn(a)", "provider::aws::west::arn(a)"],
  ["[null(), a.true, a.for]", "[null(), a.true, a.for]"],
  ["[\n  a, # one\n  b, // two\n]", "[a, b]"],
  ["a /* one\ntwo */ + b", "(a + b)"],
  ['{ a = 1, "b" : 2\n (c) = 3\n\n null = 4, 5 = 6, }', '{"a": 1, "b": 2, group(c): 3, "null": 4, 5: 6}'],
  ["{ a = (1 +\n 2), b = [\n3] }", '{"a": group((1 + 2)), "b": [3]}'],
  ["[for v in a : v]", "(for _ v a: v)"],
  ["[for k, v in a : k if v]", "(for k v a: k if v)"],
  ["{\n for k, v in a :\n v => k...\n if b\n}", "(for k v a: v => k... if b)"],
  ["[for in in in : if if if]", "(for _ in in: if if if)"],
])("reads %j", (text, tree) => {
  const parsed = parse.expression(text);
  expect(problems(parsed)).toEqual([]);
  expect(show(parsed.expression)).toBe(tree);
});

test.each([
  ["", "Missing expression"],
  ["a + * b", "Invalid expression"],
  ["a b", "Extra characters after expression"],
  ["1.2.3", "Invalid number literal"],
  ["(a", "Unbalanced parentheses"],
  ["a ? b", "Missing false expression in conditional"],
  ['a."b"', "Invalid attribute name"],
  ["a.0.1", "Invalid legacy index syntax"],
  ["a[0", "Missing close bracket on index"],
  ["a[*", "Missing close bracket on splat index"],
  ["a.*.b.*", "Nested splat expression not allowed"],
  ["f(a b)", "Missing argument separator"],
  ["f(a", "Unterminated function call"],
  ["f(a..., b)", "Missing closing parenthesis"],
  ["a::()", "Missing function name"],
  ["a::b", "Missing open parenthesis"],
  ["[a b]", "Missing item separator"],
  ["[a", "Unterminated tuple constructor expression"],
  ["{ a, }", "Missing attribute value"],
  ["{ a b }", "Missing key/value separator"],
  ["{ a = 1 b = 2 }", "Missing attribute separator"],
  ["{ a = 1", "Unterminated object constructor expression"],
  ["[for a b : c]", "Invalid 'for' expression"],
  ["[for a in b : c => d]", "Invalid 'for' expression"],
  ["{for a in b : c}", "Invalid 'for' expression"],
  ["a & b", "Unsupported operator"],
  ["'a'", "Invalid character"],
])("rejects %j", (text, summary) => {
  expect(problems(parse.expression(text))).toEqual([`1: ${summary}`]);
});

test.each([
  ["“a”", "typographic quote"],
  ["a\u00a0+ b", "U+00A0"],
  ["\u001b[2J", "U+001B"],
  ["2 ** 3", "pow()"],
  ["<<EOT \na\nEOT\n", "not even a space"],
])("names the likely cause in %j", (text, advice) => {
  expect(parse.expression(text).diagnostics[0]?.detail).toContain(advice);
});

test.each([
  [" -a.b + f( c ) # d", ["-a.b + f( c )", "-a.b", "a.b", "f( c )", "c"]],
  [
    "( a ) ? [ 1 ] : { b = null }",
    ["( a ) ? [ 1 ] : { b = null }", "( a )", "a", "[ 1 ]", "1", "{ b = null }", "b", "null"],
  ],
  ["a[0][b][*].c", ["a[0][b][*].c", "a[0]", "0", "b"]],
  ["[for a in b : c ]", ["[for a in b : c ]", "b", "c"]],
  [
    '"\\n${ a }%{ if b }c%{ endif }"',
    ['"\\n${ a }%{ if b }c%{ endif }"', "\\n", "a", "%{ if b }c%{ endif }", "b", "c"],
  ],
  ["<<E\n${a}\nE\n", ["<<E\n${a}\nE", "a", "\n"]],
])("gives each node of %j its own text as its range", (text, expected) => {
  const texts: string[] = [];
  walk(parse.expression(text).expression, { expression: ({ range }) => texts.push(range.text) });
  expect(texts).toEqual(expected);
});

describe.each([
  ["[", "]"],
  ["(", ")"],
  ["{a=", "}"],
  ["f(", ")"],
  ["a[", "]"],
  ["!", ""],
  ["a?b:", ""],
  ['"${', '}"'],
  ["[for a in b:", "]"],
  ["", "[*]"],
])("nesting of %s%s", (opener, closer) => {
  const nested = (depth: number) => `${opener.repeat(depth)}a${closer.repeat(depth)}`;

  test("is read below the limit", () => {
    expect(problems(parse.expression(nested(250)))).toEqual([]);
  });

  test("is refused past it", () => {
    expect(parse.expression(nested(50_000)).diagnostics).toMatchObject([
      { summary: "Limit exceeded: nesting", detail: expect.stringContaining("limit of 512"), uncatchable: true },
    ]);
  });
});

test("a limit above what the stack holds still ends in a diagnostic", () => {
  const parsed = parse.expression("[".repeat(100_000), { ...defaultLanguageLimits, nesting: 1e9 });
  expect(problems(parsed)).toEqual(["1: Limit exceeded: nesting"]);
});

test.each(["+a", ".b", "[b]"])("a long chain of %s is not nesting", (link) => {
  expect(problems(parse.expression(`a${link.repeat(20_000)}`))).toEqual([]);
});
