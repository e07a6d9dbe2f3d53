import type { Link, Vertex } from "./digraph";
import { byWave } from "./waves";

/** The 32-bit words that all the sets together may need: 16 MiB. */
const MOST_WORDS = 2 ** 22;
/** The only link to a vertex is never implied, so such a vertex needs no place in the sets. */
const NO_BIT = -1;

/**
 * The links that no longer path implies, in a graph with no cycle whose waves are numbered. Undefined where the graph
 * is too large for this way, which keeps all that each vertex reaches as a set of bits, in O(V * E / 32) time.
 */
export function essentialByClosure<T>(vertices: readonly Vertex<T>[]): Link<T>[] | undefined {
  const order = byWave(vertices);
  const { bits, starts, widths, firstLinks, wordCount, linkCount } = layOut(order);
  if (wordCount > MOST_WORDS) return undefined;

  const words = new Int32Array(wordCount);
  const isImplied = new Uint8Array(linkCount);
  // A set first gets what lies two or more links away, so a link whose target is in it by then is implied.
  order.forEach(({ out, index, wave }) => {
    if (wave === 1) return;
    const start = starts[index] as number;
    // A target of the wave below reaches the most, so it goes first, and by a native copy.
    const nearest = targetInWave(out, wave - 1);
    const from = starts[nearest.index] as number;
    words.copyWithin(start, from, from + (widths[wave - 1] as number));
    for (let at = 0; at < out.length; at++) {
      const { to } = out[at] as Link<T>;
      if (to !== nearest && !hasBit(words, start, bits[to.index] as number))
        unite(words, start, starts[to.index] as number, widths[to.wave] as number);
    }
    for (let at = 0, first = firstLinks[index] as number; at < out.length; at++) {
      if (!addBit(words, start, bits[(out[at] as Link<T>).to.index] as number)) isImplied[first + at] = 1;
    }
  });

  const essential: Link<T>[] = [];
  vertices.forEach(({ out, index }) => {
    for (let at = 0, first = firstLinks[index] as number; at < out.length; at++)
      if (isImplied[first + at] === 0) essential.push(out[at] as Link<T>);
  });
  return essential;
}

interface Layout {
  /** These three go by the index of a vertex: its own bit, the first word of its set, and the number of its first link. */
  readonly bits: Int32Array;
  readonly starts: Int32Array;
  readonly firstLinks: Int32Array;
  /** The words in each set of a wave. Bits go by wave, so that is as many as the waves below it fill. */
  readonly widths: readonly number[];
  readonly wordCount: number;
  readonly linkCount: number;
}

function layOut<T>(order: readonly Vertex<T>[]): Layout {
  const bits = new Int32Array(order.length);
  const starts = new Int32Array(order.length);
  const firstLinks = new Int32Array(order.length);
  const widths = [0];
  let bitCount = 0;
  let wordCount = 0;
  let linkCount = 0;
  order.forEach(({ index, inDegree, wave, out }) => {
    if (wave === widths.length) widths.push((bitCount + 31) >> 5);
    bits[index] = inDegree > 1 ? bitCount++ : NO_BIT;
    starts[index] = wordCount;
    firstLinks[index] = linkCount;
    wordCount += widths[wave] as number;
    linkCount += out.length;
  });
  return { bits, starts, firstLinks, widths, wordCount, linkCount };
}

function targetInWave<T>(links: readonly Link<T>[], wave: number): Vertex<T> {
  let at = 0;
  while ((links[at] as Link<T>).to.wave !== wave) at++;
  return (links[at] as Link<T>).to;
}

function unite(words: Int32Array, into: number, from: number, width: number): void {
  for (let at = 0; at < width; at++) words[into + at] = (words[into + at] as number) | (words[from + at] as number);
}

function hasBit(words: Int32Array, start: number, bit: number): boolean {
  return bit !== NO_BIT && ((words[start + (bit >> 5)] as number) & (1 << bit)) !== 0;
}

/** False where the set has it already. */
function addBit(words: Int32Array, start: number, bit: number): boolean {
  if (bit === NO_BIT) return true;
  const at = start + (bit >> 5);
  const before = words[at] as number;
  return (words[at] = before | (1 << bit)) !== before;
}
