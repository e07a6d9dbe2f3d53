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

/** The arrows that leave the top of a box are spread over this share of it, so that each can be seen to start. */
const FAN = 0.6;
/** On a side they keep within this many pixels. Further apart, each would seem to start at one name of a card. */
const FAN_ON_A_SIDE = 20;

/**
 * A curve from one box to another. It runs straight through each lane and bends only between them, where no box is.
 * `port` is its place among the arrows that leave the box, from -0.5 to 0.5.
 */
export function route(from: Frame, lanes: readonly Frame[], to: Frame, isVertical: boolean, port: number): Route {
  const turned = (frame: Frame): Frame => (isVertical ? transposed(frame) : frame);
  const at = (x: number, y: number): string => (isVertical ? `${y},${x}` : `${x},${y}`);
  const [start, end] = [turned(from), turned(to)];
  const way = Math.sign(end.x - start.x) || -1;
  const shift = way > 0 ? BACKWARD_SHIFT : 0;
  const tip = end.x - (way * end.width) / 2;
  const neck = tip - way * HEAD_LENGTH;
  const notPastNeck = (x: number): number => (way > 0 ? Math.min(x, neck) : Math.max(x, neck));

  let [x, y] = [
    start.x + (way * start.width) / 2,
    start.y + shift + port * (isVertical ? FAN * start.height : FAN_ON_A_SIDE),
  ];
  let path = `M${at(x, y)}`;
  for (const [step, lane] of [...lanes.map(turned), end].entries()) {
    const entry = notPastNeck(lane.x - (way * lane.width) / 2);
    const level = step === 0 && lanes.length > 0 ? y : lane.y + (step >= lanes.length - 1 ? shift : 0);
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
