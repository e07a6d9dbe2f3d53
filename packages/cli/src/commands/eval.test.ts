import { PassThrough } from "node:stream";
import { output, runOn } from "../test-support/configurations";

const text = 'locals { greeting = "hi" }';

test.each([
  ["-1 / 4", "-0.25"],
  ['toset(["b", "a"])', 'toset([\n  "a",\n  "b",\n])'],
  ["{ a = tolist([]), b = tostring(null) }", '{\n  "a" = tolist([])\n  "b" = tostring(null)\n}'],
  ['tomap({ a = [sensitive("x")] })', 'tomap({\n  "a" = [\n    (sensitive value),\n  ]\n})'],
  ['"a\\nb\\n"', "<<EOT\na\nb\nEOT"],
  ["{ at = timestamp() }", '{\n  "at" = (known after apply)\n}'],
])("prints %s", async (expression, expected) => {
  expect(await runOn(text, ["eval", "-e", expression])).toMatchObject({ status: 0, stdout: `${expected}\n` });
});

test("a line that fails does not stop the next", async () => {
  const { status, stdout, stderr } = await runOn(text, ["eval"], { input: "local.nope\n\nlocal.greeting" });
  expect({ status, stdout }).toEqual({ status: 1, stdout: '"hi"\n' });
  expect(stderr.match(/^Error: .*/gm)).toEqual(["Error: Reference to undeclared local value"]);
});

test("gives one JSON line for each input line", async () => {
  const input = '\ufeff1e30 + 1\r\n[1,\n\n"é\u2028"\n1e-7';
  const lines = (await runOn(text, ["eval", "--json"], { input })).stdout.trimEnd().split("\n");
  expect(lines.map((line) => /^\{"(?:error|value":(.*?),)/.exec(line)?.[1] ?? "error")).toEqual([
    "1000000000000000000000000000001",
    "error",
    "error",
    '"é\\u2028"',
    "0.0000001",
  ]);
});

test("answers each line with the error of a broken configuration", async () => {
  const { status, stdout } = await runOn("locals {", ["eval", "--json"], { input: "1\n2\n" });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^(\{"error":.*"main\.tf".*\n){2}$/);
});

test("looks inside a module instance", async () => {
  const files = {
    "main.tf": 'module "m" {\n source = "./m"\n count = 2\n n = count.index * 10\n}',
    "m/main.tf": `variable "n" {}\n${output("a", "var.n")}`,
  };
  expect(await runOn(files, ["eval", "--module", "module.m[1]", "-e", "var.n"])).toMatchObject({ stdout: "10\n" });
});

test("the prompt completes names, recalls lines and continues an open bracket", async () => {
  const stdin = new PassThrough();
  const keys = [["upper(local.gr", "\t", ")\r"], ["\x1b[A", "\r"], ['max(length("("),\r'], ["0)\r"], ["exit\r"]];
  const type = async (strokes: string[] = []) => {
    for (const stroke of strokes) await new Promise((resolve) => setImmediate(() => resolve(stdin.write(stroke))));
  };
  const onStderr = (printed: string) => /^[>.] $/.test(printed) && type(keys.shift());
  const result = await runOn(text, ["eval"], { terminals: ["stdin", "stderr"], streams: { stdin }, onStderr });
  expect(result).toMatchObject({ status: 0, stdout: '"HI"\n"HI"\n1\n' });
});
