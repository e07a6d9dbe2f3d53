import { Range } from "@tfwalk/hcl/diagnostics/range";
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
  /** The newest link from what waits for it. `linksTo` lists them all. */
  lastIn: Link<T> | undefined;
  inDegree: number;
  /** `out` by target, once that is too long to search. */
  byTarget: Map<Vertex<T>, Link<T>> | undefined;
}

/** A range stands for the commonest reason, a plain reference that is written there. */
export type Cause = EdgeReason | Range;

export interface Link<T> {
  readonly from: Vertex<T>;
  readonly to: Vertex<T>;
  /** Read it through `reasonsOf`. Most links have one reason, and a list for each would double their memory. */
  because: Cause | EdgeReason[];
  /** The link to the same vertex that was made before it. A chain takes far less memory than a list for each vertex. */
  previousIn: Link<T> | undefined;
}

/** From what waits for the vertex, oldest first. */
export function linksTo<T>({ lastIn }: Vertex<T>): Link<T>[] {
  const links: Link<T>[] = [];
  for (let link = lastIn; link !== undefined; link = link.previousIn) links.push(link);
  return links.reverse();
}

/** It stops at the first, so it can be asked often of a vertex with many users. */
export function hasUser<T>({ lastIn }: Vertex<T>, isWanted: (user: T) => boolean): boolean {
  for (let link = lastIn; link !== undefined; link = link.previousIn) if (isWanted(link.from.value)) return true;
  return false;
}

/** What waits for the vertex. */
export function usersOf<T>(vertex: Vertex<T>): Vertex<T>[] {
  return linksTo(vertex).map(({ from }) => from);
}

export function reasonsOf<T>({ because }: Link<T>): EdgeReason[] {
  return Array.isArray(because) ? because : [reasonOf(because)];
}

function reasonOf(cause: Cause): EdgeReason {
  return cause instanceof Range ? { kind: "reference", range: cause } : cause;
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
      lastIn: undefined,
      inDegree: 0,
      byTarget: undefined,
    };
    this.#byId.set(id, vertex);
    this.#vertices.push(vertex);
    this.#added++;
    return vertex;
  }

  /** Two vertices have one link at most, which gathers all the reasons. */
  connect(from: Vertex<T>, to: Vertex<T>, cause: Cause): Link<T> {
    const existing = findLink(from, to);
    if (existing === undefined) return this.link(from, to, cause);
    (existing.because = reasonsOf(existing)).push(reasonOf(cause));
    return existing;
  }

  /** For two vertices that have no link yet. */
  link(from: Vertex<T>, to: Vertex<T>, because: Link<T>["because"]): Link<T> {
    const link = { from, to, because, previousIn: to.lastIn };
    from.out = appended(from.out, link);
    from.byTarget?.set(to, link);
    to.lastIn = link;
    to.inDegree++;
    return link;
  }

  /** Takes time in line with the whole graph, so remove many at once. */
  remove(removed: ReadonlySet<Vertex<T>>): void {
    if (removed.size === 0) return;
    const neighbours = new Set<Vertex<T>>();
    for (const vertex of removed) {
      this.#byId.delete(vertex.id);
      for (const { to } of vertex.out) neighbours.add(to);
      for (const user of usersOf(vertex)) neighbours.add(user);
    }
    for (const vertex of neighbours) retainLinksOf(vertex, ({ from, to }) => !removed.has(from === vertex ? to : from));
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
    for (const vertex of this.#vertices) retainLinksOf(vertex, isKept);
  }
}

function retainLinksOf<T>(vertex: Vertex<T>, isKept: (link: Link<T>) => boolean): void {
  const arriving = linksTo(vertex).filter(isKept);
  arriving.forEach((link, at) => (link.previousIn = arriving[at - 1]));
  vertex.lastIn = arriving.at(-1);
  vertex.inDegree = arriving.length;
  vertex.out = vertex.out.filter(isKept);
  vertex.byTarget = undefined;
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
  const { out } = from;
  if (out.length <= SEARCHABLE_DEGREE) {
    for (let at = 0; at < out.length; at++) if ((out[at] as Link<T>).to === to) return out[at];
    return undefined;
  }
  if (to.inDegree <= SEARCHABLE_DEGREE) {
    let link = to.lastIn;
    while (link !== undefined && link.from !== from) link = link.previousIn;
    return link;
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
      for (const neighbour of direction === "out" ? targetsOf(vertex) : usersOf(vertex)) {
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
