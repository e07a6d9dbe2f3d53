import type { Size } from "./geometry";
import { GAP, type Link } from "./layers";

/** A place in a column: that of an item, or of a lane in which arrows pass between items. */
export interface Slot extends Size {
  readonly isLane: boolean;
  /** What it is joined to, in the column before and in the column after. */
  readonly before: Slot[];
  readonly after: Slot[];
  y: number;
}

export interface Grid<Item> {
  readonly columns: Slot[][];
  readonly slots: ReadonlyMap<Item, Slot>;
  /** For each link, its slots from `from` to `to`. */
  readonly paths: ReadonlyMap<Link<Item>, readonly Slot[]>;
}

/** An arrow that runs against the flow never shares a lane, since it would read as one of the others. */
export interface GridLink<Item> extends Link<Item> {
  readonly isReversed: boolean;
}

const LANE_HEIGHT = 6 - GAP;

/** The arrows to one item share their lanes, so that much-needed items do not fill the picture with lines. */
export function gridOf<Item>(
  layers: readonly (readonly Item[])[],
  links: readonly GridLink<Item>[],
  sizeOf: (item: Item) => Size,
): Grid<Item> {
  const columns = layers.map((): Slot[] => []);
  const add = (column: number, { width, height }: Size, isLane: boolean): Slot => {
    const slot = { width, height, isLane, before: [], after: [], y: 0 };
    columns[column]?.push(slot);
    return slot;
  };
  const places = new Map(layers.flatMap((items, column) => items.map((item) => [item, column] as const)));
  const slots = new Map(Array.from(places, ([item, column]) => [item, add(column, sizeOf(item), false)]));
  const trunks = new Map(Array.from(slots, ([item, slot]) => [item, [slot]]));

  const pathOf = ({ from, to, isReversed }: GridLink<Item>): Slot[] => {
    const [first = 0, last = 0] = [places.get(to), places.get(from)];
    const shared = trunks.get(to) ?? [];
    const trunk = isReversed ? shared.slice(0, 1) : shared;
    while (trunk.length < last - first) {
      const lane = add(first + trunk.length, { width: 0, height: LANE_HEIGHT }, true);
      join(trunk.at(-1), lane);
      trunk.push(lane);
    }
    const path = [...trunk.slice(0, last - first), ...(trunks.get(from) ?? []).slice(0, 1)];
    join(path.at(-2), path.at(-1));
    return path.reverse();
  };
  return { columns, slots, paths: new Map(links.map((link) => [link, pathOf(link)])) };
}

function join(earlier: Slot | undefined, later: Slot | undefined): void {
  if (earlier === undefined || later === undefined) return;
  earlier.after.push(later);
  later.before.push(earlier);
}

export function heightOf(column: readonly Slot[]): number {
  return column.reduce((sum, { height }) => sum + height + GAP, 0);
}

export function widthOf(column: readonly Slot[]): number {
  return Math.max(...column.map(({ width }) => width));
}
