import type { Diagnostic } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { isError } from "../findings";
import { abridged, count, groupBy, indented, place } from "./layout";
import { sourceLines } from "./source";

/** How many diagnostics with one summary are shown whole. */
const SHOWN = { error: 10, warning: 3 };
const PLACES_SHOWN = 5;

/** Warnings come first, so that the errors are what stays on the screen. */
export function* diagnosticLines(diagnostics: readonly Diagnostic[], full: boolean): Iterable<Line> {
  const ordered = [...diagnostics.filter((diagnostic) => !isError(diagnostic)), ...diagnostics.filter(isError)];
  for (const alike of groupBy(ordered, ({ severity, summary }) => `${severity} ${summary}`).values()) {
    const repeats = [...groupBy(alike, identityOf).values()];
    const shown = full ? repeats.length : SHOWN[alike[0].severity];
    for (const same of repeats.slice(0, shown)) yield* oneDiagnostic(same[0], same.length);
    const folded = repeats.slice(shown).flat();
    if (folded.length > 0) yield* ["", foldedLine(folded)];
  }
}

function identityOf({ range, detail }: Diagnostic): string {
  return `${range?.filename ?? ""}:${range?.startOffset ?? ""}:${detail}`;
}

function* oneDiagnostic(diagnostic: Diagnostic, times: number): Iterable<Line> {
  const { summary, detail, range, hideSource } = diagnostic;
  const [word, color] = isError(diagnostic) ? (["Error", "red"] as const) : (["Warning", "yellow"] as const);
  yield "";
  yield [styled(color, `${word}: `), styled("bold", summary), times > 1 ? ` (${times} times)` : ""];
  if (range !== undefined) {
    // With "at", the line would read as a frame of a stack trace.
    yield `  on ${place(range)}:${range.start.column}`;
    if (hideSource !== true) yield* sourceLines(range, "  ", color);
  }
  yield* indented(detail, "  ");
}

function foldedLine(folded: readonly Diagnostic[]): Line {
  const places = new Set(folded.flatMap(({ range }) => (range === undefined ? [] : place(range))));
  const where = places.size > 0 ? `, at ${abridged([...places], PLACES_SHOWN)}` : "";
  return [styled("dim", `… and ${count(folded.length, "more like it", "more like it")}${where} (--full shows all)`)];
}
