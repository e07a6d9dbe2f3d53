import { posix } from "node:path";
import type { DiffCause, DiffResult, ItemDiff, ResourceDiff } from "@tfwalk/library/index";
import { styled, type Line, type Style } from "../../io/line";
import { exitStatus } from "../findings";
import { folded } from "./affected";
import { argumentLines, type DiffView } from "./diff-arguments";
import { gapLines } from "./gaps";
import { abridged, count, groupBy, heading, sections } from "./layout";

export interface TitledDiff {
  readonly title: string;
  /** What the file names in its causes are joined to. */
  readonly folder: string;
  readonly result: DiffResult;
}

type Item = ItemDiff & Partial<ResourceDiff>;

const SHOWN = { arguments: 12, addresses: 6, followers: 4, moves: 20 };
const SIGNS: Record<Item["change"], readonly [sign: string, style: Style]> = {
  removed: ["-", "red"],
  forgotten: [".", "yellow"],
  changed: ["~", "yellow"],
  added: ["+", "green"],
  moved: [">", "cyan"],
  "may-change": ["?", "cyan"],
};

export function diffLines(result: DiffResult, view: DiffView, folder = ""): Iterable<Line> {
  const { resources, deferred, modules, providers, settings, outputs, suggestedMoves, gaps } = result;
  const gone = [...modules, ...deferred.filter(({ mode }) => mode === "managed")].filter(
    ({ change }) => change === "removed",
  );
  const all: Item[] = [
    ...new Set([...gone, ...resources, ...deferred, ...modules, ...providers, ...settings, ...outputs]),
  ];
  const followers = all.filter(isFollower);
  const moved = all.filter(({ change }) => change === "moved");
  const shown = all.filter((item) => !isFollower(item) && item.change !== "moved");
  const groups = groupBy(shown, (item) =>
    JSON.stringify([remarkOn(item), item.change, item.causes, detailsOf(item, view), item.previousAddress]),
  );
  const moveLine = ({ address, previousAddress = "" }: Item): Line[] => [
    [styled("cyan", ">"), ` ${previousAddress} moves to ${address}`],
  ];
  return sections([
    ...Array.from(groups.values(), (alike) => groupLines(alike, view, folder)),
    folded(moved, view.full ? Infinity : SHOWN.moves, moveLine, "", "move"),
    followerLines(followers, view),
    suggestedMoves.length === 0
      ? []
      : [heading("To keep what is only renamed, add"), ...suggestedMoves.flatMap(movedBlock)],
    gapLines(gaps, view.full),
    all.length === 0 && exitStatus(result) !== 0 ? [] : [summaryOf(result)],
  ]);
}

export function titledDiffLines(diffs: readonly TitledDiff[], changed: boolean, view: DiffView): Iterable<Line> {
  if (diffs.length === 0) return changed ? [] : ["No changes: the edit reaches no root module."];
  return sections(
    diffs.map(({ title, folder, result }) => [
      [styled("bold", `== ${title}`)],
      ...(exitStatus(result) === 0 ? [] : [failureOf(result)]),
      ...diffLines(result, view, folder),
    ]),
  );
}

export function failureOf({ diagnostics }: DiffResult): string {
  return `It does not plan: ${diagnostics[0]?.summary ?? ""}.`;
}

export function summaryOf(result: DiffResult): string {
  const managed = [...result.resources, ...result.deferred].filter(({ mode }) => mode === "managed");
  const tally = (wanted: (item: ResourceDiff) => boolean, words: string): string[] => {
    const { length } = managed.filter(wanted);
    return length === 0 ? [] : [`${length} ${words}`];
  };
  const others = [
    [result.resources.filter(({ mode }) => mode === "data"), "data source"],
    [result.modules.filter(({ change }) => change !== "removed"), "module"],
    [result.providers, "provider"],
    [result.settings, "setting"],
    [result.outputs, "output"],
  ] as const;
  const lost = result.modules.filter(({ change }) => change === "removed").length;
  const moves = tally(({ previousAddress }) => previousAddress !== undefined, "to move");
  const parts = [
    ...tally(({ change }) => change === "removed", "to destroy"),
    ...(lost === 0 ? [] : [`${count(lost, "module")} to destroy`]),
    ...tally(({ action }) => action === "replace", "to replace"),
    ...tally(({ change }) => change === "forgotten", "to forget"),
    ...tally(({ change, action }) => change === "changed" && action !== "replace", "to change"),
    ...tally(({ change, imported }) => change === "added" && !imported, "to add"),
    ...tally(({ imported }) => imported === true, "to import"),
    ...moves,
    ...tally(({ change, action }) => change === "may-change" && action !== "replace", "that may change"),
    ...others.flatMap(([items, noun]) => {
      const { length } = items.filter((item) => !isFollower(item));
      return length === 0 ? [] : [count(length, noun)];
    }),
  ];
  if (!result.changed)
    return `No changes: both revisions evaluate to the same${moves.length > 0 ? `, with ${moves.join()}` : ""}.`;
  const isPartial = result.gaps.length > 0 || exitStatus(result) !== 0;
  if (parts.length === 0 && isPartial && others.every(([items]) => items.length === 0))
    return "Nothing that could be compared differs, but not everything could be.";
  return `Diff: ${parts.join(", ") || "no resource changes, but some values may"}${isPartial ? "; not everything could be compared" : ""}.`;
}

