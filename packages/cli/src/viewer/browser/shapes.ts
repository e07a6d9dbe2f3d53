import type { Arrow } from "./arrows";
import type { Box } from "./box";
import { button, element, svg } from "./dom";
import type { Route } from "./route";
import { count, nounOf } from "./words";

const LONGEST_LINE = 28;

export function kindDot(kind: string): HTMLElement {
  const dot = element("span", "dot");
  dot.dataset.kind = kind;
  dot.title = nounOf(kind);
  return dot;
}

export function boxShape(box: Box, onClick: () => void): HTMLElement {
  const { shape, title, caption, vertices } = box;
  const text = element("span", "text", titleShape(box), element("span", "caption", caption));
  const made = button(`box ${shape}`, onClick, kindDot(box.kind), text);
  made.title = shape === "vertex" ? (vertices[0]?.label ?? "") : `Open ${title} (${caption})`;
  made.classList.toggle(
    "bookkeeping",
    vertices.every(({ bookkeeping }) => bookkeeping),
  );

  // A fold must not hide that there is a call or a cycle in it.
  const edges = vertices.flatMap(({ needs }) => needs);
  const calls = edges.filter(({ functions }) => functions.length > 0).length;
  const isOnCycle = edges.some(({ cycle }) => cycle);
  made.classList.toggle("cycle", isOnCycle);
  if (shape === "vertex") return made;
  if (calls > 0) made.append(element("span", "badge call", `ƒ ${calls}`));
  if (isOnCycle) made.append(element("span", "badge cycle", "cycle"));
  if (vertices.every(({ opaque }) => opaque)) made.append(element("span", "badge", "opaque"));
  made.append(element("span", "opener", "›"));
  return made;
}

/** A long title takes two lines, with the type above the name. */
function titleShape({ shape, kind, title }: Box): HTMLElement {
  const hasType = shape === "vertex" && ["resource", "data", "ephemeral"].includes(kind);
  const cut = hasType && title.length > LONGEST_LINE ? title.lastIndexOf(".") + 1 : 0;
  return element("span", "title", element("small", "", title.slice(0, cut)), title.slice(cut));
}

export function arrowShape({ from, to, edges, functions, cycle, hidden }: Arrow, { path, head }: Route): SVGElement {
  const classes = ["arrow", functions.length > 0 && "call", cycle && "cycle", hidden && "hidden"];
  return svg(
    "g",
    { class: classes.filter(Boolean).join(" ") },
    svg("title", {}, `${from.title} needs ${to.title} (${count(edges.length, "edge")})`),
    svg("path", { class: "grip", d: path }),
    svg("path", { class: "line", d: path }),
    svg("path", { class: "head", d: head }),
  );
}

export function callLabel({ functions }: Arrow, onClick: () => void): HTMLElement {
  const [only] = functions;
  const text =
    functions.length === 1 && only !== undefined ? only.replace(/.*::/, "") : count(functions.length, "function");
  const made = button("call call-label", onClick, `ƒ ${text}`);
  made.title = functions.join("\n");
  return made;
}
