// Asks the real program for the answers that the fixtures hold. CONTRIBUTING.md says how to use it.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { formatCase, recordCase } from "./cases.mjs";
import { recordChange } from "./changes.mjs";
import { isSame, parse, stringify } from "./exact-json.mjs";
import { ANSWER_KEYS, recordExpressions } from "./expressions.mjs";
import { inWorkspace, Skipped } from "./workspace.mjs";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    check: { type: "boolean", default: false },
    tofu: { type: "string", default: "tofu" },
    terraform: { type: "string", default: "terraform" },
  },
});
const counts = { same: 0, changed: 0, failed: 0, skipped: 0 };

function note(outcome, name, detail) {
  counts[outcome]++;
  if (outcome !== "same") console.log(`${outcome}: ${name}${detail === undefined ? "" : `\n  ${detail}`}`);
}

function fixturesUnder(path) {
  if (!statSync(path).isDirectory())
    return path.endsWith(".jsonl") && existsSync(join(dirname(path), "context")) ? [path] : [];
  if (existsSync(join(path, "expected.json"))) return [path];
  return readdirSync(path).flatMap((name) => fixturesUnder(join(path, name)));
}

function recordFolder(folder) {
  const file = join(folder, "expected.json");
  const expected = parse(readFileSync(file, "utf8"));
  const isChange = "graphs" in expected || existsSync(join(folder, "before"));
  const found = inWorkspace(options[expected.judge ?? "tofu"], (workspace) =>
    (isChange ? recordChange : recordCase)(folder, expected, workspace, { mayWrite: !options.check }),
  );
  const changed = Object.keys(found).filter((key) => !isSame(found[key], expected[key]));
  if (changed.length === 0) return note("same", folder);
  note("changed", folder, changed.map((key) => `${key} is now ${stringify(found[key]).slice(0, 400)}`).join("\n  "));
  const next = { ...expected, ...found };
  if (!options.check) writeFileSync(file, `${isChange ? stringify(next, 1) : formatCase(next)}\n`);
}

function recordLines(file) {
  const lines = readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean);
  const rows = lines.map((line) => parse(line));
  const program = basename(file).startsWith("terraform-") ? options.terraform : options.tofu;
  const answers = inWorkspace(program, (workspace) => recordExpressions(file, rows, workspace));
  for (const [index, row] of rows.entries()) {
    const [answer, name] = [answers[index], `${file}: ${row.expr}`];
    const kept = Object.fromEntries(Object.entries(row).filter(([key]) => !ANSWER_KEYS.includes(key)));
    const next = { expr: row.expr, ...answer, ...kept };
    if (answer instanceof Error) note("failed", name, answer.message);
    else if (isSame(next, row)) note("same", name);
    else {
      note("changed", name, `is now ${stringify(answer)}`);
      lines[index] = stringify(next);
    }
  }
  if (!options.check) writeFileSync(file, lines.map((line) => `${line}\n`).join(""));
}

const missing = positionals.find((path) => !existsSync(path));
const fixtures = missing === undefined ? positionals.flatMap(fixturesUnder) : [];
if (fixtures.length === 0) {
  console.error(missing === undefined ? "Name a fixture, or a folder that holds some." : `${missing} does not exist.`);
  console.error("Usage: npm run record -- [--check] [--tofu PROGRAM] [--terraform PROGRAM] PATH...");
  process.exit(2);
}
for (const fixture of fixtures) {
  try {
    (fixture.endsWith(".jsonl") ? recordLines : recordFolder)(fixture);
  } catch (thrown) {
    note(thrown instanceof Skipped ? "skipped" : "failed", fixture, thrown.message);
  }
}
console.log(
  Object.entries(counts)
    .map(([outcome, count]) => `${count} ${outcome}`)
    .join(", "),
);
const isWrong = counts.failed > 0 || (options.check && counts.changed > 0);
process.exitCode = isWrong || counts.skipped === fixtures.length ? 1 : 0;
