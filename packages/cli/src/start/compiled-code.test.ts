import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compiledFileOf, saveBytecode, savedBytecode, scriptOf } from "./compiled-code";

const folder = mkdtempSync(join(tmpdir(), "tfwalk-code-"));
afterAll(() => rmSync(folder, { recursive: true }));

const chunk = join(folder, "chunk.js");
const source = Buffer.from("exports.answer = 1;");
writeFileSync(chunk, source);
beforeEach(() => saveBytecode(chunk, scriptOf(chunk, source)));

test("saved bytecode is given back for its own source", () => {
  expect(scriptOf(chunk, source, savedBytecode(chunk, source)).cachedDataRejected).toBe(false);
});

test("it is ignored for another source of the same length, which V8 would accept", () => {
  expect(savedBytecode(chunk, Buffer.from("exports.answer = 2;"))).toBeUndefined();
});

test.each([
  ["has a flipped bit", (saved) => saved.map((byte, at) => (at === 100 ? byte ^ 1 : byte))],
  ["is cut short", (saved) => saved.subarray(0, -9)],
  ["is empty", () => ""],
])("it is ignored where the file %s", (_, damage) => {
  writeFileSync(compiledFileOf(chunk), damage(readFileSync(compiledFileOf(chunk))));
  expect(savedBytecode(chunk, source)).toBeUndefined();
});

test("it is not needed", () => {
  rmSync(compiledFileOf(chunk));
  expect(savedBytecode(chunk, source)).toBeUndefined();
});
