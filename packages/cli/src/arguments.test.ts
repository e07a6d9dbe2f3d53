import { defaultLimits } from "@tfwalk/library/index";
import { parseLimits } from "./arguments/limits";
import { checkOptions, splitArguments } from "./arguments/parse";
import { commands } from "./commands/catalog";

test.each([
  ["plan -var a=1 -var-file=f --var=b=2", "var:a=1 var-file:f var:b=2"],
  ["-chdir=infra plan -json -no-color", "chdir:infra json: no-color:"],
  ["plan -input=false -json=false -strict=true", "no-input: strict:"],
  ["plan -input=true", ""],
  ["plan --state -", "state:-"],
  ["eval -e -var.a -e -abc -e=1 -exclude=a.b", "expression:-var.a expression:-abc expression:1 exclude:a.b"],
  ["graph --no-plugins -- -json", "no-plugins:"],
])("reads %s", (line, expected) => {
  const { inOrder } = checkOptions(splitArguments(line.split(" "), commands), commands);
  expect(inOrder.map(({ name, value }) => `${name}:${value}`).join(" ")).toBe(expected);
});

test.each([
  ["file-size=64MiB", { fileSize: 64 * 2 ** 20 }],
  ["script-memory=1.5 gb", { scriptMemory: 1.5e9 }],
  ["script-time=10s", { scriptTime: 10_000 }],
  ["steps=1e9", { steps: 1e9 }],
  ["module-depth=200", { moduleDepth: 200 }],
])("reads --limit %s", (text, expected) => {
  expect(parseLimits([text], defaultLimits)).toEqual(expected);
});
