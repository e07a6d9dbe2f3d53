import { moduleName, pathOf, type Vertex } from "./graph";
import { count, waveRange } from "./words";

/** One thing to draw: a vertex, a folded module, or a group of either. */
export interface Box {
  readonly shape: "vertex" | "module" | "group";
  readonly kind: string;
  readonly title: string;
  readonly caption: string;
  /** The module that it is, or else the one that it lies in. */
  readonly module: string;
  readonly wave: number;
  readonly vertices: readonly Vertex[];
}

export function verticesOf(boxes: readonly Box[]): Vertex[] {
  return boxes.flatMap((box) => box.vertices);
}

export function vertexBox(vertex: Vertex, viewpoint: string): Box {
  const { kind, module, wave, name } = vertex;
  const caption = module === viewpoint ? "" : module || "root module";
  const title = kind === "module" && !vertex.bookkeeping ? `${name} (expand)` : name;
  return { shape: "vertex", kind, title, caption, module, wave, vertices: [vertex] };
}

/** A box for each vertex, but one for each module that `viewpoint` is not inside. */
export function foldModules(vertices: readonly Vertex[], viewpoint: string): Box[] {
  const open = new Set(pathOf(viewpoint));
  const holders = Map.groupBy(vertices, (vertex) => vertex.path.find((module) => !open.has(module)) ?? vertex);
  return Array.from(holders, ([holder, held]) => {
    if (typeof holder !== "string") return vertexBox(holder, viewpoint);
    const wave = held.reduce((last, vertex) => Math.max(last, vertex.wave), 0);
    const caption = `${count(held.length, "node")} · ${waveRange(held)}`;
    return {
      shape: "module",
      kind: "module",
      title: moduleName(holder),
      caption,
      module: holder,
      wave,
      vertices: held,
    };
  });
}
