import type { Slot } from "./slots";

const SWEEPS = 16;
/** Swapping costs the square of the arrows between two columns, and cannot help a picture with more than this. */
const MOST_JOINS = 400;

/** Reorders each column so that few arrows cross. It leaves each slot's `y` at its place in the column. */
export function untangle(columns: Slot[][]): void {
  columns.forEach(number);
  const isSparse = columns.flat().reduce((sum, { before }) => sum + before.length, 0) <= MOST_JOINS;
  let best = { crossings: Infinity, orders: columns };
  for (let sweep = 0; sweep < SWEEPS && best.crossings > 0; sweep++) {
    const side = sweep % 2 === 0 ? "before" : "after";
    for (const column of side === "before" ? columns : columns.toReversed()) {
      const centres = new Map(column.map((slot) => [slot, meanOf(slot[side]) ?? slot.y]));
      number(column.sort((a, b) => (centres.get(a) ?? 0) - (centres.get(b) ?? 0)));
    }
    if (!isSparse) continue;
    for (let round = 0; round < 4; round++) columns.forEach(swapNeighbours);
    const crossings = columns.reduce((sum, column) => sum + crossingsBefore(column), 0);
    if (crossings < best.crossings) best = { crossings, orders: columns.map((column) => [...column]) };
  }
  best.orders.forEach((order, at) => number((columns[at] = order)));
}

export function meanOf(slots: readonly Slot[]): number | undefined {
  return slots.length === 0 ? undefined : slots.reduce((sum, { y }) => sum + y, 0) / slots.length;
}

/** Places run from 0 to 1, so that those of a short column and a long one can be compared. */
function number(column: readonly Slot[]): void {
  column.forEach((slot, at) => (slot.y = (at + 0.5) / column.length));
}

function swapNeighbours(column: Slot[]): void {
  const crossings = (upper: Slot, lower: Slot): number =>
    inversions(upper.before, lower.before) + inversions(upper.after, lower.after);
  column.forEach((lower, at) => {
    const upper = column[at - 1];
    if (upper !== undefined && crossings(lower, upper) < crossings(upper, lower))
      column.splice(at - 1, 2, lower, upper);
  });
  number(column);
}

function crossingsBefore(column: readonly Slot[]): number {
  const above: Slot[] = [];
  let sum = 0;
  for (const { before } of column) {
    sum += inversions(above, before);
    above.push(...before);
  }
  return sum;
}

function inversions(uppers: readonly Slot[], lowers: readonly Slot[]): number {
  let sum = 0;
  for (const upper of uppers) for (const lower of lowers) if (upper.y > lower.y) sum++;
  return sum;
}
