import { pathOf, type Vertex } from "./graph";
import { kindOf, moduleName, nameOf } from "./names";
import { count, nounOf } from "./words";

/** One thing to draw: a vertex, a card that names several of one type, a folded module, or a group of any of these. */
export interface Box {
  readonly shape: "vertex" | "card" | "module" | "group";
  readonly kind: string;
  readonly title: string;
  readonly caption: string;
  /** The type of the resources that it is or names. */
  readonly type: string;
  /** The module that it is, or else the one that it lies in. */
  readonly module: string;
  readonly wave: number;
  readonly vertices: readonly Vertex[];
}

const MOST_ON_A_CARD = 16;

export function verticesOf(boxes: readonly Box[]): Vertex[] {
  return boxes.flatMap((box) => box.vertices);
}

/** The vertices whose names can be read in a box. */
export function namedIn({ shape, vertices }: Box): readonly Vertex[] {
  if (shape === "module" || shape === "group") return [];
  return vertices.length > MOST_ON_A_CARD ? vertices.slice(0, MOST_ON_A_CARD / 2) : vertices;
}

/** What stands for a box in an address. No two boxes of a picture share a vertex. */
export function keyOf({ vertices }: Box): string {
  return vertices[0]?.label ?? "";
}

export function vertexBox(vertex: Vertex, viewpoint: string): Box {
  const { owner, local, type } = nameOf(vertex);
  const caption = owner === viewpoint ? "" : owner || "root module";
  const { module, wave } = vertex;
  return { shape: "vertex", kind: kindOf(vertex), title: local, caption, type, module, wave, vertices: [vertex] };
}

/** A box for each vertex, but one for each module that `viewpoint` is not inside. */
export function foldModules(vertices: readonly Vertex[], viewpoint: string): Box[] {
  const open = new Set(pathOf(viewpoint));
  const holders = Map.groupBy(vertices, (vertex) => vertex.path.find((module) => !open.has(module)) ?? vertex);
  return Array.from(holders, ([holder, held]) => {
    if (typeof holder !== "string") return vertexBox(holder, viewpoint);
    const wave = held.reduce((last, vertex) => Math.max(last, vertex.wave), 0);
    const [title, caption] = [moduleName(holder), contentsOf(held)];
    return { shape: "module", kind: "module", title, caption, type: "", module: holder, wave, vertices: held };
  });
}

/** The first kind that a module holds, of those that tell most about it. */
function contentsOf(vertices: readonly Vertex[]): string {
  if (vertices.some(({ action }) => action !== "")) return "";
  const kinds = Map.groupBy(vertices, kindOf);
  const kind = ["resource", "data", "output", "variable"].find((one) => kinds.has(one));
  return kind === undefined ? "" : count(kinds.get(kind)?.length ?? 0, nounOf(kind));
}
