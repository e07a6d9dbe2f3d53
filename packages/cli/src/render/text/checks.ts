import type { CheckReport } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { heading, indented, place, tally } from "./layout";

/** In the order of the listing, with how many of each it names. */
const STATUSES = [
  { status: "fail", style: "red", shown: Infinity },
  { status: "unknown", style: "yellow", shown: 10 },
  { status: "pass", style: "green", shown: 5 },
] as const;

export function* checkLines(checks: readonly CheckReport[], full: boolean): Iterable<Line> {
  if (checks.length === 0) return;
  yield heading(
    "Checks",
    tally(checks, ({ status }) => status),
  );
  for (const { status, style, shown } of STATUSES) {
    const alike = checks.filter((check) => check.status === status);
    const listed = full || alike.length <= shown + 1 ? alike : alike.slice(0, shown);
    const word = styled(style, `  ${status.padEnd("unknown".length)}  `);
    for (const { address, kind, range, message = "" } of listed) {
      yield [word, address, styled("dim", `  # ${kind} at ${place(range)}`)];
      yield* indented(message, " ".repeat(13));
    }
    if (listed.length < alike.length) yield [word, styled("dim", `… and ${alike.length - listed.length} more`)];
  }
}
