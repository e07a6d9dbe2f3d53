import { arrowsOf, type Arrow } from "./arrows";
import type { Box } from "./box";
import { svg } from "./dom";
import type { Emphasis } from "./emphasis";
import type { Size } from "./geometry";
import { arrange, type Layout } from "./layout";
import { arrowShape, boxShape, callLabel } from "./shapes";
import type { Viewer } from "./state";
import type { Viewport } from "./viewport";

/** The drawing of one scope. */
export class Picture {
  readonly #viewer: Viewer;
  readonly #viewport: Viewport;
  readonly #boxes = new Map<Box, HTMLElement>();
  readonly #labels = new Map<Arrow, HTMLElement>();
  readonly #arrows = new Map<Arrow, SVGElement>();
  readonly #layout: Layout;

  constructor(viewer: Viewer, viewport: Viewport) {
    this.#viewer = viewer;
    this.#viewport = viewport;
    const { boxes, margin } = viewer.scope;
    const arrows = arrowsOf(viewer.scope);
    for (const box of [...boxes, ...margin]) this.#addBox(box, margin.includes(box));
    for (const arrow of arrows.filter(({ functions, from, to }) => functions.length > 0 && from !== to)) {
      const label = callLabel(arrow, () => this.#select(arrow));
      this.#labels.set(arrow, label);
    }

    // The browser has to measure the text before anything can be placed.
    const lines = svg("svg", { "aria-hidden": "true" });
    const placed = new Map<Box | Arrow, HTMLElement>([...this.#boxes, ...this.#labels]);
    viewport.sheet.replaceChildren(lines, ...placed.values());
    this.#layout = arrange(viewer.scope, arrows, sizesOf(placed), viewport.room);
    for (const [item, { style }] of placed) {
      const { x, y } = this.#layout.frameOf(item);
      Object.assign(style, { left: `${x}px`, top: `${y}px` });
    }
    for (const arrow of arrows) this.#addArrow(arrow, lines);
    viewport.open(this.#layout);
  }

  #addBox(box: Box, isOutside: boolean): void {
    const shape = boxShape(box, () => this.#viewer.activate(box));
    shape.classList.toggle("outside", isOutside);
    shape.addEventListener("focus", () => {
      if (!shape.matches(":focus-visible")) return;
      this.#viewport.show(this.#layout.frameOf(box));
      this.#preview(box);
    });
    shape.addEventListener("pointerenter", () => this.#preview(box));
    for (const type of ["blur", "pointerleave"]) shape.addEventListener(type, () => this.#preview(undefined));
    this.#boxes.set(box, shape);
  }

  /** Calls and cycles lie on top of the other arrows. */
  #addArrow(arrow: Arrow, lines: SVGElement): void {
    const shape = arrowShape(arrow, this.#layout.routeOf(arrow));
    shape.addEventListener("click", () => this.#select(arrow));
    if (arrow.functions.length > 0 || arrow.cycle) lines.append(shape);
    else lines.prepend(shape);
    this.#arrows.set(arrow, shape);
  }

  #select({ edges }: Arrow): void {
    this.#viewer.select({ kind: "edges", edges });
  }

  emphasise(emphasis: Emphasis): void {
    for (const [box, shape] of this.#boxes) {
      shape.dataset.tone = emphasis.box(box);
      shape.ariaCurrent = String(shape.dataset.tone === "chosen");
      if (shape.dataset.tone === "chosen") this.#viewport.show(this.#layout.frameOf(box));
    }
    for (const [arrow, shape] of [...this.#arrows, ...this.#labels]) {
      shape.dataset.tone = emphasis.arrow(arrow);
      shape.classList.toggle("insisted", emphasis.insists?.(arrow) === true);
    }
  }

  /** Shows all the arrows of one box. */
  #preview(box: Box | undefined): void {
    for (const [{ from, to }, shape] of this.#arrows) shape.classList.toggle("previewed", from === box || to === box);
  }

  /** Gives the keyboard to the selected box, or else to the first. */
  focus(): void {
    const distance = (box: Box): number => Math.hypot(this.#layout.frameOf(box).x, this.#layout.frameOf(box).y);
    const boxes = [...this.#boxes].sort(([a], [b]) => distance(a) - distance(b));
    (boxes.find(([, shape]) => shape.dataset.tone === "chosen") ?? boxes[0])?.[1].focus();
  }

  /** Gives the keyboard to the nearest box in a direction. */
  moveFocus(right: number, down: number): void {
    const current = [...this.#boxes].find(([, shape]) => shape === document.activeElement);
    if (current === undefined) {
      this.focus();
      return;
    }
    const origin = this.#layout.frameOf(current[0]);
    const ahead = [...this.#boxes].flatMap(([box, shape]) => {
      const { x, y } = this.#layout.frameOf(box);
      const along = (x - origin.x) * right + (y - origin.y) * down;
      const across = Math.abs((x - origin.x) * down + (y - origin.y) * right);
      return along > 1 ? { shape, distance: along + 3 * across } : [];
    });
    ahead.sort((a, b) => a.distance - b.distance)[0]?.shape.focus();
  }
}

function sizesOf<Key>(shapes: ReadonlyMap<Key, HTMLElement>): Map<Key, Size> {
  return new Map(
    Array.from(shapes, ([key, { offsetWidth, offsetHeight }]) => [key, { width: offsetWidth, height: offsetHeight }]),
  );
}
