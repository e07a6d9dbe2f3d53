import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { lstatSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Diagnostic } from "@tfwalk/library/index";
import { damaged, formatSnapshot, parseSnapshot, SNAPSHOT_FILE, type Saved } from "./format";

export function readSnapshot(directory: string): Saved {
  const path = join(directory, SNAPSHOT_FILE);
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats === undefined) return { kind: "missing" };
    // A link could lead out of a confined folder, and a pipe might never end.
    if (!stats.isFile()) return { kind: "unusable", diagnostic: failure("read", "it is not a regular file") };
    const bytes = readFileSync(path);
    return isUtf8(bytes) ? parseSnapshot(bytes.toString()) : damaged(undefined, "UTF-8 text");
  } catch (thrown) {
    return { kind: "unusable", diagnostic: failure("read", causeOf(thrown)) };
  }
}

/** Replaces the file whole, or not at all. */
export function writeSnapshot(directory: string, entries: readonly string[]): Diagnostic[] {
  const draft = join(directory, `.${SNAPSHOT_FILE}.${randomUUID()}`);
  try {
    writeFileSync(draft, formatSnapshot(entries), { flag: "wx", flush: true });
    renameSync(draft, join(directory, SNAPSHOT_FILE));
    return [];
  } catch (thrown) {
    if (lstatSync(draft, { throwIfNoEntry: false })) rmSync(draft);
    return [failure("write", causeOf(thrown))];
  }
}

function causeOf(thrown: unknown): string {
  const { code } = thrown as NodeJS.ErrnoException;
  if (code === undefined) throw thrown;
  return `the system reported ${code}`;
}

function failure(action: "read" | "write", cause: string): Diagnostic {
  return {
    severity: "error",
    code: `failed-to-${action}-the-snapshot`,
    summary: `Failed to ${action} the snapshot`,
    detail: `${SNAPSHOT_FILE}: ${cause}.`,
  };
}
