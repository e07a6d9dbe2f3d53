import type { Gap } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { count, groupBy, heading, indented } from "./layout";

const SHOWN = 3;

/** By kind. Gaps with the same explanation share one copy of it. */
export function* gapLines(gaps: readonly Gap[], full: boolean): Iterable<Line> {
  if (gaps.length === 0) return;
  yield heading("Gaps", `${count(gaps.length, "thing")} that OpenTofu would know and tfwalk does not`);
  for (const [kind, alike] of groupBy(gaps, (gap) => gap.kind)) {
    const listed = full || alike.length <= SHOWN + 1 ? alike : alike.slice(0, SHOWN);
    for (const [detail, same] of groupBy(listed, (gap) => gap.detail)) {
      for (const { subject } of same) yield ["  ", styled("yellow", kind), `  ${subject}`];
      for (const line of indented(detail, "    ")) yield [styled("dim", line)];
    }
    if (listed.length < alike.length) yield ["  ", styled("yellow", kind), `  … and ${alike.length - SHOWN} more`];
  }
}
