import type { Link, Vertex } from "./digraph";
import { WORD_BITS } from "./flat-graph";

/** The words that all the sets together may need: 16 MiB. */
const MOST_WORDS = 2 ** 22;
/** The only link to a vertex is never implied, so such a vertex needs no place in the sets. */
const NO_BIT = -1;

/**
 * The links that no longer path implies, in a graph with no cycle whose waves are numbered. Undefined where the graph
 * is too large for this way, which keeps all that each vertex reaches as a set of bits, in O(V * E / 32) time.
 */
export function essentialByClosure<T>(vertices: readonly Vertex<T>[]): Link<T>[] | undefined {
  const waves: Vertex<T>[][] = [];
  vertices.forEach((vertex) => (waves[vertex.wave - 1] ??= []).push(vertex));

  // Bits go by wave, so a set needs no more words than the waves below it fill.
  const bits = new Int32Array(vertices.length);
  const starts = new Int32Array(vertices.length);
  const widths = new Int32Array(waves.length + 1);
  let bitCount = 0;
  let wordCount = 0;
  const place = ({ index, inDegree, wave }: Vertex<T>): void => {
    bits[index] = inDegree > 1 ? bitCount++ : NO_BIT;
    starts[index] = wordCount;
    wordCount += widths[wave] as number;
  };
  waves.forEach((wave, at) => {
    widths[at + 1] = Math.ceil(bitCount / WORD_BITS);
    wave.forEach(place);
  });
  if (wordCount > MOST_WORDS) return undefined;

  const words = new Int32Array(wordCount);
  /** Fills a set with what lies two or more links away, and then with the targets of the links that are not in it yet. */
  const settle = ({ out, index, wave }: Vertex<T>): Link<T>[] => {
    const start = starts[index] as number;
    // A target of the wave below reaches the most, so it goes first, and by a native copy.
    const nearest = out.find(({ to }) => to.wave === wave - 1)?.to;
    if (nearest === undefined) return out;
    const from = starts[nearest.index] as number;
    words.copyWithin(start, from, from + (widths[wave - 1] as number));
    let kept = out;
    for (let at = 0; at < out.length; at++) {
      const { to } = out[at] as Link<T>;
      if (to !== nearest && !hasBit(words, start, bits[to.index] as number))
        unite(words, start, starts[to.index] as number, widths[to.wave] as number);
    }
    for (let at = 0; at < out.length; at++) {
      const link = out[at] as Link<T>;
      const bit = bits[link.to.index] as number;
      if (bit === NO_BIT || addBit(words, start, bit)) {
        if (kept !== out) kept.push(link);
      } else if (kept === out) kept = out.slice(0, at);
    }
    return kept;
  };
  const kept = new Array<Link<T>[]>(vertices.length);
  const keep = (vertex: Vertex<T>): unknown => (kept[vertex.index] = settle(vertex));
  waves.forEach((wave) => wave.forEach(keep));

  const essential: Link<T>[] = [];
  kept.forEach((links) => {
    for (let at = 0; at < links.length; at++) essential.push(links[at] as Link<T>);
  });
  return essential;
}

function unite(words: Int32Array, into: number, from: number, width: number): void {
  for (let at = 0; at < width; at++) words[into + at] = (words[into + at] as number) | (words[from + at] as number);
}

function hasBit(words: Int32Array, start: number, bit: number): boolean {
  return bit !== NO_BIT && ((words[start + (bit >> 5)] as number) & (1 << bit)) !== 0;
}

/** False where the set has it already. */
function addBit(words: Int32Array, start: number, bit: number): boolean {
  const at = start + (bit >> 5);
  const before = words[at] as number;
  return (words[at] = before | (1 << bit)) !== before;
}
