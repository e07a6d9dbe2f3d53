import { output, runOn } from "../../test-support/configurations";

const stderrOf = async (configuration: Parameters<typeof runOn>[0], ...args: string[]) =>
  (await runOn(configuration, ["plan", ...args])).stderr;

test.each([
  ["plain text", "locals {\n  a = local.nope\n}", "  a = local.nope", 6],
  ["CRLF and tabs", "locals {\r\n\ta\t= local.nope\r\n}", "  a  = local.nope", 7],
  ["a BOM", "\ufefflocals { a = local.nope }", "locals { a = local.nope }", 13],
  ["wide characters", 'locals {\na = ["日本😀", local.nope]\n}', 'a = ["日本😀", local.nope]', 15],
  ["an escape code", "locals {\na = /*\x1b[2J*/ local.nope\n}", "a = /*\\u001b[2J*/ local.nope", 18],
])("marks the place in a line with %s", async (_, text, line, column) => {
  expect(await stderrOf(text)).toContain(` | ${line}\n    | ${" ".repeat(column)}${"^".repeat("local.nope".length)}\n`);
});

test("clips a long line around the place", async () => {
  const padding = "1, ".repeat(5000);
  const [source = "", marker = ""] =
    (await stderrOf(`locals { a = [${padding}local.nope, ${padding}] }`)).match(/\| .*/g) ?? [];
  expect(source).toMatch(/^\| ….{100,200}…$/);
  expect(source.indexOf("local.nope")).toBe(marker.indexOf("^"));
});

test("leaves out a line that may hold a secret", async () => {
  const files = {
    "main.tf": 'variable "pin" {\n type = number\n sensitive = true\n}',
    "terraform.tfvars": 'pin = "hunter2"',
  };
  const stderr = await stderrOf(files);
  expect(stderr).toContain("Error: Invalid value for input variable");
  expect(stderr).not.toContain("hunter2");
});

test("folds many of one kind, unless --full", async () => {
  const text = Array.from({ length: 30 }, (_, at) => output(`o${at}`, "local.nope")).join("");
  const folded = await stderrOf(text);
  expect(folded.match(/^Error/gm)).toHaveLength(10);
  expect(folded).toContain("and 20 more like it");
  expect((await stderrOf(text, "--full")).match(/^Error/gm)).toHaveLength(30);
});
