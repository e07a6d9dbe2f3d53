import type { Point } from "./layout/geometry";

export interface GestureListener {
  pan(right: number, down: number): void;
  /** The point is in the coordinates of the surface. */
  zoom(factor: number, x: number, y: number): void;
  clickBackground(): void;
}

/** A pointer that has moved further than this is dragging, and its click is dropped. */
const SLOP = 4;

/** A drag pans, also from a box. Two fingers, or a wheel with Ctrl, zoom. */
export function listenToGestures(surface: HTMLElement, listener: GestureListener): void {
  const pointers = new Map<number, Point>();
  let dragged = 0;
  const zoomAt = (factor: number, { x, y }: Point): void => {
    const { left, top } = surface.getBoundingClientRect();
    listener.zoom(factor, x - left, y - top);
  };

  surface.addEventListener("pointerdown", ({ pointerId, x, y, button }) => {
    if (pointers.size === 0) dragged = 0;
    if (button === 0) pointers.set(pointerId, { x, y });
  });
  addEventListener("pointermove", ({ pointerId, x, y }) => {
    const last = pointers.get(pointerId);
    if (last === undefined) return;
    const other = [...pointers.values()].find((point) => point !== last);
    pointers.set(pointerId, { x, y });
    dragged += Math.hypot(x - last.x, y - last.y);
    listener.pan((x - last.x) / pointers.size, (y - last.y) / pointers.size);
    if (other === undefined) return;
    const factor = Math.hypot(x - other.x, y - other.y) / Math.max(1, Math.hypot(last.x - other.x, last.y - other.y));
    zoomAt(factor, { x: (x + other.x) / 2, y: (y + other.y) / 2 });
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));
  }

  const onClick = (event: MouseEvent): void => {
    // The second click of a double click would land in the picture that the first has opened. A key gives detail 0.
    const isRepeat = event.detail > 1 && !(event.target instanceof Element && event.target.matches(".cue"));
    if (isRepeat || (event.detail > 0 && dragged > SLOP)) event.stopPropagation();
    else if (event.target === surface) listener.clickBackground();
  };
  surface.addEventListener("click", onClick, { capture: true });

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) zoomAt(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100), event);
    else listener.pan(-event.deltaX, -event.deltaY);
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
}
