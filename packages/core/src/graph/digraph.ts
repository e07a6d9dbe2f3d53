import type { EdgeReason } from "./graph";

export interface Vertex<T> {
  readonly id: string;
  readonly value: T;
  /** Its place in `vertices`, so that an algorithm can keep its notes in an array. */
  index: number;
  /** Set by `numberWaves`. */
  wave: number;
  /** To what it waits for. */
  out: Link<T>[];
  /** From what waits for it. */
  in: Link<T>[];
  /** `out` by target, once that is too long to search. */
  byTarget: Map<Vertex<T>, Link<T>> | undefined;
}

export interface Link<T> {
  readonly from: Vertex<T>;
  readonly to: Vertex<T>;
  /** Read it through `reasonsOf`. Most links have one reason, and a list for each would double their memory. */
  because: EdgeReason | EdgeReason[];
}

export function reasonsOf<T>({ because }: Link<T>): EdgeReason[] {
  return Array.isArray(because) ? because : [because];
}

const SEARCHABLE_DEGREE = 12;
/** `appended` never changes it. */
const NO_LINKS: never[] = [];

/** The form that graphs are built and analysed in: following a pointer costs far less than looking up a name. */
export class Digraph<T> {
  readonly #byId = new Map<string, Vertex<T>>();
  #vertices: Vertex<T>[] = [];
  #added = 0;

  /** How many vertices it has ever had. */
  get added(): number {
    return this.#added;
  }

  /** In the order that they were added. */
  get vertices(): readonly Vertex<T>[] {
    return this.#vertices;
  }

  get(id: string): Vertex<T> | undefined {
    return this.#byId.get(id);
  }

  add(id: string, value: T): Vertex<T> {
    const vertex: Vertex<T> = {
      id,
      value,
      index: this.#vertices.length,
      wave: 0,
      out: NO_LINKS,
      in: NO_LINKS,
      byTarget: undefined,
    };
    this.#byId.set(id, vertex);
    this.#vertices.push(vertex);
    this.#added++;
    return vertex;
  }

  /** Two vertices have one link at most, which gathers all the reasons. */
  connect(from: Vertex<T>, to: Vertex<T>, reason: EdgeReason): Link<T> {
    const existing = findLink(from, to);
    if (existing === undefined) return this.link(from, to, reason);
    (existing.because = reasonsOf(existing)).push(reason);
    return existing;
  }

  /** For two vertices that have no link yet. */
  link(from: Vertex<T>, to: Vertex<T>, because: Link<T>["because"]): Link<T> {
    const link = { from, to, because };
    from.out = appended(from.out, link);
    from.byTarget?.set(to, link);
    to.in = appended(to.in, link);
    return link;
  }

  /** Takes time in line with the whole graph, so remove many at once. */
  remove(removed: ReadonlySet<Vertex<T>>): void {
    if (removed.size === 0) return;
    const neighbours = new Set<Vertex<T>>();
    for (const vertex of removed) {
      this.#byId.delete(vertex.id);
      for (const { to } of vertex.out) neighbours.add(to);
      for (const { from } of vertex.in) neighbours.add(from);
    }
    for (const vertex of neighbours) {
      vertex.out = vertex.out.filter(({ to }) => !removed.has(to));
      vertex.in = vertex.in.filter(({ from }) => !removed.has(from));
      vertex.byTarget = undefined;
    }
    this.#vertices = this.#vertices.filter((vertex) => !removed.has(vertex));
    this.#vertices.forEach((vertex, index) => (vertex.index = index));
  }

  /** A graph of the same vertices, each at the same index, with these of its links. */
  copy(links: Iterable<Link<T>> = this.#vertices.flatMap(({ out }) => out)): Digraph<T> {
    const graph = new Digraph<T>();
    const copies = this.#vertices.map(({ id, value }) => graph.add(id, value));
    graph.#added = this.#added;
    for (const { from, to, because } of links) {
      graph.link(
        copies[from.index] as Vertex<T>,
        copies[to.index] as Vertex<T>,
        Array.isArray(because) ? [...because] : because,
      );
    }
    return graph;
  }

  retainLinks(isKept: (link: Link<T>) => boolean): void {
    for (const vertex of this.#vertices) {
      vertex.out = vertex.out.filter(isKept);
      vertex.in = vertex.in.filter(isKept);
      vertex.byTarget = undefined;
    }
  }
}

/** A push makes room for 17, and most vertices have three links or fewer. */
function appended<Item>(items: Item[], item: Item): Item[] {
  const { length } = items;
  if (length === 0) return [item];
  if (length === 1) return [items[0] as Item, item];
  if (length === 2) return [items[0] as Item, items[1] as Item, item];
  if (length === 3) return [items[0] as Item, items[1] as Item, items[2] as Item, item];
  items.push(item);
  return items;
}

function findLink<T>(from: Vertex<T>, to: Vertex<T>): Link<T> | undefined {
  const { in: arriving } = to;
  const { out: leaving } = from;
  const shorter = arriving.length < leaving.length ? arriving : leaving;
  const { length } = shorter;
  if (length <= SEARCHABLE_DEGREE) {
    for (let at = 0; at < length; at++) {
      const link = shorter[at] as Link<T>;
      if (link.to === to && link.from === from) return link;
    }
    return undefined;
  }
  from.byTarget ??= new Map(from.out.map((link) => [link.to, link]));
  return from.byTarget.get(to);
}

/** `starts`, and all that they wait for (`out`) or that wait for them (`in`), at most `depth` links away. */
export function reach<T>(starts: Iterable<Vertex<T>>, direction: "out" | "in", depth = Infinity): Set<Vertex<T>> {
  const reached = new Set(starts);
  let frontier = [...reached];
  for (let distance = 0; distance < depth && frontier.length > 0; distance++) {
    const next: Vertex<T>[] = [];
    for (const vertex of frontier) {
      for (const link of vertex[direction]) {
        const neighbour = direction === "out" ? link.to : link.from;
        if (reached.has(neighbour)) continue;
        reached.add(neighbour);
        next.push(neighbour);
      }
    }
    frontier = next;
  }
  return reached;
}

export function targetsOf<T>({ out }: Vertex<T>): Vertex<T>[] {
  return out.map(({ to }) => to);
}
