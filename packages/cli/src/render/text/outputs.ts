import type { OutputReport, PlanResult } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { changeLines, labeller, replacementLines, signedLines, type Slot } from "./change";
import { count, heading } from "./layout";
import { notesOn, treeOf } from "./value-tree";

export function* outputLines(result: PlanResult, showSensitive: boolean): Iterable<Line> {
  const outputs = Object.entries(result.outputs);
  const changed = new Map(outputs.filter(([, { action, asStored }]) => action !== "no-op" || asStored));
  const removed = new Map(Object.entries(result.removedOutputs));
  const names = [...changed.keys(), ...removed.keys()].sort();
  const hidden = outputs.filter(([name]) => !changed.has(name)).map(([, output]) => output);
  const nulls = hidden.filter(({ value, sensitive }) => value === null && !sensitive).length;
  const unchanged = hidden.length - nulls;
  if (names.length + hidden.length === 0) return;

  yield heading("Changes to Outputs");
  const label = labeller(names);
  for (const name of names) {
    const slot = { margin: "  ", label: label(name), end: "" };
    const [output, gone] = [changed.get(name), removed.get(name)];
    if (output !== undefined) yield* oneOutput(output, slot, showSensitive);
    if (gone !== undefined) yield* changeLines(treeOf(gone, showSensitive), undefined, slot);
  }
  if (unchanged > 0) yield [styled("dim", `    # (${count(unchanged, "unchanged output")} hidden)`)];
  if (nulls > 0) yield [styled("dim", `    # (${count(nulls, "null output")} hidden)`)];
  for (const note of legend(result, [...changed.values()])) yield [styled("dim", `  ${note}`)];
}

function oneOutput(output: OutputReport, place: Slot, showSensitive: boolean): Iterable<Line> {
  const notes = notesOn(output);
  const slot = { ...place, comment: notes.length > 0 ? notes.join("; ") : undefined };
  const before = output.before && treeOf(output.before, showSensitive);
  const after = treeOf(output, showSensitive);
  if (output.action === "no-op") return signedLines(" ", after, slot);
  if (output.action !== "unknown") return changeLines(before, after, slot);
  return before === undefined ? signedLines("?", after, slot) : replacementLines("?", before, after, slot);
}

function legend({ status }: PlanResult, outputs: readonly OutputReport[]): string[] {
  return [
    outputs.some(({ action }) => action === "unknown") && '"?": it may or may not change.',
    outputs.some(({ asStored }) => asStored) &&
      '"as stored": taken from the state of an instance that its provider may yet change or replace.',
    outputs.some(({ asWritten, asStored }) => asWritten && !asStored) &&
      `"as written": taken from a resource's arguments, which its provider may yet convert or mark sensitive.`,
    status !== "complete" && "The walk did not finish, so outputs may be missing.",
  ].filter((note) => note !== false);
}
