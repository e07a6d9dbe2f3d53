// Whether a diff with other variables is worth listing beside those that are listed already.
import type { ArgumentDiff, DiffResult, DiffValue, ItemDiff } from "./result";
import { itemsOf } from "./unshown";

/** Whether a diff has a change that no known one has, or something uncertain in a block that none of them lists. */
export function showsMore(result: DiffResult, known: readonly DiffResult[]): boolean {
  if (!known.some(({ changed }) => changed)) return result.changed;
  const blocks = new Set(known.flatMap(itemsOf).map(blockOf));
  return itemsOf(result).some((item) => !blocks.has(blockOf(item))) || showsMoreForCertain(result, known);
}

/** Leaves out what a variable with no value gives: doubts, and the news that it is required. */
export function showsMoreForCertain(result: DiffResult, known: readonly DiffResult[]): boolean {
  const deferred = new Set(known.flatMap(({ deferred }) => deferred.map(blockOf)));
  const doubts = new Set(known.flatMap(itemsOf).flatMap(doubtsOf));
  const counts = known.map((each) => countsOf(itemsOf(each).flatMap(factsOf)));
  const facts = itemsOf({ ...result, deferred: [] })
    .filter((item) => !deferred.has(blockOf(item)) && !item.address.startsWith("var."))
    .flatMap(factsOf)
    .filter(({ place }) => !doubts.has(place));
  return [...countsOf(facts)].some(([key, count]) => counts.every((each) => count > (each.get(key) ?? 0)));
}

/** One certain thing that a diff says. Environments that differ only in their names give the same facts. */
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
    .map((each) => ({ place: placeOf(item, each), what: editOf(each) }));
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

/** The words that go and come, so that `dev-old` to `dev-new` is the same edit as `prod-old` to `prod-new`. */
function editOf({ before, after }: ArgumentDiff): string {
  if (before === undefined || after === undefined) return before === undefined ? "set" : "unset";
  const [old, fresh] = [wordsOf(before), wordsOf(after)];
  return JSON.stringify([[...old].filter((word) => !fresh.has(word)), [...fresh].filter((word) => !old.has(word))]);
}

function wordsOf({ value, expression }: DiffValue): Set<string> {
  return new Set((expression ?? JSON.stringify(value)).match(/[\p{L}\p{N}]+|[^]/gu));
}
