import { describe, wholeOf, type Folder } from "../deployments/folders";
import { kindAt } from "../files/paths";
import type { Comparison } from "./compare";
import type { Ledger } from "./ledger";
import type { Readers } from "./readers";

/** Adds the edits that a comparison found to each call of the module in `folder`. */
export function traceComparison(
  ledger: Ledger,
  readers: Readers,
  { edits, incomparable, changes }: Comparison,
  folder: Folder,
): void {
  const { checkout } = ledger.survey;
  ledger.claim(changes);
  const byName = new Map(changes.map((change) => [ledger.nameOf(change), change]));
  for (const { cause, pieces } of edits) {
    const placed = folder.trees.flatMap((tree) => pieces.map((piece) => ({ piece, tree })));
    const own = pieces.flatMap(({ range }) => byName.get(range.filename) ?? []);
    ledger.add(
      cause,
      placed.flatMap(({ piece, tree }) => piece.targetsIn(tree)),
      own.length > 0 ? own : changes,
    );
    // A file that goes together with the last call to read it is accounted for.
    const uses =
      ledger.survey.data.length === 0 ? [] : placed.flatMap(({ piece, tree }) => readers.usesOf(piece, tree));
    const gone = uses.filter(({ change, isCertain }) => isCertain && kindAt(checkout.files, change.path) === undefined);
    ledger.claim(gone.map(({ change }) => change));
  }
  for (const path of incomparable) {
    const file = checkout.nameOf(path);
    const detail = `The two versions of ${file} cannot be compared, so it counts for all of ${describe(folder)}.`;
    ledger.add(
      { kind: "unknown", file, detail },
      wholeOf(folder),
      changes.filter((change) => change.path === path),
    );
  }
}
