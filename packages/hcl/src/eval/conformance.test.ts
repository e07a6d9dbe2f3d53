import fs from "node:fs";
import path from "node:path";
import { expressionsDirectory } from "../test-support/environment";
import { evaluateSource } from "../test-support/evaluate";
import { ExactNumber } from "../values/data";
import { reportValue } from "../values/report";

// These call a provider, or break a module's rules for references, so they need a whole module.
const END_TO_END_ONLY = /provider::terraform::|^(terraform\.nope|count\.|self\.|module\.|terraform_data\.pending\[)/;

/** Reads numbers as tfwalk reports them, with every digit. */
function parseExactly(line: string) {
  const tagged = line.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    token[0] === '"' ? token : `{"\\u0000":"${token}"}`,
  );
  return JSON.parse(tagged, (_, parsed) => {
    const digits = parsed?.["\0"];
    if (digits === undefined) return parsed;
    return String(Number(digits)) === digits ? Number(digits) : new ExactNumber(digits);
  });
}

/** OpenTofu spells out the known parts of a mask, where tfwalk writes `false` or nothing. */
function compact(mask: unknown): unknown {
  if (typeof mask !== "object" || mask === null) return mask === true;
  const parts = Object.entries(mask).map(([key, part]) => [key, compact(part)] as const);
  if (parts.every(([, part]) => part === false)) return false;
  return Array.isArray(mask)
    ? parts.map(([, part]) => part)
    : Object.fromEntries(parts.filter(([, part]) => part !== false));
}

function answer(source: string) {
  const { value, diagnostics } = evaluateSource(source);
  if (diagnostics[0] !== undefined) return { error: diagnostics[0].summary, detail: diagnostics[0].detail };
  const report = reportValue(value, { showSensitive: true });
  return { value: report.value, type: report.type, unknown: report.unknown, sensitive: report.sensitive };
}

const suites = fs
  .readdirSync(expressionsDirectory)
  .filter((name) => name.endsWith(".jsonl"))
  .map((name) => {
    const lines = fs.readFileSync(path.join(expressionsDirectory, name), "utf8").split("\n").filter(Boolean);
    return { name, cases: lines.map(parseExactly).filter(({ expr }) => !END_TO_END_ONLY.test(expr)) };
  })
  .filter(({ name }) => name !== "provider-terraform.jsonl");

describe.each(suites)("$name", ({ name, cases }) => {
  for (const { expr, error, panic, value, type, unknown, sensitive = false } of cases) {
    test(expr, () => {
      // A syntax error's wording depends on what surrounds the expression, and a panic's on OpenTofu's insides.
      const summary = panic || name.includes("syntax") ? expect.any(String) : error;
      if (error === undefined) expect(answer(expr)).toEqual({ value, type, unknown: compact(unknown), sensitive });
      else expect(answer(expr)).toEqual({ error: summary, detail: expect.any(String) });
    });
  }
});
