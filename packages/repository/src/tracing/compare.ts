import { basename, dirname, join } from "node:path";
import { configurationFiles, isConfigurationFile, isOverrideFile } from "@tfwalk/core/config/filenames";
import { isWithin } from "@tfwalk/core/files/within";
import { kindAt, namesIn } from "../files/paths";
import type { Change } from "../git/changes";
import { editsBetween, possibleEdit, type Edit } from "../pieces/edits";
import type { Piece } from "../pieces/pieces";
import { readPieces } from "../pieces/read-pieces";
import type { Ledger } from "./ledger";
import type { Survey } from "./survey";

/** How the two versions of some files differ. */
export interface Comparison {
  readonly edits: readonly Edit[];
  /** The files whose two versions cannot be compared. */
  readonly incomparable: readonly string[];
  readonly changes: readonly Change[];
}

interface File {
  /** Where to read it, on either side. */
  readonly path: string;
  readonly change: Change | undefined;
}

const SAME: Comparison = { edits: [], incomparable: [], changes: [] };
const ofFolders = new WeakMap<Survey, Map<string, Comparison>>();

/** Compares the configuration files of a module. */
export function compareFolder(ledger: Ledger, folder: string): Comparison {
  const { survey, opened } = ledger;
  // A unit's files are laid over its module's, so that folder is not the same for any two units.
  if (opened.terragrunt !== undefined && isWithin(opened.config.directory, folder)) return compareAnew(ledger, folder);
  const known = ofFolders.get(survey) ?? new Map<string, Comparison>();
  const comparison = known.get(folder) ?? compareAnew(ledger, folder);
  ofFolders.set(survey, known.set(folder, comparison));
  return comparison;
}

/** Compares one variable or lock file. */
export function compareFile(ledger: Ledger, path: string): Comparison {
  const file = fileAt(ledger, path);
  if (file.change === undefined) return SAME;
  const exists = kindAt(ledger.survey.checkout.files, file.path) !== undefined;
  return compare(ledger.survey, existed(ledger.survey, file) ? [file] : [], exists ? [file] : []);
}

function compareAnew(ledger: Ledger, folder: string): Comparison {
  const { survey, opened } = ledger;
  const present = namesIn(opened.config.files, folder).filter(isConfigurationFile);
  const changed = survey.changes
    .inside(folder)
    .filter(({ path }) => dirname(path) === folder && isConfigurationFile(path));
  const names = new Set([...present, ...changed.map(({ path }) => basename(path))]);
  const files = new Map([...names].map((name) => [name, fileAt(ledger, join(folder, name))]));
  if (![...files.values()].some(({ change }) => change !== undefined)) return SAME;
  const earlier = [...files].flatMap(([name, file]) => (existed(survey, file) ? name : []));
  const counted = (all: readonly string[]): File[] => configurationFiles(all).flatMap((name) => files.get(name) ?? []);
  return compare(survey, counted(earlier), counted(present));
}

function fileAt(ledger: Ledger, path: string): File {
  const change = ledger.changeTo(path);
  return { path: change?.path ?? path, change };
}

function existed({ earlier }: Survey, { path, change }: File): boolean {
  return change === undefined || earlier === undefined || kindAt(earlier.files, path) !== undefined;
}

/** `before` and `now` are the files that count on each side. One can drop out unchanged, as `a.tf` for `a.tofu`. */
function compare({ checkout, earlier }: Survey, before: readonly File[], now: readonly File[]): Comparison {
  const [counted, counts] = [new Set(before), new Set(now)];
  const sides = { before: new Array<readonly Piece[]>(), now: new Array<readonly Piece[]>() };
  const [possible, incomparable, changes] = [new Array<readonly Piece[]>(), new Array<string>(), new Array<Change>()];
  for (const file of new Set([...now, ...before])) {
    const { path, change } = file;
    if (change === undefined && counted.has(file) && counts.has(file)) continue;
    if (change !== undefined) changes.push(change);
    const source = change === undefined ? checkout : earlier;
    const present = counts.has(file) ? readPieces(checkout, path) : [];
    const past = counted.has(file) ? source && readPieces(source, path) : [];
    if (present !== undefined && past !== undefined) {
      sides.before.push(past);
      sides.now.push(present);
    } else if (present?.length && earlier === undefined && !isOverrideFile(basename(path))) {
      possible.push(present);
    } else {
      incomparable.push(path);
    }
  }
  const edits = [...editsBetween(sides.before.flat(), sides.now.flat()), ...possible.flat().map(possibleEdit)];
  return { edits, incomparable, changes };
}
