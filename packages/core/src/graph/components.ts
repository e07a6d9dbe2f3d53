import type { Vertex } from "./digraph";

interface Visit<T> {
  readonly vertex: Vertex<T>;
  /** Its place on the stack of vertices that have no component yet. */
  readonly place: number;
  /** The lowest place that it leads back to; Infinity once it has a component. */
  low: number;
  nextLink: number;
}

/** The strongly connected components, each after all that it waits for. Tarjan's algorithm, with no recursion: O(V + E). */
export function componentsOf<T>(vertices: readonly Vertex<T>[]): Vertex<T>[][] {
  const components: Vertex<T>[][] = [];
  const visits = new Array<Visit<T> | undefined>(vertices.length);
  const unplaced: Visit<T>[] = [];
  const path: Visit<T>[] = [];

  const enter = (vertex: Vertex<T>): void => {
    const visit = { vertex, place: unplaced.length, low: unplaced.length, nextLink: 0 };
    visits[vertex.index] = visit;
    unplaced.push(visit);
    path.push(visit);
  };

  const leave = (visit: Visit<T>): void => {
    path.pop();
    const parent = path[path.length - 1];
    if (parent !== undefined && visit.low < visit.place) {
      parent.low = Math.min(parent.low, visit.low);
      return;
    }
    const members = unplaced.splice(visit.place);
    for (const member of members) member.low = Infinity;
    components.push(members.map(({ vertex }) => vertex));
  };

  for (const start of vertices) {
    if (visits[start.index] === undefined) enter(start);
    for (let visit = path[0]; visit !== undefined; visit = path[path.length - 1]) {
      const link = visit.vertex.out[visit.nextLink++];
      const earlier = link && visits[link.to.index];
      if (link === undefined) leave(visit);
      else if (earlier === undefined) enter(link.to);
      else visit.low = Math.min(visit.low, earlier.low);
    }
  }
  return components;
}
