import fs from "node:fs";
import path from "node:path";
import { ExactNumber } from "../values/data";
import { expressionsDirectory } from "./environment";

/** These call a provider, or break a module's rules for references, so they need a whole module. */
export const NEEDS_MODULE =
  /provider::terraform::|^(terraform\.nope|count\.|self\.|module\.|terraform_data\.pending\[)/;

/** OpenTofu's answers that tfwalk does not give: mostly its guesses, crashes and overflows. */
export const KNOWN_DIFFERENCES = "known-differences.jsonl";

/** Reads numbers as tfwalk reports them, with every digit. */
export function parseExactly(line: string) {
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

/** What OpenTofu made of each expression, in the shape of tfwalk's own reports. */
export function readRecordings(name: string) {
  const lines = fs.readFileSync(path.join(expressionsDirectory, name), "utf8").split("\n").filter(Boolean);
  return lines.map(parseExactly).map((row) => ({
    expr: row.expr as string,
    expected: expectationOf(row, name),
    own: row.tfwalk && expectationOf(row.tfwalk, name),
  }));
}

function expectationOf({ error, panic, value, type, unknown, sensitive = false }, file: string) {
  if (error === undefined) return { value, type, unknown: compact(unknown), sensitive };
  // A syntax error's wording depends on what surrounds the expression, and a panic's on OpenTofu's insides.
  const isLoose = panic || file.includes("syntax") || error === "Invalid multi-line string";
  return { error: expect.objectContaining({ summary: isLoose ? expect.any(String) : error }) };
}

export function recordingFiles(): string[] {
  return fs.readdirSync(expressionsDirectory).filter((name) => name.endsWith(".jsonl") && name !== KNOWN_DIFFERENCES);
}
