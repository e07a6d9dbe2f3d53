import type { Arrow } from "./arrows";
import { keyOf, type Box } from "./box";
import { svg } from "./dom";
import type { Emphasis } from "./emphasis";
import type { Vertex } from "./graph";
import { huesOf } from "./hues";
import { arrange, type Connector, type Layout } from "./layout/arrange";
import { scaleToFit, type Size } from "./layout/geometry";
import { arrowLabel, arrowShape, boxShape, isFalseRing, type BoxShape } from "./shapes";
import type { Viewer } from "./state";
import type { Viewport } from "./viewport";
import { compareNames } from "./words";

/** With more arrows that only seem to close a cycle, the legend alone explains them. */
const MOST_RING_LABELS = 3;

/** The drawing of one scope. */
export class Picture {
  readonly #viewer: Viewer;
  readonly #viewport: Viewport;
  readonly #boxes = new Map<Box, BoxShape>();
  readonly #labels = new Map<Arrow, HTMLElement>();
  readonly #arrows = new Map<Arrow, SVGElement>();
  readonly #layout: Layout<Box>;

  constructor(viewer: Viewer, viewport: Viewport) {
    this.#viewer = viewer;
    this.#viewport = viewport;
    const { scope, arrows } = viewer;
    // The title of a group may start with its size, which would put ranges of names out of order.
    const nameOf = (box: Box): string => (box.shape === "group" ? keyOf(box) : box.title);
    const boxes = [...scope.boxes, ...scope.margin].sort((a, b) => compareNames(nameOf(a), nameOf(b)));
    for (const box of boxes) this.#addBox(box, scope.margin.includes(box));
    const rings = arrows.filter(isFalseRing);
    for (const arrow of arrows.filter(({ from, to }) => from !== to)) {
      const hasLabel = arrow.functions.length > 0 || (rings.length <= MOST_RING_LABELS && rings.includes(arrow));
      if (hasLabel)
        this.#labels.set(
          arrow,
          arrowLabel(arrow, () => viewer.select({ kind: "arrow", arrow })),
        );
    }

    // The browser has to measure the text before anything can be placed.
    const lines = svg("svg", { "aria-hidden": "true" });
    const placed = new Map<Box | Connector<Box>, HTMLElement>(this.#labels);
    for (const [box, { whole }] of this.#boxes) placed.set(box, whole);
    viewport.sheet.replaceChildren(lines, ...placed.values());
    const arranged = (isNarrow: boolean): Layout<Box> => {
      viewport.sheet.classList.toggle("narrow", isNarrow);
      return arrange(boxes, arrows, sizesOf(placed), viewport.room);
    };
    // Long names wrap only where the picture would not fit otherwise.
    const wide = arranged(false);
    this.#layout = scaleToFit(wide, viewport.room) > 0.99 ? wide : arranged(true);
    for (const [item, { style }] of placed) {
      const { x, y } = this.#layout.frameOf(item);
      Object.assign(style, { left: `${x}px`, top: `${y}px` });
    }
    for (const arrow of arrows) this.#addArrow(arrow, lines);
    for (const [box, hue] of huesOf(arrows)) {
      const entering = arrows.filter(({ to }) => to === box).map((arrow) => this.#arrows.get(arrow));
      for (const shape of [this.#boxes.get(box)?.whole, ...entering]) shape?.setAttribute("data-hue", String(hue));
    }
    viewport.open(
      this.#layout,
      boxes.map((box) => this.#layout.frameOf(box)),
    );
  }

  #addBox(box: Box, isOutside: boolean): void {
    const viewer = this.#viewer;
    const choose = (vertex: Vertex): void =>
      isOutside ? viewer.select({ kind: "vertex", vertex }) : viewer.reveal(vertex);
    const shape = boxShape(box, { choose, open: () => viewer.open(box) });
    const { whole } = shape;
    whole.classList.toggle("outside", isOutside);
    whole.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof Element && target.matches(":focus-visible"))) return;
      this.#viewport.show(this.#layout.frameOf(box));
      this.#preview(box);
    });
    whole.addEventListener("pointerenter", () => this.#preview(box));
    for (const type of ["focusout", "pointerleave"]) whole.addEventListener(type, () => this.#preview(undefined));
    this.#boxes.set(box, shape);
  }

  /** Calls and cycles lie on top of the other arrows. */
  #addArrow(arrow: Arrow, lines: SVGElement): void {
    const shape = arrowShape(arrow, this.#layout.routeOf(arrow));
    shape.addEventListener("click", () => this.#viewer.select({ kind: "arrow", arrow }));
    if (arrow.functions.length > 0 || arrow.cycle) lines.append(shape);
    else lines.prepend(shape);
    this.#arrows.set(arrow, shape);
  }

  emphasise(emphasis: Emphasis): void {
    const colour = ({ dataset }: HTMLElement, vertices: readonly Vertex[]): void => {
      dataset.tone = emphasis.tone(vertices);
      dataset.tag = emphasis.tag?.(vertices) ?? "";
    };
    for (const [box, { whole, members }] of this.#boxes) {
      colour(whole, box.vertices);
      for (const [vertex, member] of members) colour(member, [vertex]);
      for (const shape of [whole, ...members.values()]) shape.ariaCurrent = String(shape.dataset.tone === "chosen");
      if (whole.dataset.tone === "chosen") this.#viewport.show(this.#layout.frameOf(box));
    }
    for (const [arrow, shape] of [...this.#arrows, ...this.#labels]) {
      shape.dataset.tone = emphasis.arrow(arrow);
      shape.classList.toggle("insisted", emphasis.insists?.(arrow) === true);
    }
    // Arrows share lanes, so one that is lit must lie on those that are not.
    for (const shape of this.#arrows.values()) if (shape.dataset.tone === "faint") shape.parentNode?.prepend(shape);
  }

  /** Shows all the arrows of one box. */
  #preview(box: Box | undefined): void {
    for (const [{ from, to }, shape] of this.#arrows) shape.classList.toggle("previewed", from === box || to === box);
  }
}

function sizesOf<Key>(shapes: ReadonlyMap<Key, HTMLElement>): Map<Key, Size> {
  return new Map(
    Array.from(shapes, ([key, { offsetWidth, offsetHeight }]) => [key, { width: offsetWidth, height: offsetHeight }]),
  );
}
