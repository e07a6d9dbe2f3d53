import type { Gap } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { count, groupBy, heading, indented } from "./layout";

const SHOWN = 3;

/** By kind, and then by explanation, the most common first. */
export function* gapLines(gaps: readonly Gap[], full: boolean): Iterable<Line> {
  if (gaps.length === 0) return;
  const some = <Item>(items: readonly Item[]): readonly Item[] =>
    full || items.length <= SHOWN + 1 ? items : items.slice(0, SHOWN);

  yield heading("Gaps", `${count(gaps.length, "thing")} that OpenTofu would know and tfwalk does not`);
  for (const [kind, alike] of groupBy(gaps, (gap) => gap.kind)) {
    const row = (text: string): Line => ["  ", styled("yellow", kind), `  ${text}`];
    const causes = [...groupBy(alike, (gap) => gap.detail)].sort(([, a], [, b]) => b.length - a.length);
    let unlisted = alike.length;
    for (const [detail, same] of some(causes)) {
      const listed = some(same);
      yield* listed.map(({ subject }) => row(subject));
      if (listed.length < same.length) yield row(`… and ${same.length - listed.length} more`);
      for (const line of indented(detail, "    ")) yield [styled("dim", line)];
      unlisted -= same.length;
    }
    if (unlisted > 0) yield row(`… and ${unlisted} with other causes (--full lists them)`);
  }
}
