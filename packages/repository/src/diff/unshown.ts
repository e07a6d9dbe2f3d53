import type { Origin } from "../pieces/cause";
import type { DiffResult, ItemDiff } from "./result";

export function itemsOf({ resources, deferred, outputs, providers, modules, settings }: DiffResult): ItemDiff[] {
  return [resources, deferred, outputs, providers, modules, settings].flat();
}

/** The edits that are behind nothing that a diff lists, such as one to a block that a flag switches off. */
export function unshownEdits(result: DiffResult, origins: readonly Origin[]): readonly Origin[] {
  if (!result.changed) return origins;
  const shown = itemsOf(result).flatMap(({ causes }) => causes.flatMap(({ range }) => range ?? []));
  return origins.filter(({ cause: { kind, range } }) => {
    if (range === undefined || !["added", "changed", "removed"].includes(kind)) return false;
    const { source, startOffset, endOffset } = range;
    return !shown.some(
      (line) => line.source.text === source.text && startOffset < line.endOffset && line.startOffset < endOffset,
    );
  });
}

function blockOf(address: string): string {
  return address.replace(/\[(?:"(?:\\.|[^"\\])*"|\d+|\*)\]/g, "");
}

/** Whether a diff lists a block, or an argument of one, that another does not. */
export function showsMore(result: DiffResult, other: DiffResult): boolean {
  if (!other.changed) return result.changed;
  const placesOf = ({ address, change, arguments: differences }: ItemDiff): string[] =>
    change === "changed" || change === "may-change"
      ? differences.map(({ path }) => `${blockOf(address)} ${path.replace(/[.[].*/s, "")}`)
      : [blockOf(address)];
  const known = new Set(itemsOf(other).flatMap(placesOf));
  return itemsOf(result).some((item) => placesOf(item).some((place) => !known.has(place)));
}
