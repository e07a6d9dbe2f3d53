import { button, element, named, type Content } from "./dom";
import { farEnd, type Direction, type Edge, type Vertex } from "./graph";
import { kindDot } from "./shapes";
import type { Viewer } from "./state";
import { compareNames } from "./words";

const FIRST_PAGE = 12;
const NEXT_PAGES = 200;

/** A titled list that makes its rows a page at a time. */
export function section<Item>(
  title: string,
  items: readonly Item[],
  rowOf: (item: Item) => Content[],
  tone = "",
): HTMLElement {
  const list = element("ul", "");
  const more = button("more", () => {
    const next = list.childElementCount;
    extend(NEXT_PAGES);
    list.children[next]?.querySelector("button")?.focus();
  });
  const extend = (amount: number): void => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + amount).map((item) => element("li", "", ...rowOf(item))));
    const left = items.length - list.childElementCount;
    more.textContent = `Show ${Math.min(left, NEXT_PAGES)} more`;
    more.hidden = left === 0;
  };
  extend(FIRST_PAGE);
  const heading = element("h3", tone, title, element("span", "amount", items.length.toLocaleString("en")));
  return named(title, element("section", "", heading, list, more));
}

export function vertexLink(viewer: Viewer, vertex: Vertex): HTMLElement {
  const isNear = vertex.module === viewer.scope.viewpoint || vertex.module === "";
  const name = isNear ? vertex.name : vertex.label;
  const link = button("link", () => viewer.reveal(vertex), kindDot(vertex.kind), breakable(name));
  link.classList.toggle("bookkeeping", vertex.bookkeeping);
  return link;
}

/** Each row leads to the vertex at the far end of an edge, and to the edge itself. */
export function edgeSection(viewer: Viewer, edges: readonly Edge[], direction: Direction): HTMLElement {
  const sorted = edges.toSorted((a, b) => byInterest(farEnd(a, direction), farEnd(b, direction)));
  const rowOf = (edge: Edge): Content[] => {
    const [style, text] = edge.cycle
      ? ["cycle", "cycle"]
      : edge.functions.length > 0
        ? ["call", "ƒ call"]
        : ["", "why"];
    const why = button(`why ${style}`, () => viewer.select({ kind: "edges", edges: [edge] }), text);
    return [vertexLink(viewer, farEnd(edge, direction)), named(`Why ${edge.from.label} needs ${edge.to.label}`, why)];
  };
  return direction === "needs"
    ? section("Needs", sorted, rowOf, "needed")
    : section("Needed by", sorted, rowOf, "needing");
}

export function byInterest(a: Vertex, b: Vertex): number {
  const rank = ({ bookkeeping, kind }: Vertex): number =>
    bookkeeping ? 2 : Number(kind === "variable" || kind === "output");
  return rank(a) - rank(b) || compareNames(a.label, b.label);
}

/** A name that can wrap between its words. */
export function breakable(name: string): HTMLElement {
  return element("span", "name", ...name.split(/(?<=[._/])/).flatMap((part) => [part, element("wbr", "")]));
}
