import { basename } from "node:path";
import { isConfigurationFile, isOverrideFile } from "@tfwalk/core/config/filenames";
import { meaningOf } from "../evaluation/meaning";
import type { Cause } from "./cause";
import type { Piece } from "./pieces";

export interface Edit {
  readonly name: string;
  readonly cause: Cause;
  /** Its forms on both sides, which need not feed the same vertices. */
  readonly pieces: Piece[];
}

const VERBS = { added: "adds", changed: "edits", removed: "removes" };

const fingerprints = new WeakMap<Piece, string>();

/** The pieces that are not the same on both sides. Comments, layout and moves between ordinary files do not count. */
export function editsBetween(before: readonly Piece[], now: readonly Piece[]): Edit[] {
  const [earlierNames, presentNames] = [namesOf(before), namesOf(now)];
  const edits = new Map<string, Edit>();
  for (const piece of [...without(now, before), ...without(before, now)]) {
    const { name, range } = piece;
    const kind = !earlierNames.has(name) ? "added" : presentNames.has(name) ? "changed" : "removed";
    const cause = { kind, file: range.filename, detail: `The change ${VERBS[kind]} ${name}.`, range };
    const edit = edits.get(name) ?? { name, cause, pieces: [] };
    edit.pieces.push(piece);
    edits.set(name, edit);
  }
  return [...edits.values()];
}

/** With no earlier version to compare, any piece of a changed file may be the one. */
export function possibleEdit(piece: Piece): Edit {
  const { name, range } = piece;
  const cause = { kind: "declared", file: range.filename, detail: `A changed file holds ${name}.`, range };
  return { name, cause, pieces: [piece] };
}

function namesOf(pieces: readonly Piece[]): Set<string> {
  return new Set(pieces.map(({ name }) => name));
}

function without(pieces: readonly Piece[], others: readonly Piece[]): Piece[] {
  const spare = new Map<string, number>();
  for (const print of others.map(fingerprintOf)) spare.set(print, (spare.get(print) ?? 0) + 1);
  return pieces.filter((piece) => {
    const left = spare.get(fingerprintOf(piece)) ?? 0;
    spare.set(fingerprintOf(piece), left - 1);
    return left <= 0;
  });
}

function fingerprintOf(piece: Piece): string {
  let print = fingerprints.get(piece);
  if (print === undefined) {
    // Among override files and among variable files, the name decides which one wins.
    const { filename } = piece.range;
    const rank = isConfigurationFile(filename) && !isOverrideFile(basename(filename)) ? "" : filename;
    print = meaningOf([rank, piece.name, piece.syntax]);
    fingerprints.set(piece, print);
  }
  return print;
}
