import { transposed, type Frame } from "./geometry";

/** A line and its arrowhead, in SVG's notation. */
export interface Route {
  readonly path: string;
  readonly head: string;
}

const HEAD_LENGTH = 7;
const HEAD_WIDTH = 8;
/** An arrow that runs against the flow keeps this clear of the one that runs with it between the same boxes. */
const BACKWARD_SHIFT = 9;

/** A curve from one box to another. It runs straight through each lane and bends only between them, where no box is. */
export function route(from: Frame, lanes: readonly Frame[], to: Frame, isVertical: boolean): Route {
  const turned = (frame: Frame): Frame => (isVertical ? transposed(frame) : frame);
  const at = (x: number, y: number): string => (isVertical ? `${y},${x}` : `${x},${y}`);
  const [start, end] = [turned(from), turned(to)];
  const way = Math.sign(end.x - start.x) || -1;
  const shift = way > 0 ? BACKWARD_SHIFT : 0;
  const tip = end.x - (way * end.width) / 2;
  const neck = tip - way * HEAD_LENGTH;
  const notPastNeck = (x: number): number => (way > 0 ? Math.min(x, neck) : Math.max(x, neck));

  let [x, y] = [start.x + (way * start.width) / 2, start.y + shift];
  let path = `M${at(x, y)}`;
  for (const lane of [...lanes.map(turned), end]) {
    const entry = notPastNeck(lane.x - (way * lane.width) / 2);
    const level = lane.y + shift;
    if (level !== y) path += `C${at((x + entry) / 2, y)} ${at((x + entry) / 2, level)} ${at(entry, level)}`;
    [x, y] = [notPastNeck(lane.x + (way * lane.width) / 2), level];
    path += `L${at(x, y)}`;
  }
  return { path, head: `M${at(tip, y)} ${at(neck, y - HEAD_WIDTH / 2)} ${at(neck, y + HEAD_WIDTH / 2)}z` };
}

/** An arrow from a box to itself. */
export function loop({ x, y, height }: Frame): Route {
  const top = y - height / 2;
  return {
    path: `M${x + 14},${top}c0,-28 -28,-28 -28,${-HEAD_LENGTH}`,
    head: `M${x - 14},${top}l${-HEAD_WIDTH / 2},${-HEAD_LENGTH}h${HEAD_WIDTH}z`,
  };
}
