// Whether a diff with other variables is worth listing beside those that are listed already.
import type { ArgumentDiff, DiffResult, ItemDiff } from "./result";
import { hasOnlyNeededCauses, itemsOf } from "./unshown";

/** Where no known diff changes anything, a gap or an error is enough. */
export function showsMore(result: DiffResult, known: readonly DiffResult[]): boolean {
  return known.some(({ changed }) => changed) ? listsMore(result, known) : result.changed;
}

/** Whether a diff has a certain change that no known one has, or anything in a block that none of them lists. */
export function listsMore(result: DiffResult, known: readonly DiffResult[]): boolean {
  const blocks = new Set(known.flatMap(itemsOf).map(blockOf));
  if (itemsOf(result).some((item) => item.change !== "moved" && !blocks.has(blockOf(item)))) return true;

  const deferred = new Set(known.flatMap(({ deferred }) => deferred.map(blockOf)));
  const doubts = new Set(known.flatMap(itemsOf).flatMap(doubtsOf));
  const counts = known.map((each) => countsOf(itemsOf(each).flatMap(factsOf)));
  const facts = itemsOf({ ...result, deferred: [] })
    .filter((item) => !deferred.has(blockOf(item)))
    .flatMap(factsOf)
    .filter(({ place }) => !doubts.has(place));
  return [...countsOf(facts)].some(([key, count]) => counts.every((each) => count > (each.get(key) ?? 0)));
}

/** One certain thing that a diff says. One edit gives the same facts in each environment, whatever the values. */
interface Fact {
  readonly place: string;
  readonly what: string;
}

function factsOf(item: ItemDiff): Fact[] {
  const { address, change, arguments: differences } = item;
  if (change === "may-change" || change === "moved") return [];
  // Each thing that is lost is named.
  if (change !== "changed") return [{ place: change === "added" ? blockOf(item) : address, what: change }];
  return differences
    .filter(({ certain }) => certain)
    .map((each) => ({ place: placeOf(item, each), what: editOf(item, each) }));
}

function doubtsOf(item: ItemDiff): string[] {
  return item.arguments.filter(({ certain }) => !certain).map((each) => placeOf(item, each));
}

function countsOf(facts: readonly Fact[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of facts.map(({ place, what }) => `${place} ${what}`)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function blockOf({ address }: ItemDiff): string {
  return address.replace(/\[(?:"(?:\\.|[^"\\])*"|\d+|\*)\]/g, "");
}

function placeOf(item: ItemDiff, { path }: ArgumentDiff): string {
  return `${blockOf(item)} ${path.replace(/[.[].*/s, "")}`;
}

/** Where several lines may be behind a difference, only its values tell which of them it is. */
function editOf(item: ItemDiff, { before, after }: ArgumentDiff): string {
  if (!hasOnlyNeededCauses(item)) return JSON.stringify([before, after].map((side) => side?.expression ?? side?.value));
  return item.causes.map(({ file, range }) => `${file}:${range?.start.line ?? ""}`).join();
}
