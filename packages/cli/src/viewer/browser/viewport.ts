import { button, element } from "./dom";
import { listenToGestures } from "./gestures";
import { scaleToFit, type Frame, type Size } from "./layout/geometry";

const PADDING = 16;
const [SMALLEST, LARGEST] = [0.1, 2.5];
/** Names are set at 13 px, so this keeps them at 12. A picture that needs less starts with only a part in sight. */
const SMALLEST_LEGIBLE = 0.925;
const LARGEST_FIT = 1.4;
const SIDES = [
  { name: "left", symbol: "←", right: -1, down: 0 },
  { name: "right", symbol: "→", right: 1, down: 0 },
  { name: "above", symbol: "↑", right: 0, down: -1 },
  { name: "below", symbol: "↓", right: 0, down: 1 },
] as const;
/** The share of the window by which a cue moves the picture. */
const STRIDE = 0.7;

/** A window onto a larger sheet, with a cue at each side beyond which boxes lie. */
export class Viewport {
  readonly sheet = element("div", "sheet");
  readonly #cues = SIDES.map((side) => ({ ...side, cue: button(`cue ${side.name}`, () => this.#stride(side)) }));
  readonly window = element("div", "window", this.sheet, ...this.#cues.map(({ cue }) => cue));
  #size: Size = { width: 0, height: 0 };
  #boxes: readonly Frame[] = [];
  #x = 0;
  #y = 0;
  #scale = 1;

  constructor(clickBackground: () => void) {
    listenToGestures(this.window, { pan: this.pan.bind(this), zoom: this.zoom.bind(this), clickBackground });
  }

  get room(): Size {
    const { clientWidth, clientHeight } = this.window;
    return { width: Math.max(1, clientWidth - 2 * PADDING), height: Math.max(1, clientHeight - 2 * PADDING) };
  }

  open(size: Size, boxes: readonly Frame[]): void {
    this.#size = size;
    this.#boxes = boxes;
    this.fit(SMALLEST_LEGIBLE);
    // The corner of a large picture may be empty, so the view starts at the box that comes first.
    const [first] = boxes.toSorted((a, b) => a.x + a.y - b.x - b.y);
    if (first !== undefined) this.show(first);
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
    const hidden = this.#cues.map((side) => this.#boxes.filter((frame) => this.#overhang(frame, side) > 1).length);
    this.#cues.forEach(({ cue, symbol }, at) => {
      cue.hidden = hidden[at] === 0;
      cue.textContent = `${hidden[at] ?? 0} more ${symbol}`;
    });
  }

  /** Moves just far enough to show a frame. */
  show(frame: Frame): void {
    for (const side of SIDES.toReversed()) {
      const overhang = this.#overhang(frame, side);
      if (overhang > 0) this.pan(-side.right * (overhang + PADDING), -side.down * (overhang + PADDING));
    }
  }

  /** How many pixels of a frame lie beyond one side of the window. */
  #overhang({ x, y, width, height }: Frame, { right, down }: (typeof SIDES)[number]): number {
    const [way, offset, centre, length, room] =
      right === 0
        ? [down, this.#y, y, height, this.window.clientHeight]
        : [right, this.#x, x, width, this.window.clientWidth];
    const edge = offset + (centre + (way * length) / 2) * this.#scale;
    return way > 0 ? edge - room : -edge;
  }

  #stride(side: (typeof SIDES)[number]): void {
    const longest = STRIDE * (side.right === 0 ? this.window.clientHeight : this.window.clientWidth);
    const distance = Math.min(longest, PADDING + Math.max(...this.#boxes.map((frame) => this.#overhang(frame, side))));
    this.pan(-side.right * distance, -side.down * distance);
  }
}
