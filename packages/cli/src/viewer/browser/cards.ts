import { verticesOf, type Box } from "./box";
import { gather, isFolded, type Bits } from "./folding";
import type { Graph, Vertex } from "./graph";
import { compareNames } from "./words";

/** A picture of this few can afford exact arrows, so only resources with the same needs share a card. */
const FEW = 16;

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
  const needsOf = ({ vertices }: Box, bitsOf: (vertex: Vertex) => Bits): Bits =>
    vertices.flatMap(({ needs }) => needs).reduce((sum, { to }) => sum | bitsOf(to), 0n);
  const reached = gather(graph, bitOf, () => true);
  const nearest = boxes.length <= FEW ? gather(graph, bitOf, isFolded) : () => 0n;
  const stacks = new Set(
    boxes.map((box, at): Stack => ({ boxes: [box], own: 1n << BigInt(at), below: needsOf(box, reached) })),
  );
  const sortOf = (box: Box): string =>
    [box.type, box.caption, box.vertices[0]?.action, needsOf(box, nearest)].join(" ");

  for (const alike of Map.groupBy(stacks, (stack) => stack.boxes.map(sortOf).join()).values()) {
    const cards: Stack[] = [];
    for (const stack of alike) {
      const card = cards.find(({ own, below }) => (own & stack.below) === 0n && (below & stack.own) === 0n);
      if (card === undefined) cards.push(stack);
      else absorb(card, stack, stacks);
    }
  }
  return Array.from(stacks, (stack) => stack.boxes.reduce(joined));
}

function absorb(card: Stack, stack: Stack, stacks: Set<Stack>): void {
  stacks.delete(stack);
  card.boxes.push(...stack.boxes);
  card.own |= stack.own;
  card.below |= stack.below;
  for (const other of stacks) if ((other.below & card.own) !== 0n) other.below |= card.own | card.below;
}

function joined(card: Box, box: Box): Box {
  const vertices = verticesOf([card, box]).sort((a, b) => compareNames(a.label, b.label));
  return { ...card, shape: "card", title: card.type, vertices };
}
