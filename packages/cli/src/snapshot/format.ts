import type { Diagnostic } from "@tfwalk/library/index";

export const SNAPSHOT_FILE = "tfwalk.snapshot";

/** The entry of a snapshot that was taken with every remote module left opaque. */
export const OPAQUE_ENTRY = "remote modules are opaque";

const VERSION = 1;
const HEADER = /^tfwalk snapshot, format (\d+)$/;
const EDGE = /^(\S+) ?-> ?(\S+) ?\((.+)\)$/;

export type Saved =
  | { readonly kind: "entries"; readonly entries: readonly string[] }
  | { readonly kind: "missing" }
  /** A `damaged` file may be replaced. An `unusable` one may hold something of value. */
  | { readonly kind: "damaged" | "unusable"; readonly diagnostic: Diagnostic };

export function formatSnapshot(entries: readonly string[]): string {
  const note = "# Each line says what waits for what, and why. To rewrite this file: tfwalk snapshot --update";
  return [`tfwalk snapshot, format ${VERSION}`, note, "", ...entries, ""].join("\n");
}

/** Line endings, spacing, order and comments make no difference. */
export function parseSnapshot(text: string): Saved {
  const [header, ...lines] = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ number: index + 1, text: line.trim().replace(/\s+/g, " ") }))
    .filter((line) => line.text !== "" && !line.text.startsWith("#"));
  const version = Number(HEADER.exec(header?.text ?? "")?.[1]);
  if (version > VERSION) {
    const detail = `${SNAPSHOT_FILE} has format ${version}, and this tfwalk reads only format ${VERSION}. Upgrade tfwalk.`;
    return {
      kind: "unusable",
      diagnostic: {
        severity: "error",
        code: "snapshot-format-is-too-new",
        summary: "Snapshot format is too new",
        detail,
      },
    };
  }
  if (version !== VERSION) return damaged(header?.number ?? 1, `"tfwalk snapshot, format ${VERSION}"`);
  const bad = lines.find((line) => line.text !== OPAQUE_ENTRY && !EDGE.test(line.text));
  if (bad !== undefined) return damaged(bad.number, '"FROM -> TO (REASONS)"');
  return { kind: "entries", entries: lines.map((line) => line.text.replace(EDGE, respaced)) };
}

function respaced(_line: string, from: string, to: string, reasons: string): string {
  return `${from} -> ${to} (${reasons.trim().replace(/ ?, ?/g, ", ")})`;
}

export function damaged(line: number | undefined, expected: string): Saved {
  const what = line === undefined ? SNAPSHOT_FILE : `Line ${line} of ${SNAPSHOT_FILE}`;
  const detail = `${what} is not ${expected}. Restore the file, or write it anew with --update.`;
  return {
    kind: "damaged",
    diagnostic: { severity: "error", code: "invalid-snapshot-file", summary: "Invalid snapshot file", detail },
  };
}
