import { align } from "./align";
import { NOWHERE, scaleToFit, transposed, type Frame, type Size } from "./geometry";
import { layersOf } from "./layers";
import { gridOf, heightOf, widthOf, type Grid, type GridLink, type Slot } from "./slots";
import { untangle } from "./untangle";

/** Items in layers. What is needed comes first, so the walk reads rightward or downward. */
export interface Flow<Item> extends Size {
  readonly isVertical: boolean;
  readonly frames: ReadonlyMap<Item, Frame>;
  /** For each link, where it crosses each layer, from `from` to `to`. */
  readonly lanes: ReadonlyMap<GridLink<Item>, readonly Frame[]>;
}

/** A choice of layers. Its sizes are transposed where it is vertical, so that its layers are always columns. */
interface Draft<Item> extends Size {
  readonly isVertical: boolean;
  readonly grid: Grid<Item>;
  readonly room: Size;
}

/** The limits to try on the length of a layer, as shares of the room. The loosest comes first, and wins a tie. */
const LIMITS = [Infinity, 3, 2, 1.6, 1.3, 1.15, 1, 0.92, 0.85, 0.78, 0.7];
/** Boxes are wide and flat, so arrows between rows run nearly level and are harder to follow than those between columns. */
const WORTH_OF_ROWS = 0.8;
const [NARROWEST_GUTTER, WIDEST_GUTTER] = [38, 96];

/** Tries both directions and several lengths of layer, and takes what can be shown largest. */
export function flowOf<Item>(links: readonly GridLink<Item>[], sizeOf: (item: Item) => Size, room: Size): Flow<Item> {
  const drafts = [false, true].flatMap((isVertical) => {
    const turned = (size: Size): Size => (isVertical ? transposed({ ...NOWHERE, ...size }) : size);
    const turnedSizeOf = (item: Item): Size => turned(sizeOf(item));
    return LIMITS.map((limit): Draft<Item> => {
      const grid = gridOf(layersOf(links, turnedSizeOf, limit * turned(room).height), links, turnedSizeOf);
      const width = grid.columns.reduce((sum, column) => sum + widthOf(column) + NARROWEST_GUTTER, -NARROWEST_GUTTER);
      return { isVertical, grid, room: turned(room), width, height: Math.max(...grid.columns.map(heightOf)) };
    });
  });
  return finished(drafts.reduce((best, draft) => (scaleOf(draft) > scaleOf(best) ? draft : best)));
}

function scaleOf<Item>(draft: Draft<Item>): number {
  return Math.min(1, scaleToFit(draft, draft.room)) * (draft.isVertical ? WORTH_OF_ROWS : 1);
}

/** Spends the room that is left over on wider gutters and straighter arrows. */
function finished<Item>(draft: Draft<Item>): Flow<Item> {
  const { isVertical, grid, room } = draft;
  const spare = Math.max(0, room.width - draft.width) / grid.columns.length;
  const gutter = Math.min(WIDEST_GUTTER, NARROWEST_GUTTER + spare);
  untangle(grid.columns);
  align(grid.columns, Math.max(draft.height, room.height));

  const slots = grid.columns.flat();
  const top = Math.min(...slots.map(({ y, height }) => y - height / 2));
  const bottom = Math.max(...slots.map(({ y, height }) => y + height / 2));
  const crossings = new Map<Slot, Frame>();
  let left = 0;
  for (const column of grid.columns) {
    const width = widthOf(column);
    for (const slot of column) crossings.set(slot, { x: left + width / 2, y: slot.y - top, width, height: 0 });
    left += width + gutter;
  }

  const turned = (frame: Frame): Frame => (isVertical ? transposed(frame) : frame);
  const laneOf = (slot: Slot): Frame => turned(crossings.get(slot) ?? NOWHERE);
  const frameOf = (slot: Slot): Frame =>
    turned({ ...(crossings.get(slot) ?? NOWHERE), width: slot.width, height: slot.height });
  const { width, height } = turned({ ...NOWHERE, width: left - gutter, height: bottom - top });
  return {
    width,
    height,
    isVertical,
    frames: new Map(Array.from(grid.slots, ([item, slot]) => [item, frameOf(slot)])),
    lanes: new Map(Array.from(grid.paths, ([link, path]) => [link as GridLink<Item>, path.map(laneOf)])),
  };
}
