import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { builtinNames } from "@tfwalk/hcl/functions/table";
import { defaultLanguageLimits } from "@tfwalk/hcl/limits";
import { parseFile } from "@tfwalk/hcl/syntax/parser";
import { scan } from "./scan";

test("a call to any built-in function has the same uses, skimmed or not", () => {
  const calls = builtinNames().flatMap((name, at) => [
    `a${at} = ${name}(var.a, b)`,
    `b${at} = core::${name}(var.a, b)`,
  ]);
  const file = new SourceFile("main.tf", `locals {\n${calls.join("\n")}\n}\n`);
  const usesWith = (skimmed) => scan(parseFile(file, defaultLanguageLimits, skimmed).body);
  const whole = usesWith(undefined);
  expect(whole.fileCalls.length).toBeGreaterThan(0);
  expect(JSON.stringify(usesWith(new Set(["locals"])))).toBe(JSON.stringify(whole));
});
