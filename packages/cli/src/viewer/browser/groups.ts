import type { Box } from "./box";
import { compareNames, count, nounOf, waveRange } from "./words";

/** Boxes of one kind that can be drawn as one. */
interface Pile {
  readonly kind: string;
  readonly boxes: readonly Box[];
  /** What they have in common besides their kind. */
  readonly trait: string;
}

/** Kinds that come by the hundred and say little, in the order in which they unfold. */
const QUIET_KINDS = ["local", "variable", "output"];
/** More variables or outputs than this stay in one pile beside other kinds. */
const MOST_LOOSE = 8;
const MOST_RANGES = 10;

/** Groups boxes until about `room` are left. It starts with a pile for each kind, and splits piles while the parts fit. */
export function foldGroups(boxes: readonly Box[], room: number): Box[] {
  if (boxes.length <= room / 2) return [...boxes];
  const pending = Array.from(
    Map.groupBy(boxes, ({ kind }) => kind),
    ([kind, same]): Pile => ({ kind, boxes: same, trait: "" }),
  );
  const isMixed = pending.length > 1;
  const settled: Pile[] = [];
  for (let pile; (pile = pending.sort(byUrgency).shift());) {
    const staysWhole = isMixed && QUIET_KINDS.indexOf(pile.kind) > 0 && pile.boxes.length > MOST_LOOSE;
    const parts = staysWhole ? [] : split(pile, room - settled.length - pending.length);
    if (parts.length > 1) pending.push(...parts);
    else settled.push(pile);
  }
  return settled.flatMap((pile) => (pile.boxes.length > 1 ? groupBox(pile) : pile.boxes));
}

/** Every kind is split once before any is split twice, and small piles go first. */
function byUrgency(a: Pile, b: Pile): number {
  const byDepth = Number(a.trait !== "") - Number(b.trait !== "");
  return byDepth || QUIET_KINDS.indexOf(a.kind) - QUIET_KINDS.indexOf(b.kind) || a.boxes.length - b.boxes.length;
}

/** The most telling way to divide a pile into at most `room` parts. */
function split({ kind, boxes, trait }: Pile, room: number): Pile[] {
  const piles = (groups: Iterable<Box[]>, traitOf: (group: Box[]) => string): Pile[] =>
    Array.from(groups, (group) => ({ kind, boxes: group, trait: traitOf(group) }));
  const by = (keyOf: (box: Box) => string): Pile[] =>
    Array.from(Map.groupBy(boxes, keyOf), ([key, group]) => ({ kind, boxes: group, trait: key }));
  if (boxes.length <= room)
    return piles(
      boxes.map((box) => [box]),
      () => "itself",
    );
  // Deeper splits would fill the room with the smallest piles, which says no more than the piles do.
  if (trait !== "") return [];

  const ranges = Math.max(1, Math.min(room, MOST_RANGES));
  const [byType, byWord] = [by(typeOf), by(firstWordOf)];
  const byWave = piles(waveRanges(boxes, ranges), waveRange);
  const byName = piles(nameRanges(boxes, ranges), nameRange);
  const ways = kind === "variable" || kind === "output" ? [byWord, byName] : [byType, byWave, byWord, byName];
  return ways.find(({ length }) => length > 1 && length <= room) ?? [];
}

function typeOf({ title }: Box): string {
  return title.slice(0, title.lastIndexOf(".") + 1) + "*";
}

function firstWordOf({ title }: Box): string {
  return `${/^(.*\.)?[^_-]*/.exec(title)?.[0] ?? ""}*`;
}

function waveRanges(boxes: readonly Box[], most: number): Iterable<Box[]> {
  const waves = [...new Set(boxes.map(({ wave }) => wave))].sort((a, b) => a - b);
  const ranges = new Map(waves.map((wave, at) => [wave, Math.floor((at * most) / waves.length)]));
  return Map.groupBy(boxes, ({ wave }) => ranges.get(wave)).values();
}

function nameRanges(boxes: readonly Box[], most: number): Iterable<Box[]> {
  const sorted = boxes.toSorted((a, b) => compareNames(a.title, b.title));
  return Map.groupBy(sorted, (_, at) => Math.floor((at * most) / sorted.length)).values();
}

function nameRange(sorted: readonly Box[]): string {
  return `${sorted.at(0)?.title ?? ""} … ${sorted.at(-1)?.title.replace(/.*\./, "") ?? ""}`;
}

function groupBox({ kind, boxes, trait }: Pile): Box {
  const vertices = boxes.flatMap((box) => box.vertices);
  const amount = count(boxes.length, nounOf(kind));
  const [title, caption] = trait.endsWith("*") ? [trait, amount] : [amount, trait || waveRange(vertices)];
  return { shape: "group", kind, title, caption, module: "", wave: 0, vertices };
}
