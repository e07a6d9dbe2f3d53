import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Arrow } from "./arrows";
import type { Box } from "./box";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `x` and `y` are its centre. */
export type Frame = Point & Size;

export interface Route {
  /** The line and its arrowhead, in SVG's notation. */
  readonly path: string;
  readonly head: string;
  readonly middle: Point;
}

export interface Layout extends Size {
  frameOf(box: Box): Frame;
  routeOf(arrow: Arrow): Route;
}

const NOWHERE: Frame = { x: 0, y: 0, width: 0, height: 0 };
const HEAD_LENGTH = 7;

/** Puts what is needed on the left, so that the walk reads from left to right. Implied arrows take no room. */
export function arrange(boxes: ReadonlyMap<Box, Size>, arrows: ReadonlyMap<Arrow, Size | undefined>): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: "RL", nodesep: 12, edgesep: 6, ranksep: 56 });
  const ids = new Map(Array.from(boxes.keys(), (box, at) => [box, `box ${at}`]));
  const idOf = (box: Box): string => ids.get(box) ?? "";
  for (const [box, size] of boxes) graph.setNode(idOf(box), { ...size });
  for (const [{ from, to, implied }, label] of arrows) {
    if (!implied && from !== to) graph.setEdge(idOf(from), idOf(to), { ...label, labelpos: "c" });
  }
  if (boxes.size > 0) layout(graph);

  const frameOf = (box: Box): Frame => ({ ...NOWHERE, ...graph.node(idOf(box)) });
  const routeOf = ({ from, to, implied }: Arrow): Route => {
    if (from === to) return loop(frameOf(from));
    const bends = implied ? [] : (graph.edge(idOf(from), idOf(to)).points?.slice(1, -1) ?? []);
    return route(frameOf(from), bends, frameOf(to));
  };
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, frameOf, routeOf };
}

/** A curve from the side of one box to the side of another, level at both ends and at each bend. */
function route(from: Frame, bends: readonly Point[], to: Frame): Route {
  const way = Math.sign(to.x - from.x) || -1;
  // An arrow that runs backward keeps clear of the one that runs forward between the same boxes.
  const drop = way > 0 ? 8 : 0;
  const start = { x: from.x + (way * from.width) / 2, y: from.y + drop };
  const end = { x: to.x - way * (to.width / 2 + HEAD_LENGTH), y: to.y + drop };
  let path = `M${start.x},${start.y}`;
  let last = start;
  for (const next of [...bends, end]) {
    const half = (last.x + next.x) / 2;
    path += `C${half},${last.y} ${half},${next.y} ${next.x},${next.y}`;
    last = next;
  }
  const head = `M${end.x},${end.y - 4}l${way * HEAD_LENGTH},4 ${-way * HEAD_LENGTH},4z`;
  return { path, head, middle: bends[Math.floor(bends.length / 2)] ?? end };
}

function loop({ x, y, height }: Frame): Route {
  const top = y - height / 2;
  return {
    path: `M${x + 14},${top}c0,-28 -28,-28 -28,${-HEAD_LENGTH}`,
    head: `M${x - 14},${top}l-4,${-HEAD_LENGTH}h8z`,
    middle: { x, y: top - 24 },
  };
}
