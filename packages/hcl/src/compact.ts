export const NONE: readonly never[] = [];

/** For a list that is kept. One that was pushed to has room for 17 items, which doubles the memory of a syntax tree. */
export function compact<Item>(items: readonly Item[]): readonly Item[] {
  return items.length === 0 ? NONE : items.slice();
}
