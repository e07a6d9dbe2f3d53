import { GAP } from "./layers";
import { heightOf, type Slot } from "./slots";
import { meanOf } from "./untangle";

const ROUNDS = 24;
const MOST_SLACK = 16;

/** Gives each slot its `y` between 0 and `height`, as near to what it is joined to as the order of its column allows. */
export function align(columns: readonly (readonly Slot[])[], height: number): void {
  for (const slot of columns.flat()) slot.y *= height;
  for (let round = 0; round < ROUNDS; round++) {
    for (const column of round % 2 === 0 ? columns : columns.toReversed()) settle(column, height);
  }
  straighten(columns, height);
}

/** Sets each stretch of an arrow's lanes on one line, for as long as one line is free in all their columns. */
function straighten(columns: readonly (readonly Slot[])[], height: number): void {
  const around = new Map(
    columns.flatMap((column) => column.map((slot, at) => [slot, [column[at - 1], column[at + 1]]])),
  );
  const done = new Set<Slot>();
  for (const first of columns.flat().filter(({ isLane }) => isLane)) {
    const stretch: Slot[] = [];
    let [top, bottom] = [0, height];
    for (let lane: Slot | undefined = first; lane && !done.has(lane); lane = lane.after.find(({ isLane }) => isLane)) {
      const [above, below] = around.get(lane) ?? [];
      const clearance = (other: Slot): number => other.height / 2 + GAP;
      const from = Math.max(top, above ? Math.min(lane.y, above.y + clearance(above)) : 0);
      const to = Math.min(bottom, below ? Math.max(lane.y, below.y - clearance(below)) : height);
      if (from > to) break;
      [top, bottom] = [from, to];
      stretch.push(lane);
      done.add(lane);
    }
    const y = Math.max(top, Math.min(bottom, meanOf(stretch) ?? 0));
    for (const lane of stretch) lane.y = y;
  }
}

/** A run of slots that touch, and so move as one. `pull` is the sum of the shifts that they ask for. */
interface Run {
  readonly members: readonly { readonly slot: Slot; readonly packed: number }[];
  readonly pull: number;
}

function settle(column: readonly Slot[], height: number): void {
  const slack = Math.min(MOST_SLACK, (height - heightOf(column)) / column.length);
  const shiftOf = ({ members, pull }: Run): number => pull / members.length;
  const runs: Run[] = [];
  let top = 0;
  for (const slot of column) {
    const extent = slot.height + GAP + (slot.isLane ? slack / 4 : slack);
    const packed = top + extent / 2;
    top += extent;
    let run: Run = { members: [{ slot, packed }], pull: wantedY(slot) - packed };
    for (let last = runs.at(-1); last !== undefined && shiftOf(last) > shiftOf(run); last = runs.at(-1)) {
      run = { members: [...last.members, ...run.members], pull: last.pull + run.pull };
      runs.pop();
    }
    runs.push(run);
  }
  for (const run of runs) {
    const shift = Math.max(0, Math.min(height - top, shiftOf(run)));
    for (const { slot, packed } of run.members) slot.y = packed + shift;
  }
}

/** A lane follows the next lanes of its own arrow, and not the items that join it, so that it runs straight. */
function wantedY({ isLane, before, after, y }: Slot): number {
  const onward = isLane ? after.filter((slot) => slot.isLane) : [];
  return meanOf([...before, ...(onward.length > 0 ? onward : after)]) ?? y;
}
