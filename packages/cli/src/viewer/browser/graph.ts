import type { ReasonData, VertexData, ViewerData } from "../data";

export interface Vertex extends VertexData {
  /** The address of each module around it, outermost first. */
  readonly path: readonly string[];
  /** The files of its module are not available, so it may have edges that the graph lacks. */
  readonly opaque: boolean;
  readonly needs: Edge[];
  readonly neededBy: Edge[];
}

export interface Edge {
  readonly from: Vertex;
  readonly to: Vertex;
  readonly reasons: readonly ReasonData[];
  /** The provider functions whose calls cause it. */
  readonly functions: readonly string[];
  readonly cycle: boolean;
}

export interface Graph {
  readonly vertices: readonly Vertex[];
  readonly edges: readonly Edge[];
  readonly lastWave: number;
  readonly notices: readonly string[];
}

export type Direction = "needs" | "neededBy";

export function readGraph(data: ViewerData): Graph {
  const opaque = new Set(data.opaqueModules);
  const vertices = data.vertices.map((vertex): Vertex => ({
    ...vertex,
    path: pathOf(vertex.module),
    opaque: opaque.has(vertex.module),
    needs: [],
    neededBy: [],
  }));
  const edges = data.edges.flatMap(([source, target, numbers, cycle = false]) => {
    const [from, to] = [vertices[source], vertices[target]];
    if (from === undefined || to === undefined) return [];
    const reasons = numbers.flatMap((number) => data.reasons[number] ?? []);
    const functions = [...new Set(reasons.flatMap((reason) => reason.function ?? []))];
    const edge = { from, to, reasons, functions, cycle };
    from.needs.push(edge);
    to.neededBy.push(edge);
    return edge;
  });
  const lastWave = vertices.reduce((last, { wave }) => Math.max(last, wave), 0);
  return { vertices, edges, lastWave, notices: data.notices };
}

export function pathOf(module: string): string[] {
  return Array.from(module.matchAll(/module\.[^.]+/g), (step) => module.slice(0, step.index + step[0].length));
}

/** The last call in a module's address. */
export function moduleName(module: string): string {
  return module.split(".").slice(-2).join(".");
}

export function farEnd(edge: Edge, direction: Direction): Vertex {
  return direction === "needs" ? edge.to : edge.from;
}

export function neighbours(vertices: Iterable<Vertex>, direction: Direction): Vertex[] {
  return [...new Set([...vertices].flatMap((vertex) => vertex[direction].map((edge) => farEnd(edge, direction))))];
}

/** Every vertex at the end of a path from `starts`. */
export function reach(starts: readonly Vertex[], direction: Direction): Set<Vertex> {
  const found = new Set(neighbours(starts, direction));
  for (const vertex of found) for (const edge of vertex[direction]) found.add(farEnd(edge, direction));
  return found;
}

/** The edges of each cycle. Cycles share no vertex, and each is one loop. */
export function cyclesOf({ edges }: Graph): Edge[][] {
  const pending = new Set(edges.filter(({ cycle }) => cycle));
  return Array.from(pending, (first) => {
    const loop = new Set([first]);
    for (const edge of loop) {
      pending.delete(edge);
      for (const next of [...edge.to.needs, ...edge.from.neededBy]) if (next.cycle) loop.add(next);
    }
    return [...loop];
  });
}
