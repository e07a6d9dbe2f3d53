import type { Edge } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { labelOf } from "../drawing";
import { count, indented, place } from "./layout";
import { sourceLines } from "./source";

export interface Chain {
  readonly from: string;
  readonly to: string;
  readonly edges: readonly Edge[];
  /** The edges lead from `to` to `from`. */
  readonly reversed: boolean;
}

const REASONS_SHOWN = 3;
const RAIL = "  |  ";

export function* whyLines({ from, to, edges, reversed }: Chain): Iterable<Line> {
  const [first] = edges;
  if (first === undefined) {
    yield `${from} does not depend on ${from === to ? "itself" : `${to}, nor the other way round`}.`;
    return;
  }
  const through = `through ${count(edges.length, "edge")}:`;
  if (reversed) yield `${from} does not depend on ${to}. It is the other way round:`;
  yield reversed ? `${to} depends on ${from} ${through}` : `${from} depends on ${to} ${through}`;
  yield* ["", [styled("bold", labelOf(first.from))]];
  for (const { to: next, reasons } of edges) {
    for (const reason of reasons.slice(0, REASONS_SHOWN)) yield* reasonLines(reason);
    if (reasons.length > REASONS_SHOWN) yield `${RAIL}… and ${count(reasons.length - REASONS_SHOWN, "more reason")}`;
    yield* ["  v", [styled("bold", labelOf(next))]];
  }
}

function* reasonLines({ kind, function: called, note = "", range }: Edge["reasons"][number]): Iterable<Line> {
  const what = called === undefined ? kind : `${kind} ${called}`;
  yield [RAIL, styled("cyan", what), range === undefined ? "" : ` at ${place(range)}`];
  if (range !== undefined) yield* sourceLines(range, RAIL, "cyan");
  yield* indented(note, RAIL);
}
