import { parse, problems, showBody } from "../test-support/syntax";
import { walk } from "./walk";

test.each([
  ["{}", ""],
  [
    '{"locals": {"a": [1, -2.50e+3, true, null, {"b": "\\u00e9\\n"}]}}',
    'locals {a = [1, -2.50e+3, true, null, {"b": "é\\n"}]}',
  ],
  ['{"locals": {"a": 12345678901234567890123}}', "locals {a = 12345678901234567890123}"],
  ['{"locals": {"a": "\\ud83d\\ude00 \\ud83d"}}', 'locals {a = "😀 \ufffd"}'],
  ['{"locals": {"a": "${b}", "c": {"${d}e": "$${f}"}}}', 'locals {a = unwrap<b>; c = {join<d, "e">: "${f}"}}'],
  [
    '{"variable": {"a": {"type": "list(string)", "default": "${b}"}}}',
    'variable/a {type = list(string); default = "${b}"}',
  ],
  [
    '{"resource": {"a": {"b": {}, "c": [{}, {"d": 1}], "e": null}}}',
    "resource/a/b {}; resource/a/c {}; resource/a/c {d = 1}",
  ],
  ['[{"locals": {"a": 1}}, {"locals": {"b": 2}, "locals": {}}]', "locals {a = 1}; locals {b = 2}; locals {}"],
  ['{"//": "a", "locals": {"//": "b", "c": {"//": "d"}}}', 'locals {c = {"//": "d"}}'],
  ['{"resource": {"a": {"b": {"c": {"d": 1}, "c": {"d": 2}}}}}', 'resource/a/b {c = [{"d": 1}, {"d": 2}]}'],
  ['\r\n{\r\n\t"locals" : { }\r\n}\r\n', "locals {}"],
])("reads %s", (text, tree) => {
  const parsed = parse.json(text);
  expect(problems(parsed)).toEqual([]);
  expect(showBody(parsed.body)).toBe(tree);
});

test.each([
  ["", "Missing value"],
  ["1", "Root value must be object"],
  ["{} {}", "Extraneous data after value"],
  ["// a", "Invalid start of value"],
  ['{"a": 1', "Unclosed object"],
  ['{"a": 1]', "Mismatched braces"],
  ['{"a": [1}', "Mismatched brackets"],
  ['{"a": 1,}', "Trailing comma in object"],
  ['{"a": [1,]}', "Trailing comma in array"],
  ['{"a": 1 "b": 2}', "Missing attribute seperator comma"],
  ['{"a" 1}', "Missing property value colon"],
  ['{"a"}', "Missing object value"],
  ['{"a":}', "Missing JSON value"],
  ["{a: 1}", "Invalid object property name"],
  ["{{}}", "Invalid object property name"],
  ['{"a": ["b": 1]}', "Invalid array value"],
  ['{"a": True}', "Invalid JSON keyword"],
  ['{"a": 01}', "Invalid JSON number"],
  ['{"a": "\\d"}', "Invalid JSON string"],
  ['{"a": "b\n"}', "Invalid JSON string"],
  ['{"locals": 1}', "Incorrect JSON value type"],
  ['{"variable": {}}', "Missing block label"],
  ['{"locals": {"a": 1, "a": 2}}', "Duplicate attribute definition"],
  ['{"locals": {"a": {"b": 1, "b": 2}}}', "Duplicate object attribute"],
  ['{"resource": {"a": {"b": {"c": 1, "c": 2}}}}', "Duplicate argument"],
  ['{"locals": {"a": "${b"}}', "Unclosed template interpolation sequence"],
])("rejects %j", (text, summary) => {
  expect(problems(parse.json(text))).toEqual([`1: ${summary}`]);
});

test("one mistake does not hide the next", () => {
  expect(problems(parse.json('{\n"a": yes\n"b": [1,],\n"c": 1.\n}'))).toEqual([
    "2: Invalid JSON keyword",
    "3: Missing attribute seperator comma",
    "3: Trailing comma in array",
    "4: Invalid JSON number",
  ]);
  expect(problems(parse.json('{"locals": {\n"a": "${+}",\n"b": "%{if c}"}}'))).toEqual([
    "2: Invalid expression",
    "3: Unexpected end of template",
  ]);
});

test("a range inside a string allows for the escapes before it", () => {
  const texts: string[] = [];
  walk(parse.json('{"locals": {"a": "\\u00e9\\n${b[\\"c\\"]} ${d}"}}').body, {
    expression: ({ kind, range }) => kind !== "traversal" || texts.push(range.text),
  });
  expect(texts).toEqual(['b[\\"c\\"]', "d"]);
});

test.each(["[", '{"a":'])("nesting of %s past the limit is refused", (opener) => {
  expect(problems(parse.json(opener.repeat(10_000)))).toEqual(["1: Limit exceeded: nesting"]);
});
