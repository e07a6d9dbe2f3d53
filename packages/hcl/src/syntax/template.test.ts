import { evaluateSource } from "../test-support/evaluate";
import { parse, problems, show } from "../test-support/syntax";

test.each([
  ['""', '""'],
  ['"\\n\\r\\t\\"\\\\ \\u00e9 \\U0001F600"', '"\\n\\r\\t\\"\\\\ é 😀"'],
  ['"$ % $${a} %%{b} $$c"', '"$ % ${a} %{b} $$c"'],
  ['"${a}"', "unwrap<a>"],
  ['"a${b}${"c${d}"}"', 'join<"a", b, join<"c", d>>'],
  ['"${\n{ a = 1 }\n}"', 'unwrap<{"a": 1}>'],
  ['"a ${~ b ~} c"', 'join<"a", b, "c">'],
  ['"%{ if a }b%{ else }c%{ endif }"', 'join<if a <"b"> <"c">>'],
  ['"%{ for k, v in a ~} %{ if v }${k}%{ endif } %{~ endfor }"', 'join<for k v a <"", if v <k> <>, "">>'],
  ["<<E\nE\n", '""'],
  ['<<E\n  a\\n "b" # c\nE F\n  E  \n', '"  a\\\\n \\"b\\" # c\\nE F\\n"'],
  ["<<-E\n    a\n\n      b\n  E\n", '"a\\n\\n  b\\n"'],
  ["<<-E\n  a\n${b}\n  E\n", 'join<"  a\\n", b, "\\n">'],
  ["<<E\n${<<F\na\nF\n}\nE\n", 'join<"a\\n", "\\n">'],
  ["f(<<E\na\nE\n, 1)", 'f("a\\n", 1)'],
])("reads %j", (text, tree) => {
  const parsed = parse.expression(text);
  expect(problems(parsed)).toEqual([]);
  expect(show(parsed.expression)).toBe(tree);
});

test.each([
  ['"a', "1: Unterminated template string"],
  ["<<E\na\n", "3: Unterminated template string"],
  ['"a\nb"', "1: Invalid multi-line string"],
  ['"\\d"', "1: Invalid escape sequence"],
  ['"\\ud800"', "1: Invalid escape sequence"],
  ['"${a"', "1: Unclosed template interpolation sequence"],
  ['"${a:-b}"', "1: Extra characters after interpolation expression"],
  ['"%{}"', "1: Invalid template directive"],
  ['"%{ while a }"', "1: Invalid template control keyword"],
  ['"%{ for a }"', "1: Invalid 'for' directive"],
  ['"%{ if a }%{ else if b }"', "1: Extra characters in else marker"],
  ['"%{ if a }"', "1: Unexpected end of template"],
  ['"%{ if a }%{ endfor }"', "1: Unexpected endfor directive"],
  ['"%{ else }"', "1: Unexpected else directive"],
  ["<<E\na\rb\nE\n", "2: Invalid character"],
])("rejects %j", (text, problem) => {
  expect(problems(parse.expression(text))).toEqual([problem]);
});

// The expected values from here on are those of OpenTofu 1.11.5.
test.each([
  ['a "b" \\n', '"a \\"b\\" \\\\n"'],
  ["${1~}\n x", 'join<1, " x">'],
  ["a%x \n${~1}", 'join<"a%x", 1>'],
  ["a% \n${~1}", 'join<"a% ", 1>'],
  ["a%\r\n${~1}", 'join<"a%\\r", 1>'],
  ["${1}\r${x} $${y}", 'join<1, "\\r${x} ${y}">'],
])("reads the template file %j", (text, tree) => {
  const parsed = parse.template(text);
  expect(problems(parsed)).toEqual([]);
  expect(show(parsed.expression)).toBe(tree);
});

describe("with CRLF line ends", () => {
  test.each([
    ["<<E\na\nb\nE\n", "a\r\nb\r\n"],
    ["<<-E\n  a\n\n   b\n  E\n", "a\r\n\r\n b\r\n"],
    ["<<-E\n  %{ for x in [1, 2] ~}\n  ${x}\n  %{ endfor ~}\n  E\n", "  1\r\n  2\r\n"],
  ])("the heredoc %j keeps them", (text, value) => {
    expect(evaluateSource(text.replaceAll("\n", "\r\n")).value).toMatchObject({ value });
  });

  test("a file gets one warning that names the cause", () => {
    const text = "a = <<E\r\nE\r\nb = <<E\r\nx\r\nE\r\nc = <<E\r\ny\r\nE\r\n";
    expect(problems(parse.file(text))).toEqual(["3: Heredoc with CRLF line ends"]);
    expect(parse.file(text).diagnostics[0]?.severity).toBe("warning");
  });
});

test("a heredoc that ends the file is read, with a warning that OpenTofu would not", () => {
  const { body, diagnostics } = parse.file("a = <<E\nb\nE");
  expect(body.attributes[0]?.expression).toMatchObject({ value: "b\n" });
  expect(diagnostics).toMatchObject([{ severity: "warning", summary: "Missing newline after heredoc" }]);
});

test.each(["%{if a}", '%{endif}${"'])("%s, repeated, meets the nesting limit", (part) => {
  expect(parse.template(part.repeat(10_000)).diagnostics[0]?.detail).toContain("limit of 512");
});

test("directives in a row are not nesting", () => {
  expect(problems(parse.template("%{if a}b%{endif}".repeat(10_000)))).toEqual([]);
});
