/**
 * Computes a result for `start` from those of the items below it, each once and with no recursion. `results` keeps them
 * for later calls. The items must have no cycle.
 */
export function foldBelow<Item, Result>(
  start: Item,
  results: Map<Item, Result>,
  childrenOf: (item: Item) => readonly Item[],
  combine: (item: Item, below: readonly Result[]) => Result,
): Result {
  const stack = [start];
  for (let item = stack.at(-1); item !== undefined; item = stack.at(-1)) {
    if (!results.has(item)) {
      const children = childrenOf(item);
      const { length } = stack;
      for (const child of children) if (!results.has(child)) stack.push(child);
      if (stack.length > length) continue;
      results.set(
        item,
        combine(
          item,
          children.map((child) => results.get(child) as Result),
        ),
      );
    }
    stack.pop();
  }
  return results.get(start) as Result;
}
