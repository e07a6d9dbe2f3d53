// What recordings of OpenTofu cannot show about files, templates and decoders: limits, gaps and secrecy.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Gap } from "../diagnostics/diagnostic";
import { defaultLanguageLimits } from "../limits";
import { evaluateSource, evaluateToText } from "../test-support/evaluate";
import { stringValue, unknownValue } from "../values/value";
import { stringType } from "../values/type";

const directory = fs.mkdtempSync(path.join(os.tmpdir(), "tfwalk-functions-"));
const limits = { ...defaultLanguageLimits, readSize: 10_000, valueSize: 100_000, steps: 100_000 };
const environment = { directory, limits };
const aliases = Array.from({ length: 40 }, (_, index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`);
const FILES = {
  "large.txt": "x".repeat(20_000),
  "again.tftpl": '${templatefile("again.tftpl", {})}',
  "twice.tftpl": '%{ for i in n > 0 ? [1, 2] : [] }${templatefile("twice.tftpl", { n = n - 1 })}%{ endfor }',
  "broken.tftpl": "one\ntwo ${name.first}\n",
  "aliases.yaml": ["a0: &a0 [x]", ...aliases].join("\n"),
  "deep.yaml": "[".repeat(5000),
  "deep.json": "[".repeat(5000),
  "zeros.gz": gzipSync(Buffer.alloc(1_000_000)),
  [`names/${"a".repeat(200)}`]: "",
  "loop/file.txt": "",
};

beforeAll(() => {
  for (const [name, content] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    fs.writeFileSync(path.join(directory, name), content);
  }
  for (const link of ["loop/left", "loop/right"]) fs.symlinkSync(".", path.join(directory, link));
});

afterAll(() => fs.rmSync(directory, { recursive: true }));

test.each([
  [`file("large.txt")`, "read-size"],
  [`filebase64("large.txt")`, "read-size"],
  [`templatefile("large.txt", {})`, "read-size"],
  [`templatefile("again.tftpl", {})`, "nesting"],
  [`templatefile("twice.tftpl", { n = 60 })`, "steps"],
  [`yamldecode(file("aliases.yaml"))`, "value-size"],
  [`yamldecode(file("deep.yaml"))`, "nesting"],
  [`jsondecode(file("deep.json"))`, "nesting"],
  [`base64gunzip(filebase64("zeros.gz"))`, "value-size"],
  [`csvdecode(replace(format("%20000s", ""), " ", "a\\n"))`, "steps"],
  [`jsondecode("[\${replace(format("%20000s", ""), " ", "1,")}1]")`, "steps"],
  [`fileset("loop", "**")`, "steps"],
  [`fileset(".", replace(format("%40s", ""), " ", "{a,b}"))`, "steps"],
])("%s is refused at the %s limit, even inside try", (source, limit) => {
  expect(evaluateToText(`try(${source}, 0)`, { environment })).toBe(`Error: Limit exceeded: ${limit}`);
});

test.each([
  ["a file hash has no size limit", `filemd5("large.txt") == md5(replace(format("%20000s", ""), " ", "x"))`, "true"],
  ["a row of stars does not backtrack", `fileset("names", "*a*a*a*a*a*a*a*a*a*a*a*a*b")`, "toset([])"],
  ["~ is the home folder", `pathexpand("~/.ssh/")`, `"/home/user/.ssh"`],
  [
    "try cannot hide a missing encoding",
    `try(textencodebase64("a", "IBM037"), "")`,
    "Error: Unsupported text encoding",
  ],
])("%s", (_, source, expected) => {
  expect(evaluateToText(source, { environment })).toBe(expected);
});

test("a template is read anew once it changes", () => {
  const source = `[for text in ["a", "b", "a"] : templatestring(text, {})]`;
  expect(evaluateToText(source)).toBe(`["a", "b", "a"]`);
});

test.each([
  [`templatefile("broken.tftpl", { name = "x" })`, "broken.tftpl:2"],
  [`templatefile("broken.tftpl", {})`, `no key "name", which broken.tftpl:2 uses`],
  [`file("absent.txt")`, `"absent.txt" cannot be read: it does not exist`],
  [`yamldecode("a: 1\\r\\nb: *c")`, "line 2, column 4"],
  [`jsondecode("{\\n  a: 1}")`, "line 2, column 3"],
])("the error of %s names its place", (source, place) => {
  expect(evaluateSource(source, { environment }).diagnostics[0].detail).toContain(place);
});

function gapsOf(source: string): string[] {
  const gaps: Gap[] = [];
  evaluateSource(source, { environment: { reportGap: (gap) => gaps.push(gap) } });
  return gaps.map(({ kind, subject }) => `${kind} ${subject}`);
}

test.each([
  [`base64gzip("hello world")`, []],
  [`base64gzip("abcabc")`, ["inexact-function base64gzip()"]],
  [`urldecode("%C3%A9")`, []],
  [`urldecode("%ff")`, ["inexact-function urldecode()"]],
  [`timestamp()`, []],
  [`plantimestamp()`, ["plan-time plantimestamp()"]],
])("the gaps of %s are %j", (source, expected) => {
  expect(gapsOf(source)).toEqual(expected);
});

test("base64gzip writes what another gzip reads", () => {
  const text = "é and so on, ".repeat(5000);
  const packed = JSON.parse(evaluateToText("base64gzip(text)", { variables: { text: stringValue(text) } }));
  expect(gunzipSync(Buffer.from(packed, "base64")).toString()).toBe(text);
});

test.each([
  `file(var.secret)`,
  `cidrhost(var.secret, 1)`,
  `timeadd(var.secret, "1h")`,
  `yamldecode("a: !!int \${var.secret}")`,
  `csvdecode("\${var.secret},\${var.secret}")`,
  `templatestring("$\${tonumber(a)}", { a = var.secret })`,
  `templatestring("$\${\${var.secret}}", {})`,
  `sensitive([{ hunter2 = 1 }])[*].other`,
])("%s fails without showing the secret", (source) => {
  expect(evaluateSource(source).diagnostics[0].detail).not.toContain("hunter2");
});

test.each([
  `base64decode(sensitive(offline))`,
  `try(sensitive(offline), "")`,
  `merge(var.secret_map, zipmap([offline], [1]))`,
  `var.tags[sensitive(offline)]`,
  `{ (sensitive(offline)) = 1 }`,
])("%s stays sensitive, since OpenTofu may know the value", (source) => {
  const offline = unknownValue(stringType, { subject: "data.a.b.c", reason: "is read by its provider", offline: true });
  expect(evaluateToText(source, { variables: { offline } })).toBe("(sensitive value)");
});
