import { foldModules, keyOf, vertexBox, verticesOf, type Box } from "./box";
import { foldCards } from "./cards";
import { isCall, isFolded } from "./folding";
import { neighbours, pathOf, reach, verticesIn, type Direction, type Graph, type Vertex } from "./graph";
import { foldGroups } from "./groups";
import { kindOf, moduleName, nameOf } from "./names";
import { modulePlace, type ModulePlace, type Place } from "./place";
import { count, nounOf } from "./words";

/** A part of the graph that is small enough, once folded, to be read as one picture. */
export interface Scope {
  /** The way down from the top, ending with this scope. */
  readonly trail: readonly { readonly title: string; readonly place: Place }[];
  /** The module from which names are given. */
  readonly viewpoint: string;
  /** All that it is about, drawn or not. */
  readonly vertices: readonly Vertex[];
  readonly boxes: readonly Box[];
  /** Its arrows lead through locals, variables and the like. */
  readonly folds: boolean;
  /** What lies outside the scope and touches it. */
  readonly outside: Readonly<Record<Direction, readonly Vertex[]>>;
  /** The boxes of `outside`. A crowded picture has none. */
  readonly margin: readonly Box[];
}

type Contents = Pick<Scope, "trail" | "viewpoint" | "vertices" | "boxes" | "folds">;

const ROOM = 52;
const ROOM_IN_MARGIN = 6;
const ROOM_ON_EACH_SIDE = 40;
const ROOM_FOR_FURTHER_RINGS = 16;
const MOST_NAMED = 400;
const MOST_CARDS = 80;
/** A change of up to this many steps is drawn whole, across its modules. */
const MOST_ACROSS_MODULES = 120;
const RINGS = 3;
export const CROWD = 24;
const NO_MARGIN = { outside: { needs: [], neededBy: [] }, margin: [] };

export function scopeOf(graph: Graph, place: Place): Scope {
  const plain = (title: string, viewpoint: string, vertices: readonly Vertex[], boxes: readonly Box[]): Scope => {
    const trail = [...trailTo(graph, modulePlace(viewpoint)), { title, place }];
    return { trail, viewpoint, vertices, boxes, folds: false, ...NO_MARGIN };
  };
  switch (place.kind) {
    case "module":
      return withMargin(place.groups.reduce((parent, key) => opened(graph, parent, key), moduleContents(graph, place)));
    case "neighbours": {
      const boxes = around(place.vertex);
      return plain(nameOf(place.vertex).local, place.vertex.module, verticesOf(boxes), boxes);
    }
    case "cycle":
      return plain("Cycle", "", place.cycle.members, fitted(place.cycle.members, ROOM, ""));
    case "function": {
      const calls = graph.vertices.flatMap(({ needs }) => needs.filter(isCall));
      const ends = calls.flatMap(({ from, to, functions }) => (functions.includes(place.name) ? [from, to] : []));
      return plain(place.name, "", [...new Set(ends)], fitted([...new Set(ends)], ROOM, ""));
    }
  }
}

function trailTo({ subject }: Graph, place: ModulePlace): Scope["trail"] {
  const top = subject === "roots" ? "all deployments" : "root module";
  return ["", ...pathOf(place.module)].map((module) => ({
    title: moduleName(module) || top,
    place: modulePlace(module, place),
  }));
}

function moduleContents(graph: Graph, place: ModulePlace): Contents {
  const { module: viewpoint, allSteps, only } = place;
  const [trail, vertices] = [trailTo(graph, place), verticesIn(graph, viewpoint)];
  const depth = trail.length - 1;
  const boxesOf = (keeps: (vertex: Vertex) => boolean): Box[] =>
    foldModules(
      vertices.filter((vertex) => vertex.path.length > depth || keeps(vertex)),
      viewpoint,
    );
  if (only !== undefined) {
    const boxes = boxesOf((vertex) => kindOf(vertex) === only).filter(({ kind }) => kind === only);
    const last = { title: count(boxes.length, nounOf(only)), place: { ...place, groups: [] } };
    const folds = !allSteps && verticesOf(boxes).some(({ isMain }) => isMain);
    return { trail: [...trail, last], viewpoint, vertices: verticesOf(boxes), boxes: packed(graph, boxes), folds };
  }
  // A module that has neither resources nor modules has only its values to show.
  const folds = !allSteps && (graph.isChange || vertices.some(({ isMain, path }) => isMain || path.length > depth));
  const boxes = boxesOf((vertex) => (folds ? !isFolded(vertex) : allSteps || kindOf(vertex) !== "order"));
  return {
    trail,
    viewpoint,
    vertices,
    boxes: packed(graph, folds && graph.isChange ? changed(boxes, viewpoint) : boxes),
    folds,
  };
}

