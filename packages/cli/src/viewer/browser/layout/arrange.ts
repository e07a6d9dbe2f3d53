import { flowOf } from "./flow";
import { NOWHERE, type Frame, type Size } from "./geometry";
import { loop, route, type Route } from "./route";
import { shelve } from "./shelves";
import type { GridLink } from "./slots";

/** What the layout needs to know of an arrow. */
export interface Connector<Item> {
  readonly from: Item;
  readonly to: Item;
  /** It does not shape the picture, and goes straight to its end when it is shown. */
  readonly hidden: boolean;
  /** It runs against the flow. Without such arrows, the others form no ring. */
  readonly backward: boolean;
}

export interface Layout<Item> extends Size {
  /** Of an item, or of the label of an arrow. */
  frameOf(item: Item | Connector<Item>): Frame;
  routeOf(arrow: Connector<Item>): Route;
}

const GAP_ABOVE_SHELVES = 24;

/**
 * Puts the items that drawn arrows touch in layers, and the others on shelves below them. An arrow that has a size has
 * a label, which takes a place in the layers as an item does.
 */
export function arrange<Item>(
  items: readonly Item[],
  arrows: readonly Connector<Item>[],
  sizes: ReadonlyMap<Item | Connector<Item>, Size>,
  room: Size,
): Layout<Item> {
  type Placed = Item | Connector<Item>;
  const sizeOf = (item: Placed): Size => sizes.get(item) ?? NOWHERE;
  const linksOf = (arrow: Connector<Item>): GridLink<Placed>[] => {
    const link = (from: Placed, to: Placed): GridLink<Placed> =>
      arrow.backward ? { from: to, to: from, isReversed: true } : { from, to, isReversed: false };
    return sizes.has(arrow) ? [link(arrow.from, arrow), link(arrow, arrow.to)] : [link(arrow.from, arrow.to)];
  };
  const drawn = arrows.filter(({ hidden, from, to }) => !hidden && from !== to);
  const links = new Map(drawn.map((arrow) => [arrow, linksOf(arrow)]));
  const joined = new Set(drawn.flatMap(({ from, to }) => [from, to]));
  const loose = items.filter((item) => !joined.has(item));

  const gap = loose.length > 0 && drawn.length > 0 ? GAP_ABOVE_SHELVES : 0;
  const heightLeft = Math.max(room.height / 2, room.height - gap - shelve(loose, sizeOf, room.width).height);
  const flow =
    drawn.length > 0 ? flowOf([...links.values()].flat(), sizeOf, { ...room, height: heightLeft }) : undefined;
  const shelfWidth = Math.min(
    room.width,
    loose.reduce((sum, item) => sum + sizeOf(item).width + GAP_ABOVE_SHELVES, 0),
  );
  const width = Math.max(1, flow?.width ?? 0, shelfWidth, ...loose.map((item) => sizeOf(item).width));
  const shelves = shelve<Placed>(loose, sizeOf, width);

  const shelfTop = (flow?.height ?? 0) + gap;
  const centred = (frame: Frame): Frame => ({ ...frame, x: frame.x + (width - (flow?.width ?? 0)) / 2 });
  const frameOf = (item: Placed): Frame => {
    const shelved = shelves.frames.get(item);
    return shelved ? { ...shelved, y: shelved.y + shelfTop } : centred(flow?.frames.get(item) ?? NOWHERE);
  };
  const lanesOf = (arrow: Connector<Item>): Frame[] =>
    (links.get(arrow) ?? []).flatMap((link, at) => {
      const crossed = flow?.lanes.get(link) ?? [];
      return (link.isReversed ? crossed.toReversed() : crossed).slice(at).map(centred);
    });
  const leaving = Map.groupBy(drawn, ({ from }) => from);
  const routeOf = (arrow: Connector<Item>): Route => {
    const { from, to } = arrow;
    if (from === to) return loop(frameOf(from));
    const isVertical = flow?.isVertical !== false || !joined.has(from) || !joined.has(to);
    const aim = (one: Connector<Item>): number => lanesOf(one)[1]?.[isVertical ? "x" : "y"] ?? 0;
    const fan = (leaving.get(from) ?? []).filter(({ backward }) => !backward).sort((a, b) => aim(a) - aim(b));
    const port = fan.includes(arrow) ? (fan.indexOf(arrow) + 0.5) / fan.length - 0.5 : 0;
    return route(frameOf(from), lanesOf(arrow), frameOf(to), isVertical, port);
  };
  return { width, height: Math.max(1, shelfTop + shelves.height), frameOf, routeOf };
}
