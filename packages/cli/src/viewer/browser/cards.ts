import { verticesOf, type Box } from "./box";
import { gather, isFolded, type Bits } from "./folding";
import type { Graph, Vertex } from "./graph";
import { compareNames } from "./words";

/** A picture of this few can afford exact arrows, so only resources with the same needs share a card. */
const FEW = 16;
/** With this many boxes to a type, the type says little, and cards by type alone would hide who needs whom. */
const COMMON = 8;
const MOST_EXACT_CARDS = 48;

/** Some boxes that will share a card, and every box that they lead to. */
interface Stack {
  readonly boxes: Box[];
  own: Bits;
  below: Bits;
}

/**
 * Joins the resources of one type and action on a card. Two that lead to each other, through other cards too, stay
 * apart. So a card hides no arrow, and closes no ring that the graph does not have.
 */
export function foldCards(graph: Graph, boxes: readonly Box[]): Box[] {
  const bits = new Map(verticesOf(boxes).map((vertex, at) => [vertex, 1n << BigInt(at)]));
  const bitOf = (vertex: Vertex): Bits => bits.get(vertex) ?? 0n;
  const needsOfEach = (passes: (vertex: Vertex) => boolean): Bits[] => {
    const bitsOf = gather(graph, bitOf, passes);
    return verticesOf(boxes).map(({ needs }) => needs.reduce((sum, { to }) => sum | bitsOf(to), 0n));
  };
  const [below, needs] = [needsOfEach(() => true), needsOfEach(isFolded)];
  const usersOf = (at: number): string => needs.map((others) => (others >> BigInt(at)) & 1n).join("");

  if (new Set(boxes.map(({ type }) => type)).size * COMMON <= boxes.length) {
    const exact = stacked(boxes, below, (at) => `${needs[at] ?? 0n} ${usersOf(at)}`);
    if (exact.length <= MOST_EXACT_CARDS) return exact;
  }
  return stacked(boxes, below, (at) => (boxes.length <= FEW ? String(needs[at]) : ""));
}

/** Only boxes that agree in `likenessOf` may share a card. */
function stacked(boxes: readonly Box[], below: readonly Bits[], likenessOf: (at: number) => string): Box[] {
  const stacks = new Set(
    boxes.map((box, at): Stack => ({ boxes: [box], own: 1n << BigInt(at), below: below[at] ?? 0n })),
  );
  const sorts = boxes.map(({ type, caption, vertices }, at) =>
    [type, caption, vertices[0]?.action, likenessOf(at)].join(" "),
  );
  for (const alike of Map.groupBy(stacks, (_, at) => sorts[at]).values()) {
    const cards: Stack[] = [];
    for (const stack of alike) {
      const card = cards.find((one) => (one.own & stack.below) === 0n && (one.below & stack.own) === 0n);
      if (card === undefined) cards.push(stack);
      else absorb(card, stack, stacks);
    }
  }
  return Array.from(stacks, ({ boxes: same }) => cardOf(same)).flat();
}

function absorb(card: Stack, stack: Stack, stacks: Set<Stack>): void {
  stacks.delete(stack);
  card.boxes.push(...stack.boxes);
  card.own |= stack.own;
  card.below |= stack.below;
  for (const other of stacks) if ((other.below & card.own) !== 0n) other.below |= card.own | card.below;
}

function cardOf(boxes: readonly Box[]): readonly Box[] {
  const [first, second] = boxes;
  if (first === undefined || second === undefined) return boxes;
  const vertices = verticesOf(boxes).sort((a, b) => compareNames(a.label, b.label));
  return [{ ...first, shape: "card", title: first.type, vertices }];
}
