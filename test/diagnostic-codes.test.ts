import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { codeFor } from "@tfwalk/hcl/diagnostics/code";

const checkout = join(__dirname, "..");

// A code comes from its summary. If this fails after a rewording, keep the old code with `withCode`.
test("the source still has a summary or a code for each released code", () => {
  const files = readdirSync(join(checkout, "packages"), { recursive: true, encoding: "utf8" }).filter((path) =>
    /^\w+[/\\]src[/\\].*(?<!\.test)\.ts$/.test(path),
  );
  const texts = files.flatMap((path) =>
    Array.from(
      readFileSync(join(checkout, "packages", path), "utf8").matchAll(/(?<=[(=:?,[]\s*)(["'`])(.+?)\1/g),
      (match) => match[2],
    ),
  );
  const present = new Set(texts.map(codeFor));
  const released = readFileSync(join(checkout, "fixtures/diagnostic-codes.txt"), "utf8").trim().split("\n");
  expect(released.filter((code) => !present.has(code))).toEqual([]);
});
