import type { Origin } from "../pieces/cause";
import type { DiffResult, ItemDiff } from "./result";

export function itemsOf({ resources, deferred, outputs, providers, modules, settings }: DiffResult): ItemDiff[] {
  return [resources, deferred, outputs, providers, modules, settings].flat();
}

/** The edits that may be behind nothing that a diff lists, such as one to a block that a flag switches off. */
export function unshownEdits(result: DiffResult, origins: readonly Origin[]): readonly Origin[] {
  if (!result.changed) return origins;
  const shown = itemsOf(result)
    .filter(hasOnlyNeededCauses)
    .flatMap(({ causes }) => causes.flatMap(({ range }) => range ?? []));
  return origins.filter(({ cause: { kind, range } }) => {
    if (range === undefined || !["added", "changed", "removed"].includes(kind)) return false;
    const { source, startOffset, endOffset } = range;
    return !shown.some(
      (line) => line.source.text === source.text && startOffset < line.endOffset && line.startOffset < endOffset,
    );
  });
}

/** Causes include the branch that was not taken, so one of several may have had no effect. */
export function hasOnlyNeededCauses({ change, arguments: differences, causes }: ItemDiff): boolean {
  const most = change === "changed" || change === "may-change" ? Math.max(differences.length, 1) : 1;
  return causes.filter(({ removed }) => !removed).length <= most;
}
