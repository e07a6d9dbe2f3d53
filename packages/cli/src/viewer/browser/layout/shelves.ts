import type { Frame, Size } from "./geometry";

const GAP = 10;

/** Sets items in centred rows no wider than `width`, as words are set in lines. */
export function shelve<Item>(
  items: readonly Item[],
  sizeOf: (item: Item) => Size,
  width: number,
): { readonly frames: ReadonlyMap<Item, Frame>; readonly height: number } {
  const lengthOf = (row: readonly Item[]): number => row.reduce((sum, item) => sum + sizeOf(item).width + GAP, -GAP);
  const rows: Item[][] = [];
  for (const item of items) {
    const row = rows.at(-1);
    if (row !== undefined && lengthOf([...row, item]) <= width) row.push(item);
    else rows.push([item]);
  }

  const frames = new Map<Item, Frame>();
  let top = 0;
  for (const row of rows) {
    const height = Math.max(...row.map((item) => sizeOf(item).height));
    let left = (width - lengthOf(row)) / 2;
    for (const item of row) {
      const size = sizeOf(item);
      frames.set(item, { ...size, x: left + size.width / 2, y: top + height / 2 });
      left += size.width + GAP;
    }
    top += height + GAP;
  }
  return { frames, height: Math.max(0, top - GAP) };
}
