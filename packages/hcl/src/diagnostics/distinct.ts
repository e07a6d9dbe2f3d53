import type { Diagnostic } from "./diagnostic";

/** Keeps the first of those that say the same at one place, as the calls of one module do. */
export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const seen = new Set<string>();
  return diagnostics.filter(({ summary, detail, range }) => {
    const key = JSON.stringify([summary, detail, range?.filename, range?.startOffset]);
    return !seen.has(key) && seen.add(key);
  });
}
