import { verticesOf, type Box } from "./box";
import { neighbours, type Direction } from "./graph";
import { compareNames, count, nounOf, waveRange } from "./words";

/** Boxes of one kind that can be drawn as one. */
interface Pile {
  readonly boxes: readonly Box[];
  /** What all their titles match. */
  readonly pattern?: string;
  /** The first title and the last. */
  readonly names?: string;
}

/** Kinds that come by the hundred and say little, in the order in which they unfold. */
const QUIET_KINDS = ["local", "order", "validation", "variable", "output"];
/** More variables or outputs than this stay in one pile beside other kinds. */
const MOST_LOOSE = 8;
const MOST_RANGES = 12;

/** Groups boxes until about `room` are left. It starts with a pile for each kind, and divides those whose parts fit. */
export function foldGroups(boxes: readonly Box[], room: number): Box[] {
  if (boxes.length <= room / 2) return [...boxes];
  const kinds = [...Map.groupBy(boxes, ({ kind }) => kind)].sort(
    ([a, some], [b, others]) => QUIET_KINDS.indexOf(a) - QUIET_KINDS.indexOf(b) || some.length - others.length,
  );
  let spare = room - kinds.length;
  return kinds.flatMap(([kind, same]) => {
    const staysWhole = kinds.length > 1 && isInterface(kind) && same.length > MOST_LOOSE;
    const piles = divide(kind, same, staysWhole ? 1 : 1 + spare);
    spare -= piles.length - 1;
    return piles.flatMap((pile) => (pile.boxes.length > 1 ? groupBox(kind, pile) : pile.boxes));
  });
}

function isInterface(kind: string): boolean {
  return kind === "variable" || kind === "validation" || kind === "output";
}

/** The most telling way to divide boxes of one kind into at most `room` piles. */
function divide(kind: string, boxes: readonly Box[], room: number): Pile[] {
  if (boxes.length <= room) return boxes.map((box) => ({ boxes: [box] }));
  const by = (patternOf: (box: Box) => string): Pile[] =>
    Array.from(Map.groupBy(boxes, patternOf), ([pattern, same]) => ({ boxes: same, pattern }));
  const ranges = Math.max(1, Math.min(room, MOST_RANGES));
  const byWave = Array.from(waveRanges(boxes, ranges), (same) => ({ boxes: same }));
  const byName = Array.from(nameRanges(boxes, ranges), (same) => ({ boxes: same, names: nameRange(same) }));
  const ways = isInterface(kind)
    ? [by(firstWordOf), byName]
    : [withLeavesTogether(by(typeOf)), byWave, by(firstWordOf), byName];
  const fitting = ways.filter(({ length }) => length > 1 && length <= room);
  return fitting.find((piles) => !isTangled(piles)) ?? fitting.at(-1) ?? [{ boxes }];
}

/** Joins, wave by wave, the piles of one box that nothing but outputs needs. They make a picture wide and say little. */
function withLeavesTogether(piles: readonly Pile[]): Pile[] {
  const isLeaf = ({ boxes }: Pile): boolean =>
    boxes.length === 1 &&
    neighbours(verticesOf(boxes), "neededBy").every(({ kind, bookkeeping }) => bookkeeping || kind === "output");
  const leaves = Map.groupBy(
    piles.filter(isLeaf).flatMap(({ boxes }) => boxes),
    ({ wave }) => wave,
  );
  return [...piles.filter((pile) => !isLeaf(pile)), ...Array.from(leaves.values(), (boxes) => ({ boxes }))];
}

/** So many of the piles need each other that their arrows would show no order. */
function isTangled(piles: readonly Pile[]): boolean {
  const holders = new Map(piles.flatMap((pile) => verticesOf(pile.boxes).map((vertex) => [vertex, pile] as const)));
  const touched = (pile: Pile, direction: Direction): Set<Pile> =>
    new Set(neighbours(verticesOf(pile.boxes), direction).flatMap((vertex) => holders.get(vertex) ?? []));
  const mutual = piles.flatMap((pile) => {
    const users = touched(pile, "neededBy");
    return [...touched(pile, "needs")].filter((other) => other !== pile && users.has(other));
  });
  return mutual.length > piles.length;
}

function typeOf({ title, type }: Box): string {
  return `${title.slice(0, (type === "" ? title.indexOf(".") : type.length) + 1)}*`;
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

function groupBox(kind: string, { boxes, pattern, names }: Pile): Box {
  const vertices = verticesOf(boxes);
  const [type, otherType] = new Set(boxes.map((box) => box.type));
  const isOfOneType = pattern === undefined && type !== undefined && type !== "" && otherType === undefined;
  const amount = isOfOneType ? `${boxes.length.toLocaleString("en")} × ${type}` : count(boxes.length, nounOf(kind));
  const [shared, ...others] = new Set(boxes.map((box) => (box.shape === "vertex" ? box.caption : "")));
  const whereabouts = shared && others.length === 0 ? shared : waveRange(vertices);
  const [title, caption] = pattern === undefined ? [amount, names ?? whereabouts] : [pattern, amount];
  return { shape: "group", kind, title, caption, type: "", module: "", wave: 0, vertices };
}
