import type { Arrow } from "./arrows";
import type { Box } from "./box";
import { NOWHERE, scaleToFit, type Frame, type Size } from "./geometry";
import { rank, type Ranks } from "./ranks";
import { loop, route, type Route } from "./route";
import type { Scope } from "./scope";
import { squeezed } from "./squeeze";
import { compareNames } from "./words";

export interface Layout extends Size {
  /** Of a box, or of the label of an arrow. */
  frameOf(item: Box | Arrow): Frame;
  routeOf(arrow: Arrow): Route;
}

const SHARE_OF_RANKS = 0.8;
const GAP = 14;
const GAP_BETWEEN_BANDS = 44;

/**
 * Stacks four bands: the scope's head, the boxes that no drawn arrow touches, those that one does, and its foot.
 */
export function arrange(
  scope: Scope,
  arrows: readonly Arrow[],
  sizes: ReadonlyMap<Box | Arrow, Size>,
  room: Size,
): Layout {
  const share = { ...room, height: scope.head.size + scope.foot.size > 0 ? room.height * SHARE_OF_RANKS : room.height };
  const ranks = bestRanks(
    arrows.filter(({ hidden }) => !hidden),
    sizes,
    share,
  );
  const hasRows = scope.head.size > 0 || ranks.frames.size === 0;
  const width = Math.max(1, ranks.width, hasRows ? room.width / Math.min(1, scaleToFit(ranks, share)) : 0);

  const frames = new Map<Box | Arrow, Frame>();
  let top = 0;
  const shelve = (boxes: readonly Box[]): void => {
    for (const row of rowsOf(
      boxes.map((box) => ({ box, ...NOWHERE, ...sizes.get(box) })),
      width,
    )) {
      const height = Math.max(...row.map((size) => size.height));
      let left = (width - lengthOf(row)) / 2;
      for (const { box, ...size } of row) {
        frames.set(box, { ...size, x: left + size.width / 2, y: top + height / 2 });
        left += size.width + GAP;
      }
      top += height + GAP;
    }
    if (boxes.length > 0) top += GAP_BETWEEN_BANDS - GAP;
  };
  const isLoose = (box: Box): boolean => !ranks.frames.has(box);
  const middle = [...scope.boxes, ...scope.margin].filter((box) => !scope.head.has(box) && !scope.foot.has(box));
  shelve([...scope.head].filter(isLoose));
  shelve(middle.filter(isLoose).sort((a, b) => compareNames(a.title, b.title)));
  const [right, lower] = [(width - ranks.width) / 2, top];
  const moved = (frame: Frame): Frame => ({ ...frame, x: frame.x + right, y: frame.y + lower });
  for (const [item, frame] of ranks.frames) frames.set(item, moved(frame));
  if (ranks.height > 0) top += ranks.height + GAP_BETWEEN_BANDS;
  shelve([...scope.foot].filter(isLoose));

  const frameOf = (item: Box | Arrow): Frame => frames.get(item) ?? NOWHERE;
  const routeOf = (arrow: Arrow): Route => {
    const { from, to } = arrow;
    if (from === to) return loop(frameOf(from));
    const isVertical = ranks.isVertical || !ranks.frames.has(from) || !ranks.frames.has(to);
    return route(frameOf(from), ranks.lanes.get(arrow)?.map(moved) ?? [], frameOf(to), isVertical);
  };
  return { width, height: Math.max(1, top - GAP_BETWEEN_BANDS), frameOf, routeOf };
}

/** Ranks that run across, unless they do not fit and those that run down come closer. */
function bestRanks(arrows: readonly Arrow[], sizes: ReadonlyMap<Box | Arrow, Size>, room: Size): Ranks {
  const across = rank(arrows, sizes, false);
  if (scaleToFit(across, room) >= 1) return across;
  const loose = rank(arrows, sizes, true);
  const down = squeezed(loose, room.width * Math.max(1, loose.height / room.height));
  return scaleToFit(down, room) > scaleToFit(across, room) ? down : across;
}

function rowsOf<Item extends Size>(items: readonly Item[], width: number): Item[][] {
  const rows: Item[][] = [];
  for (const item of items) {
    const row = rows.at(-1);
    if (row !== undefined && lengthOf([...row, item]) <= width) row.push(item);
    else rows.push([item]);
  }
  return rows;
}

function lengthOf(row: readonly Size[]): number {
  return row.reduce((length, { width }) => length + width + GAP, -GAP);
}
