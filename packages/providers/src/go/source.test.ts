import { readGoSource } from "./source";

const only = (text) => readGoSource(`package lib\n\n${text}`).functions;

test.each([
  ["a, b int, c ...string", ["a", "b", "c"]],
  ["m map[string]struct{ A, B int }, f func(x, y int)", ["m", "f"]],
  ["\n\ta int, // the first, really\n\tb []int,\n", ["a", "b"]],
  ["int, map[string]int", []],
  ["netip.Addr, []string", []],
  ["", []],
])("the parameters (%s) are named %j", (list, parameters) => {
  expect(only(`func F(${list}) int { return 0 }`)).toMatchObject([{ name: "F", parameters }]);
});

test("only exported functions at the top count", () => {
  const text =
    "func hidden() {}\nfunc (T) Method() {}\n// func Commented() {}\nvar s = `\nfunc Quoted() {}`\nfunc Éclair[T any]() {}";
  expect(only(text)).toEqual([{ name: "Éclair", comment: "", parameters: [], isGeneric: true }]);
});

test.each([
  ["// Far.\n\n// One.\n//\n// Two.\n//go:noinline\n", "One.\n\nTwo."],
  ["// One.\r\n// Two.\r\n", "One.\nTwo."],
  ["/*\nOne.\n*/\n", "One."],
  ["/* One. */\n", "One."],
  ["var x = 1\n", ""],
])("the comment %j describes the function below it", (comment, expected) => {
  expect(only(`${comment}func F() {}`)[0].comment).toBe(expected);
});

test("any package becomes the library, on the same lines", () => {
  const { code } = readGoSource("//go:build ignore\n\n// The package main.\npackage main\n");
  expect(code).toBe("\n\n// The package main.\npackage library\n");
});
