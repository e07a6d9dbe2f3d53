import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import type { Arrow } from "./arrows";
import type { Box } from "./box";
import { NOWHERE, type Frame, type Point, type Size } from "./geometry";

export interface Ranks extends Size {
  readonly isVertical: boolean;
  readonly frames: ReadonlyMap<Box | Arrow, Frame>;
  /** For each arrow, where it crosses each rank and its label. */
  readonly lanes: ReadonlyMap<Arrow, readonly Frame[]>;
}

/** Places the ends of some arrows in ranks. What is needed comes first, so the walk reads rightward or downward. */
export function rank(arrows: readonly Arrow[], sizes: ReadonlyMap<Box | Arrow, Size>, isVertical: boolean): Ranks {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({
    rankdir: isVertical ? "BT" : "RL",
    nodesep: isVertical ? 18 : 12,
    edgesep: 8,
    ranksep: isVertical ? 42 : 60,
  });
  const boxes = [...new Set(arrows.flatMap(({ from, to }) => [from, to]))];
  const idOf = (box: Box): string => `box ${boxes.indexOf(box)}`;
  // dagre starts from the last edge, so this keeps boxes in their order wherever crossings allow.
  const links = arrows.filter(({ from, to }) => from !== to).reverse();
  for (const box of boxes) graph.setNode(idOf(box), { ...NOWHERE, ...sizes.get(box) });
  for (const arrow of links) graph.setEdge(idOf(arrow.from), idOf(arrow.to), { ...sizes.get(arrow), labelpos: "c" });
  if (boxes.length > 0) layout(graph);

  const frames = new Map<Box | Arrow, Frame>(boxes.map((box) => [box, { ...NOWHERE, ...graph.node(idOf(box)) }]));
  const rankAt = ({ x, y }: Point): number => Math.round(isVertical ? y : x);
  const depths = new Map<number, number>();
  for (const frame of frames.values()) {
    depths.set(rankAt(frame), Math.max(depths.get(rankAt(frame)) ?? 0, isVertical ? frame.height : frame.width));
  }

  const lanes = new Map<Arrow, Frame[]>();
  for (const arrow of links) {
    const { points = [], ...placed } = graph.edge(idOf(arrow.from), idOf(arrow.to));
    const label = sizes.has(arrow) ? { ...NOWHERE, ...placed } : undefined;
    if (label !== undefined) frames.set(arrow, label);
    const stops = [frames.get(arrow.from) ?? NOWHERE, ...points.slice(1, -1), frames.get(arrow.to) ?? NOWHERE];
    const laneAt = (stop: Point): Frame[] => {
      const depth = depths.get(rankAt(stop));
      if (depth !== undefined)
        return [{ x: stop.x, y: stop.y, width: isVertical ? 0 : depth, height: isVertical ? depth : 0 }];
      return label !== undefined && rankAt(label) === rankAt(stop) ? [label] : [];
    };
    lanes.set(arrow, stops.flatMap(laneAt));
  }
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, isVertical, frames, lanes };
}
