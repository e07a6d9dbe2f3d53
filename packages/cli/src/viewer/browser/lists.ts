import { breakable, button, element, named, type Content } from "./dom";
import { isCall, isFolded } from "./folding";
import { farEnd, reach, type Direction, type Vertex } from "./graph";
import { kindOf, nameOf } from "./names";
import { markOf } from "./shapes";
import type { Viewer } from "./state";
import { compareNames } from "./words";

const FIRST_PAGE = 12;
const NEXT_PAGES = 200;

/** A titled list that makes its rows a page at a time. */
export function section<Item>(
  title: string,
  items: readonly Item[],
  rowOf: (item: Item, at: number) => Content[],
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
    list.append(...items.slice(shown, shown + amount).map((item, at) => element("li", "", ...rowOf(item, shown + at))));
    const left = items.length - list.childElementCount;
    more.textContent = `Show ${Math.min(left, NEXT_PAGES)} more`;
    more.hidden = left === 0;
  };
  extend(FIRST_PAGE);
  const heading = element("h3", tone, title, element("span", "amount", items.length.toLocaleString("en")));
  return named(title, element("section", "", heading, list, more));
}

export function vertexSection(viewer: Viewer, title: string, vertices: readonly Vertex[], tone = ""): HTMLElement {
  return section(title, vertices, (vertex) => [vertexLink(viewer, vertex)], tone);
}

/** A name is given from `viewpoint`. One in the root module says so, where it could be taken for one of that module. */
export function vertexLink(viewer: Viewer, vertex: Vertex, viewpoint = viewer.scope.viewpoint): HTMLElement {
  const { owner, local } = nameOf(vertex);
  const whole = local.endsWith(" (expand)") && vertex.kind === "module" ? `${vertex.label} (expand)` : vertex.label;
  const name = breakable(owner === viewpoint || owner === "" ? local : whole);
  if (owner === "" && viewpoint !== "") name.dataset.where = "in the root module";
  const link = button("link", () => viewer.reveal(vertex), markOf(vertex), name);
  link.classList.toggle("bookkeeping", vertex.bookkeeping);
  return link;
}

/** What a vertex needs or what needs it, directly or, for a resource, through folded vertices. Each row also leads to why. */
export function needSection(viewer: Viewer, vertex: Vertex, direction: Direction): HTMLElement {
  const edges = new Map(vertex[direction].map((edge) => [farEnd(edge, direction), edge]));
  const further = [...reach([vertex], direction, isFolded)].filter(({ isMain }) => isMain);
  const rowOf = (other: Vertex): Content[] => {
    const edge = edges.get(other);
    const [from, to] = direction === "needs" ? [vertex, other] : [other, vertex];
    const [style, text] = edge?.cycle
      ? ["cycle", "cycle"]
      : edge && isCall(edge)
        ? ["call", "ƒ call"]
        : ["", edge ? "why" : "via …"];
    const why = button(`why ${style}`, () => viewer.select({ kind: "need", from, to }), text);
    return [vertexLink(viewer, other), named(`Why ${from.label} needs ${to.label}`, why)];
  };
  const others = [...new Set([...edges.keys(), ...further])].sort(byInterest);
  return direction === "needs"
    ? section("Needs", others, rowOf, "needed")
    : section("Needed by", others, rowOf, "needing");
}

export function byInterest(a: Vertex, b: Vertex): number {
  const rank = (vertex: Vertex): number =>
    vertex.isMain ? 0 : kindOf(vertex) === "order" ? 3 : vertex.kind === "variable" || vertex.kind === "output" ? 2 : 1;
  return rank(a) - rank(b) || compareNames(a.label, b.label);
}
