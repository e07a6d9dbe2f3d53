import type { Link, Vertex } from "./digraph";

/** The bits that all the sets together may need: 16 MiB. */
const MOST_BITS = 2 ** 27;

/**
 * The links that no longer path implies, in a graph with no cycle whose waves are numbered. Undefined where the graph
 * is too large for this way, which keeps all that each vertex reaches as the bits of one integer. The runtime joins two
 * of those in native code, so it is quick from the first vertex on.
 */
export function essentialByClosure<T>(vertices: readonly Vertex<T>[]): Link<T>[] | undefined {
  const waves: Vertex<T>[][] = [];
  let shared = 0;
  vertices.forEach((vertex) => {
    (waves[vertex.wave - 1] ??= []).push(vertex);
    if (hasBit(vertex)) shared++;
  });
  if (shared * vertices.length > MOST_BITS) return undefined;

  const reaches = new Array<bigint>(vertices.length).fill(0n);
  const kept = vertices.map(({ out }) => out);
  // A set is let go after its last reader, so that most are collected young.
  const readers = new Int32Array(vertices.length);
  let nextBit = 1n;
  const settle = (vertex: Vertex<T>): void => {
    const { out, index } = vertex;
    let reached = 0n;
    let implied: Set<Link<T>> | undefined;
    // Only a target of a higher wave can lead to another, so a target that adds nothing is reached already.
    const links = highestFirst(out);
    for (let at = 0; at < links.length; at++) {
      const link = links[at] as Link<T>;
      const before = reached;
      const target = link.to.index;
      const more = reaches[target] as bigint;
      if ((readers[target] = (readers[target] as number) - 1) === 0) reaches[target] = 0n;
      reached = at === 0 ? more : reached | more;
      if (at > 0 && reached === before && hasBit(link.to)) (implied ??= new Set()).add(link);
    }
    if (implied !== undefined) kept[index] = out.filter((link) => !implied.has(link));
    readers[index] = vertex.in.length;
    reaches[index] = hasBit(vertex) ? reached | (nextBit <<= 1n) : reached;
  };
  waves.forEach((wave) => wave.forEach(settle));

  const essential: Link<T>[] = [];
  const keep = (link: Link<T>): number => essential.push(link);
  kept.forEach((links) => links.forEach(keep));
  return essential;
}

/** The only link to a vertex is never implied, so such a vertex needs no place in the sets. */
function hasBit<T>(vertex: Vertex<T>): boolean {
  return vertex.in.length > 1;
}

function highestFirst<T>(links: readonly Link<T>[]): readonly Link<T>[] {
  for (let at = 1; at < links.length; at++) {
    if (byFallingWave(links[at - 1] as Link<T>, links[at] as Link<T>) > 0) return links.toSorted(byFallingWave);
  }
  return links;
}

function byFallingWave<T>(first: Link<T>, second: Link<T>): number {
  return second.to.wave - first.to.wave;
}
