import { foldModules, vertexBox, verticesOf, type Box } from "./box";
import { moduleName, neighbours, pathOf, type Direction, type Edge, type Graph, type Vertex } from "./graph";
import { foldGroups } from "./groups";

/** A part of the graph that is small enough, once folded, to be read as one picture. */
export interface Scope {
  readonly title: string;
  readonly parent: Scope | undefined;
  /** The module from which names are given. */
  readonly viewpoint: string;
  readonly boxes: readonly Box[];
  /** What lies outside the scope and touches it. */
  readonly margin: readonly Box[];
  /** In a crowded scope, boxes that touch nearly all others. They stand above and below the rest, with no arrows. */
  readonly head: ReadonlySet<Box>;
  readonly foot: ReadonlySet<Box>;
}

const ROOM = 52;
const ROOM_IN_MARGIN = 6;
const ROOM_ON_EACH_SIDE = 16;
const RINGS = 3;
const CROWD = 24;
const UNFRAMED = { margin: [], head: new Set<Box>(), foot: new Set<Box>() };

export function moduleScope(graph: Graph, module: string): Scope {
  const vertices = graph.vertices.filter(({ path }) => module === "" || path.includes(module));
  return {
    title: moduleName(module) || "root module",
    // A getter, so that only the modules that the user goes up to are folded.
    get parent() {
      return module === "" ? undefined : moduleScope(graph, pathOf(module).at(-2) ?? "");
    },
    ...framed(foldModules(vertices, module), module),
  };
}

export function groupScope(group: Box, parent: Scope): Scope {
  const { viewpoint } = parent;
  const modules = foldModules(group.vertices, viewpoint);
  const isOfModules = group.kind === "module" && modules.length > 1;
  const boxes = isOfModules ? modules : group.vertices.map((vertex) => vertexBox(vertex, viewpoint));
  return { title: group.title, parent, ...framed(boxes, viewpoint) };
}

/** The ends of some edges, such as those of a cycle. */
export function edgeScope(graph: Graph, title: string, edges: readonly Edge[]): Scope {
  const vertices = [...new Set(edges.flatMap(({ from, to }) => [from, to]))];
  return { title, parent: moduleScope(graph, ""), viewpoint: "", boxes: fitted(vertices, ROOM, ""), ...UNFRAMED };
}

/** One vertex, with as much of what it needs and of what needs it as there is room for. */
export function vertexScope(graph: Graph, vertex: Vertex): Scope {
  const viewpoint = vertex.module;
  const taken = new Set([vertex]);
  const side = (direction: Direction): Box[] => {
    const found: Vertex[] = [];
    let ring = [vertex];
    for (let depth = 0; depth < RINGS; depth++) {
      const next = neighbours(ring, direction).filter((other) => !taken.has(other));
      ring = next.filter(({ bookkeeping }) => !bookkeeping || vertex.bookkeeping);
      if (depth > 0 && found.length + ring.length > ROOM_ON_EACH_SIDE) break;
      for (const other of ring) found.push(other);
      for (const other of ring) taken.add(other);
    }
    return fitted(found, ROOM_ON_EACH_SIDE, viewpoint);
  };
  const boxes = [vertexBox(vertex, viewpoint), ...side("needs"), ...side("neededBy")];
  return { title: vertex.name, parent: moduleScope(graph, viewpoint), viewpoint, boxes, ...UNFRAMED };
}

function framed(inside: readonly Box[], viewpoint: string): Omit<Scope, "title" | "parent"> {
  const vertices = verticesOf(inside);
  const taken = new Set(vertices);
  const side = (direction: Direction): Box[] => {
    const outside = neighbours(vertices, direction).filter((other) => !other.bookkeeping && !taken.has(other));
    for (const other of outside) taken.add(other);
    return fitted(outside, ROOM_IN_MARGIN, viewpoint);
  };
  const [before, boxes, after] = [side("needs"), foldGroups(inside, ROOM), side("neededBy")];
  const margin = [...before, ...after];
  if (boxes.length + margin.length <= CROWD) return { ...UNFRAMED, viewpoint, boxes, margin };
  const isMixed = boxes.some(({ kind }) => kind !== boxes[0]?.kind);
  const last = boxes.filter((box) => isMixed && comesLast(box));
  const first = boxes.filter((box) => isMixed && comesFirst(box) && !comesLast(box));
  return { viewpoint, boxes, margin, head: new Set([...before, ...first]), foot: new Set([...last, ...after]) };
}

function comesFirst({ kind, shape }: Box): boolean {
  return kind === "variable" || kind === "provider" || (kind === "module" && shape === "vertex");
}

function comesLast({ kind, vertices }: Box): boolean {
  return kind === "output" || vertices.every(({ bookkeeping }) => bookkeeping);
}

function fitted(vertices: readonly Vertex[], room: number, viewpoint: string): Box[] {
  if (vertices.length <= room) return vertices.map((vertex) => vertexBox(vertex, viewpoint));
  return foldGroups(foldModules(vertices, viewpoint), room);
}
