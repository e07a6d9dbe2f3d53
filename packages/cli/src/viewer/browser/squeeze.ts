import type { Arrow } from "./arrows";
import type { Frame } from "./geometry";
import type { Ranks } from "./ranks";

const GAP = 12;

/**
 * Narrows ranks that run downward, as near to `wanted` as the fullest allows, and keeps the order within each. dagre
 * spends width freely to keep long arrows straight, which would shrink the text past reading.
 */
export function squeezed(ranks: Ranks, wanted: number): Ranks {
  const bends = [...ranks.lanes.values()].flatMap((lanes) => lanes.slice(1, -1));
  const rows = [...Map.groupBy(new Set([...ranks.frames.values(), ...bends]), ({ y }) => Math.round(y)).values()];
  const width = Math.max(wanted, ...rows.map((row) => row.reduce((sum, frame) => sum + frame.width + GAP, -GAP)));
  if (width >= ranks.width) return ranks;

  const centres = new Map<Frame, number>();
  for (const row of rows) {
    let edge = 0;
    for (const frame of row.sort((a, b) => a.x - b.x)) {
      const centre = Math.max((frame.x * width) / ranks.width, edge + frame.width / 2);
      centres.set(frame, centre);
      edge = centre + frame.width / 2 + GAP;
    }
    edge = width;
    for (const frame of row.reverse()) {
      const centre = Math.min(centres.get(frame) ?? 0, edge - frame.width / 2);
      centres.set(frame, centre);
      edge = centre - frame.width / 2 - GAP;
    }
  }

  const moved = (frame: Frame, like = frame): Frame => ({ ...frame, x: centres.get(like) ?? frame.x });
  const movedLanes = ({ from, to }: Arrow, lanes: readonly Frame[]): Frame[] =>
    lanes.map((lane, at) =>
      moved(lane, at === 0 ? ranks.frames.get(from) : at === lanes.length - 1 ? ranks.frames.get(to) : lane),
    );
  return {
    ...ranks,
    width,
    frames: new Map(Array.from(ranks.frames, ([item, frame]) => [item, moved(frame)])),
    lanes: new Map(Array.from(ranks.lanes, ([arrow, lanes]) => [arrow, movedLanes(arrow, lanes)])),
  };
}
