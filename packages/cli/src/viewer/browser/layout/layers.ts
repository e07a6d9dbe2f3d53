import type { Size } from "./geometry";

/** `from` comes in a later layer than `to`. */
export interface Link<Item> {
  readonly from: Item;
  readonly to: Item;
}

/** The room that an item takes in its layer, besides its own height. */
export const GAP = 9;

/**
 * Puts the ends of links that form no ring into columns, each after all that it needs. A column takes no more than
 * `tallest`, so a wide level of the graph spills into the next columns. That is what lets a real module fit a screen.
 */
export function layersOf<Item>(links: readonly Link<Item>[], sizeOf: (item: Item) => Size, tallest: number): Item[][] {
  const needs = Map.groupBy(links, ({ from }) => from);
  const users = Map.groupBy(links, ({ to }) => to);
  const depths = new Map<Item, number>();
  const depthOf = (item: Item): number => {
    const depth = depths.get(item) ?? Math.max(0, ...(users.get(item) ?? []).map(({ from }) => depthOf(from) + 1));
    depths.set(item, depth);
    return depth;
  };
  // Items with a long chain behind them go first, since putting them off would add columns.
  const items = [...new Set(links.flatMap(({ from, to }) => [to, from]))].sort((a, b) => depthOf(b) - depthOf(a));

  const columns = new Map<Item, number>();
  const heights: number[] = [];
  const columnOf = (item: Item): number => columns.get(item) ?? 0;
  const hasRoom = (item: Item, column: number): boolean =>
    !heights[column] || heights[column] + sizeOf(item).height <= tallest;
  const put = (item: Item, column: number, sign: 1 | -1): void => {
    columns.set(item, column);
    heights[column] = (heights[column] ?? 0) + sign * (sizeOf(item).height + GAP);
  };
  for (const item of items) {
    let column = Math.max(0, ...(needs.get(item) ?? []).map(({ to }) => columnOf(to) + 1));
    while (!hasRoom(item, column)) column++;
    put(item, column, 1);
  }
  // An item with more users than needs has shorter arrows when it stands close to its users.
  for (const item of items.toReversed()) {
    const after = users.get(item) ?? [];
    if (after.length <= (needs.get(item)?.length ?? 0)) continue;
    let column = Math.min(...after.map(({ from }) => columnOf(from))) - 1;
    put(item, columnOf(item), -1);
    while (column > columnOf(item) && !hasRoom(item, column)) column--;
    put(item, column, 1);
  }
  const layers = Map.groupBy(items, columnOf);
  return heights.map((_, column) => layers.get(column) ?? []).filter(({ length }) => length > 0);
}