/** Leaves out the modules in which nothing changes, and opens the others if there is room. */
function changed(boxes: readonly Box[], viewpoint: string): Box[] {
  const steps = verticesOf(boxes).filter((vertex) => !isFolded(vertex));
  if (steps.length <= MOST_ACROSS_MODULES) return steps.map((step) => vertexBox(step, viewpoint));
  return boxes.filter(({ vertices }) => !vertices.every(isFolded));
}

/** An address from an older page may name a group that is gone. It then leads to what would hold that group. */
function opened(graph: Graph, parent: Contents, key: string): Contents {
  const { viewpoint, trail } = parent;
  const group = parent.boxes.find((box) => (box.shape === "group" || box.shape === "card") && keyOf(box) === key);
  const above = trail.at(-1)?.place;
  if (group === undefined || above?.kind !== "module") return parent;
  const { title, kind, vertices } = group;
  const boxes = kind === "module" ? foldModules(vertices, viewpoint) : vertices.map((one) => vertexBox(one, viewpoint));
  const place = { ...above, groups: [...above.groups, key] };
  return { ...parent, trail: [...trail, { title, place }], vertices, boxes: packed(graph, boxes) };
}

/** Resources keep their names, on cards, for as long as the picture can hold them. */
function packed(graph: Graph, boxes: readonly Box[]): Box[] {
  const typed = boxes.filter(({ type }) => type !== "");
  const cards = typed.length > 0 && typed.length <= MOST_NAMED ? foldCards(graph, typed) : [];
  const isOneCard = cards.length === 1 && typed.length === boxes.length;
  if (cards.length === 0 || cards.length > MOST_CARDS || isOneCard) return foldGroups(boxes, ROOM);
  const others = boxes.filter(({ type }) => type === "");
  return [...cards, ...foldGroups(others, ROOM)];
}

function withMargin(contents: Contents): Scope {
  const { vertices, boxes, folds, viewpoint } = contents;
  if (contents.trail.length === 1) return { ...contents, ...NO_MARGIN };
  const inside = new Set(vertices);
  const passes = (vertex: Vertex): boolean => folds && isFolded(vertex);
  const side = (direction: Direction): Vertex[] =>
    [...reach(verticesOf(boxes), direction, passes)].filter(
      (other) => !inside.has(other) && !passes(other) && kindOf(other) !== "order",
    );
  const outside = { needs: side("needs"), neededBy: side("neededBy") };
  const needed = new Set(outside.needs);
  const sides = [outside.needs, outside.neededBy.filter((other) => !needed.has(other))];
  const margin = boxes.length > CROWD ? [] : sides.flatMap((others) => fitted(others, ROOM_IN_MARGIN, viewpoint));
  return { ...contents, outside, margin };
}

/** One vertex, all that it needs and that needs it, and as much beyond those as there is room for. */
function around(vertex: Vertex): Box[] {
  const taken = new Set([vertex]);
  const side = (direction: Direction): Box[] => {
    const found: Vertex[] = [];
    let ring = [vertex];
    for (let depth = 0; depth < RINGS; depth++) {
      const next = neighbours(ring, direction).filter((other) => !taken.has(other));
      ring = next.filter(({ bookkeeping }) => !bookkeeping || (depth === 0 && direction === "needs"));
      if (depth > 0 && found.length + ring.length > ROOM_FOR_FURTHER_RINGS) break;
      for (const other of ring) found.push(other);
      for (const other of ring) taken.add(other);
    }
    return fitted(found, ROOM_ON_EACH_SIDE, vertex.module);
  };
  return [vertexBox(vertex, vertex.module), ...side("needs"), ...side("neededBy")];
}

function fitted(vertices: readonly Vertex[], room: number, viewpoint: string): Box[] {
  if (vertices.length <= room) return vertices.map((vertex) => vertexBox(vertex, viewpoint));
  return foldGroups(foldModules(vertices, viewpoint), room);
}
