import fc from "fast-check";
import { essentialByClosure } from "./closure";
import { Digraph, reach } from "./digraph";
import { essentialBySearch, essentialLinks } from "./reduce";
import { impliedAmong } from "./sweep";
import { numberWaves } from "./waves";

/** `targetsOf` gives the numbers of the earlier vertices that one waits for. */
function verticesOf(size, targetsOf) {
  const graph = new Digraph();
  for (let at = 0; at < size; at++) {
    const vertex = graph.add(String(at), undefined);
    for (const target of at === 0 ? [] : targetsOf(at)) graph.connect(vertex, graph.vertices[target], { kind: "" });
  }
  return graph.vertices;
}

const names = (links) => Array.from(links, ({ from, to }) => `${from.id} ${to.id}`).sort();

function isImplied({ from, to }) {
  const others = from.out.map((link) => link.to).filter((other) => other !== to);
  return reach(others, "out").has(to);
}

test("the closure, the searches and the sweep each find exactly the implied links", () => {
  const shape = fc.array(fc.array(fc.nat(), { maxLength: 4 }), { maxLength: 120, size: "max" });
  const property = fc.property(shape, fc.constantFrom(3, 12, Infinity), (reads, span) => {
    const vertices = verticesOf(reads.length, (at) => reads[at].map((read) => at - 1 - (read % Math.min(at, span))));
    const links = vertices.flatMap(({ out }) => out);
    numberWaves(vertices);
    expect(names(impliedAmong(links, vertices))).toEqual(names(links.filter(isImplied)));
    for (const reduce of [essentialByClosure, essentialBySearch])
      expect(names(reduce(vertices))).toEqual(names(links.filter((link) => !isImplied(link))));
  });
  fc.assert(property, { seed: 20240401, numRuns: 100 });
});

const SIZE = 8000;
const HALF = SIZE / 2;

test.each([
  ["a chain with links to half its height", (at) => [at - 1, at >> 1], (at) => [at - 1]],
  ["many links past one long chain", (at) => (at < HALF ? [at - 1] : [HALF - 1, 0]), (at) => [Math.min(at, HALF) - 1]],
  [
    "two chains, one of which links to half the height of the other",
    (at) => (at < HALF ? [at - 1] : at === HALF ? [] : [at - 1, (at - HALF) >> 1]),
    (at) => (at === HALF ? [] : at > HALF && (at === HALF + 1 || at % 2 === 0) ? [at - 1, (at - HALF) >> 1] : [at - 1]),
  ],
])("reduces %s", (_, targetsOf, essentialOf) => {
  const expected = verticesOf(SIZE, essentialOf).flatMap(({ out }) => out);
  const vertices = verticesOf(SIZE, targetsOf);
  numberWaves(vertices);
  for (const reduce of [essentialLinks, essentialBySearch]) expect(names(reduce(vertices))).toEqual(names(expected));
});
