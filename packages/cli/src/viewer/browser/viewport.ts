import { element } from "./dom";
import { scaleToFit, type Frame, type Size } from "./geometry";

const PADDING = 40;
const [SMALLEST, LARGEST] = [0.1, 2.5];
/** A picture that would have to be smaller than this to fit starts with only a part in sight. */
const SMALLEST_LEGIBLE = 0.55;
const LARGEST_FIT = 1.3;

/** A window onto a larger sheet, which the pointer pans and zooms. */
export class Viewport {
  readonly sheet = element("div", "sheet");
  readonly window = element("div", "window", this.sheet);
  #size: Size = { width: 0, height: 0 };
  #x = 0;
  #y = 0;
  #scale = 1;

  constructor(onBackgroundClick: () => void) {
    let dragged = 0;
    this.window.addEventListener("pointerdown", ({ target, pointerId }) => {
      dragged = 0;
      if (target === this.window) this.window.setPointerCapture(pointerId);
    });
    this.window.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
      if (!this.window.hasPointerCapture(pointerId)) return;
      dragged += Math.hypot(movementX, movementY);
      this.pan(movementX, movementY);
    });
    this.window.addEventListener("click", ({ target }) => {
      if (target === this.window && dragged < 4) onBackgroundClick();
    });
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      const { left, top } = this.window.getBoundingClientRect();
      // A pinch on a touchpad arrives as a wheel with Ctrl.
      const factor = Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100);
      if (event.ctrlKey || event.metaKey) this.zoom(factor, event.clientX - left, event.clientY - top);
      else this.pan(-event.deltaX, -event.deltaY);
    };
    this.window.addEventListener("wheel", onWheel, { passive: false });
  }

  get room(): Size {
    const { clientWidth, clientHeight } = this.window;
    return { width: clientWidth - 2 * PADDING, height: clientHeight - 2 * PADDING };
  }

  open(size: Size): void {
    this.#size = size;
    this.fit(SMALLEST_LEGIBLE);
  }

  fit(smallest = SMALLEST): void {
    const { clientWidth, clientHeight } = this.window;
    const { width, height } = this.#size;
    this.#scale = Math.max(smallest, Math.min(scaleToFit(this.#size, this.room), LARGEST_FIT));
    this.#x = Math.max(PADDING, (clientWidth - width * this.#scale) / 2);
    this.#y = Math.max(PADDING, (clientHeight - height * this.#scale) / 2);
    this.pan(0, 0);
  }

  zoom(factor: number, x = this.window.clientWidth / 2, y = this.window.clientHeight / 2): void {
    const scale = Math.max(SMALLEST, Math.min(LARGEST, this.#scale * factor));
    const growth = scale / this.#scale - 1;
    this.#scale = scale;
    this.pan((this.#x - x) * growth, (this.#y - y) * growth);
  }

  pan(right: number, down: number): void {
    this.#x += right;
    this.#y += down;
    this.sheet.style.transform = `translate(${this.#x}px, ${this.#y}px) scale(${this.#scale})`;
  }

  /** Moves just far enough to show a frame. */
  show({ x, y, width, height }: Frame): void {
    const shift = (offset: number, centre: number, length: number, room: number): number => {
      const start = offset + (centre - length / 2) * this.#scale;
      return Math.max(PADDING / 2 - start, Math.min(0, room - PADDING / 2 - start - length * this.#scale));
    };
    this.pan(shift(this.#x, x, width, this.window.clientWidth), shift(this.#y, y, height, this.window.clientHeight));
  }
}
