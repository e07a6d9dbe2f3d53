import fc from "fast-check";
import { defaultLanguageLimits } from "../limits";
import { valueKey } from "../values/identical";
import { readYaml } from "./yaml-everyday";
import { readAnyYaml } from "./yaml-reader";

const context = { environment: { limits: defaultLanguageLimits }, spend() {}, reserve() {} };

function outcome(read, text) {
  try {
    return valueKey(read(text, context));
  } catch (failure) {
    return failure.message;
  }
}

// prettier-ignore
const scalars = [
  "a", "two words", "1", "-1", "1.5", "0x1f", "yes", "null", "~", "2020-01-01", "é", "a#b", "a:b", "http://x/y?z", "a, b",
  '"q"', '""', '"a\\n\\"b"', '"\\u00e9"', "'s'", "'it''s'", "'a: b'", "[]", "{}", "[a, 1, 'b']", "[a:b, c,]", "{a: 1, b: [c]}",
  '{"a":1}', "[a,\n b # c\n]", "*x", "*y", "&x a", "&y [1]", "!!str 1", "a # comment", "", ".nan",
];
// prettier-ignore
const blocks = ["|\n  a\n\n   b\n", "|-\n  yes", "|\n  # a\n  b: c", "|+\n  a\n", ">\n  a\n  b", "a\n  b", '"a\n  b"', "|\n\n  a"];
const keys = ["a", "b", "c d", "1", "y", '"k"', "'k'", "<<", "a.b/c"];
const noise = [..."\n\n\n   -:#,[]{}\"'&*|>?!\t\\", "- ", ": ", "---\n", "...\n", " #", "\n  ", "&x ", "*x", "? "];

const indented = (text, spaces) => text.replaceAll("\n", `\n${" ".repeat(spaces)}`);
const { document } = fc.letrec((tie) => {
  const nested = (lead) =>
    fc.tuple(fc.constantFrom(...lead), tie("document")).map(([[head, by], text]) => indented(head + text, by));
  const inline = fc
    .oneof({ weight: 6, arbitrary: fc.constantFrom(...scalars) }, fc.constantFrom(...blocks))
    .map((text) => ` ${text}`);
  const value = (...lead) => fc.oneof({ maxDepth: 3, depthIdentifier: "yaml" }, inline, inline, nested(lead));
  const entry = fc.tuple(fc.constantFrom(...keys), value(["\n", 2], ["\n", 0], [" &x\n", 4], [" # c\n\n", 1]));
  const lines = (line) => fc.array(line, { minLength: 1, maxLength: 4 }).map((all) => all.join("\n"));
  return {
    document: fc.oneof(
      lines(entry.map(([key, text]) => `${key}:${text}`)),
      lines(value([" ", 2], ["\n", 2], [" &y\n", 2]).map((text) => `-${text}`)),
    ),
  };
});

test("everyday YAML, whole or damaged, reads as the library reads it", () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ...noise)), { maxLength: 2 });
  const start = fc.constantFrom("", "---\n", "# c\n", "x: &x {a: 1}\ny: &y 2\n");
  const property = fc.property(start, document, fc.constantFrom("", "\n"), edits, (head, body, tail, changes) => {
    let text = head + body + tail;
    for (const [place, cut, added] of changes) {
      const at = place % (text.length + 1);
      text = text.slice(0, at) + added + text.slice(at + cut);
    }
    expect({ text, read: outcome(readYaml, text) }).toEqual({ text, read: outcome(readAnyYaml, text) });
  });
  fc.assert(property, { seed: 20261229, numRuns: 3000 });
});

test("an error in a large text names its line", () => {
  const text = `${"- name: value\n".repeat(50_000)}- name: "open\n- name: value\n`;
  expect(outcome(readYaml, text)).toMatch(/malformed at line 5000[12]/);
});
