import { isGuess } from "../guess";
import { actionSign, styleOf, tallyActions } from "./actions";
import type { Arrow } from "./arrows";
import { namedIn, type Box } from "./box";
import { breakable, button, element, svg } from "./dom";
import { isCall } from "./folding";
import type { Vertex } from "./graph";
import type { Route } from "./layout/route";
import { nameOf } from "./names";
import { count, nounOf } from "./words";

/** A box as it is drawn, and what can be pressed in it. */
export interface BoxShape {
  readonly whole: HTMLElement;
  /** On a card, the button of each name. */
  readonly members: ReadonlyMap<Vertex, HTMLElement>;
}

export interface BoxListener {
  choose(vertex: Vertex): void;
  open(box: Box): void;
}

export function kindDot(kind: string): HTMLElement {
  const dot = element("span", "dot");
  dot.dataset.kind = kind;
  dot.title = nounOf(kind);
  return dot;
}

export function markOf({ action, kind }: Vertex): HTMLElement {
  return action === "" ? kindDot(kind) : actionSign(action);
}

export function boxShape(box: Box, listener: BoxListener): BoxShape {
  const [first] = namedIn(box);
  if (first === undefined) return { whole: foldShape(box, listener), members: new Map() };
  const { type, caption, title } = box;
  const lines = [
    element("span", "caption", caption),
    element("span", "heading", markOf(first), breakable(type || title)),
  ];
  const classes = `box ${box.shape} ${styleOf(first.action)} ${box.kind === "order" ? "bookkeeping" : ""}`;
  if (box.shape === "vertex") {
    const name = element("span", "names", type === "" ? "" : shortName(first));
    const whole = button(classes, () => listener.choose(first), ...lines, name);
    return { whole: standingFor(first, whole), members: new Map() };
  }
  const memberOf = (vertex: Vertex): HTMLElement =>
    standingFor(
      vertex,
      button("member", () => listener.choose(vertex), shortName(vertex)),
    );
  const members = new Map(namedIn(box).map((vertex) => [vertex, memberOf(vertex)]));
  const left = box.vertices.length - members.size;
  const more = left === 0 ? "" : button("rest", () => listener.open(box), `${left.toLocaleString("en")} more ›`);
  const whole = element("div", classes, ...lines, element("span", "names", ...members.values(), more));
  whole.dataset.name = title;
  return { whole, members };
}

/** The box's sign and colour already say that a step destroys. */
function shortName(vertex: Vertex): HTMLElement {
  return breakable(
    nameOf(vertex)
      .short.replace(/ \(destroy\)$/, "")
      .replace(" (destroy deposed", " (deposed"),
  );
}

function standingFor(vertex: Vertex, shape: HTMLElement): HTMLElement {
  shape.title = vertex.label;
  shape.ariaLabel = [vertex.action, vertex.label].join(" ").trim();
  shape.dataset.name = nameOf(vertex).local;
  shape.classList.toggle(
    "cycle",
    vertex.needs.some(({ cycle }) => cycle),
  );
  return shape;
}

/** A fold must not hide that there is a change, a call or a cycle in it. */
function foldShape(box: Box, listener: BoxListener): HTMLElement {
  const { shape, kind, title, caption, vertices } = box;
  const calls = vertices.reduce((sum, { needs }) => sum + needs.filter(isCall).length, 0);
  const isOnCycle = vertices.some(({ needs }) => needs.some(({ cycle }) => cycle));
  const badges = [
    ...tallyActions(vertices).map(([action, amount]) =>
      element("span", `badge ${styleOf(action)}`, `${amount} ${action}`),
    ),
    calls > 0 ? element("span", "badge call", `ƒ ${calls}`) : "",
    isOnCycle ? element("span", "badge cycle", "cycle") : "",
    vertices.every(({ opaque }) => opaque) ? element("span", "badge", "opaque") : "",
  ];
  const made = button(
    `box ${shape} ${isOnCycle ? "cycle" : ""} ${kind === "order" ? "bookkeeping" : ""}`,
    () => listener.open(box),
    element("span", "heading", kindDot(kind), breakable(title), element("span", "opener", "›")),
    element("span", "names", element("span", "caption", caption), ...badges),
  );
  made.title = `Open ${title}`;
  made.dataset.name = title;
  return made;
}

export function arrowShape(arrow: Arrow, { path, head }: Route): SVGElement {
  const { from, to, functions, cycle, hidden } = arrow;
  const classes = [
    "arrow",
    functions.length > 0 && "call",
    cycle && "cycle",
    hidden && "hidden",
    arrow.edges.every(isGuess) && "guess",
    isFalseRing(arrow) && "ring",
  ];
  return svg(
    "g",
    { class: classes.filter(Boolean).join(" ") },
    svg("title", {}, `${from.title} needs ${to.title}`),
    svg("path", { class: "grip", d: path }),
    svg("path", { class: "line", d: path }),
    svg("path", { class: "head", d: head }),
  );
}

export function isFalseRing({ backward, cycle }: Arrow): boolean {
  return backward && !cycle;
}

export function arrowLabel({ functions }: Arrow, onClick: () => void): HTMLElement {
  const [first] = functions;
  if (first === undefined) return button("label", onClick, "not a cycle");
  const text = functions.length === 1 ? first.replace(/.*::/, "") : count(functions.length, "function");
  const made = button("label call", onClick, `ƒ ${text}`);
  made.title = functions.join("\n");
  return made;
}
