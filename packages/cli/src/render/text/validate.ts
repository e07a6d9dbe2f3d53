import type { Line } from "../../io/line";
import { isError, type Findings } from "../findings";
import { gapLines } from "./gaps";
import { sections } from "./layout";

export function validateLines({ diagnostics, gaps }: Findings, full: boolean): Iterable<Line> {
  const verdict =
    gaps.length === 0 ? "The configuration is valid." : "The configuration is valid, as far as it could be checked.";
  return sections([gapLines(gaps, full), diagnostics.some(isError) ? [] : [verdict]]);
}