/** It has no difference of its own to show, and may change only because something else does. */
function isFollower({ change, because, arguments: differences, action, previousAddress }: Item): boolean {
  const isAlike = differences.every(
    ({ before, after }) => before?.expression !== undefined && before.expression === after?.expression,
  );
  return (
    change === "may-change" && because.length > 0 && isAlike && action !== "replace" && previousAddress === undefined
  );
}

function groupLines(alike: readonly [Item, ...Item[]], view: DiffView, folder: string): Line[] {
  const [first] = alike;
  // A state can show that a replacement is certain, though no argument certainly differs.
  const [sign, style] = SIGNS[first.action === "replace" ? "changed" : first.change];
  const remark = remarkOn(first);
  const title = ({ address }: Item): Line[] => [
    [styled(style, sign), " ", styled("bold", address), remark === "" ? "" : `  ${remark}`],
  ];
  // Every instance that is destroyed is named, however many there are.
  const isFolded = !view.full && first.change !== "removed" && first.action !== "replace";
  const because =
    first.change === "may-change" && first.because.length > 0 ? [`    because of ${abridged(first.because, 3)}`] : [];
  const causes = first.causes.length === 0 ? [] : [["    ", styled("dim", `from ${placesOf(first.causes, folder)}`)]];
  return [
    ...folded(alike, isFolded ? SHOWN.addresses : Infinity, title, "  ", "instance"),
    ...detailsOf(first, view),
    ...because,
    ...causes,
  ];
}

export function remarkOn({ change, mode, action, imported, previousAddress, address }: Item): string {
  const remarks = [
    change === "removed" && mode === "managed" && "will be destroyed",
    change === "removed" && isModule(address) && "will be destroyed, with all that it holds",
    change === "forgotten" && "will be forgotten, and not destroyed",
    imported && "will be imported",
    action === "replace" && (change === "changed" ? "must be replaced" : "will be replaced"),
    action === "update" && change === "changed" && "updates in place",
    action === "no-op" && "needs no action against the state",
    previousAddress !== undefined && `moves from ${previousAddress}`,
    address.includes("[*]") && "instances not known",
  ];
  return remarks.filter((remark) => typeof remark === "string").join(", ");
}

function isModule(address: string): boolean {
  return /^(module\.[^.[\s]+(\[("([^"\\]|\\.)*"|[^"\]]*)\])?(\.|$))+$/.test(address);
}

function detailsOf({ change, arguments: differences }: Item, view: DiffView): Line[] {
  if ((change === "removed" || change === "forgotten") && !view.full) return [];
  return folded(
    differences,
    view.full ? Infinity : SHOWN.arguments,
    (each) => argumentLines(each, view),
    "    ",
    "argument",
  );
}

export function placesOf(causes: readonly DiffCause[], folder: string): string {
  const byFile = groupBy(causes, ({ file }) => posix.join(folder, file));
  return Array.from(byFile, ([file, all]) => [file, lineNumbersOf(all)].filter(Boolean).join(":")).join("; ");
}

/** Each line is named once. It counts as removed only if no edited line has taken its place. */
function lineNumbersOf(causes: readonly DiffCause[]): string {
  return Array.from(groupBy(causes, ({ range }) => range?.start.line))
    .flatMap(([line, all]) =>
      line === undefined ? [] : `${line}${all.every(({ removed }) => removed) ? " (removed)" : ""}`,
    )
    .join(", ");
}

function followerLines(followers: readonly Item[], { full }: DiffView): Line[] {
  return [...groupBy(followers, ({ because }) => abridged(because, 2))].flatMap(([cause, items]) => [
    [styled("cyan", "?"), ` May change because of ${cause}:`],
    ...folded(items, full ? Infinity : SHOWN.followers, ({ address }) => [`    ${address}`], "    ", "item"),
  ]);
}

function movedBlock({ from, to }: DiffResult["suggestedMoves"][number]): Line[] {
  return ["  moved {", `    from = ${from}`, `    to   = ${to}`, "  }"];
}
