// Adds the codes of the diagnostics in the source to fixtures/diagnostic-codes.txt. It never removes one.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const checkout = join(import.meta.dirname, "..");
const list = join(checkout, "fixtures/diagnostic-codes.txt");

/** A summary or a code that is written out where a diagnostic is made. */
const WRITTEN =
  /(?:\b(?:error|warning|refusal|Refusal|warn|report|fail|duplicate|withCode)\(\s*|\b(?:summary|code)(?: =|:)\s*)(["'])([A-Z].*? .*?|Cycle|[a-z]+(?:-[a-z0-9]+)+)\1/g;

const sources = readdirSync(join(checkout, "packages")).flatMap((name) => {
  if (name.includes(".")) return [];
  const folder = join(checkout, "packages", name, "src");
  const files = readdirSync(folder, { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
  return files
    .filter((file) => !/test-support|catalog/.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"));
});
const codes = sources
  .flatMap((text) => Array.from(text.matchAll(WRITTEN), (match) => match[2]))
  .filter((text) => !text.endsWith("."))
  .map((text) =>
    text
      .toLowerCase()
      .split(":")[0]
      .replaceAll("'", "")
      .match(/[a-z0-9]+/g)
      .join("-"),
  );

const all = new Set([...readFileSync(list, "utf8").split("\n").filter(Boolean), ...codes]);
writeFileSync(list, `${[...all].sort().join("\n")}\n`);
