import type { Point } from "./layout/geometry";

const STOPS = "button.box, .box button";

/** Gives the keyboard to the selected box, or else to the first. */
export function focusPicture(sheet: HTMLElement): void {
  const origin = sheet.getBoundingClientRect();
  const distance = (stop: HTMLElement): number => {
    const { x, y } = centreOf(stop);
    return stop.dataset.tone === "chosen" ? 0 : Math.hypot(x - origin.x, y - origin.y);
  };
  nearest(sheet, distance)?.focus({ preventScroll: true });
}

/** Gives the keyboard to the nearest box or name in a direction. */
export function moveFocus(sheet: HTMLElement, right: number, down: number): void {
  const current = sheet.querySelector<HTMLElement>(`:is(${STOPS}):focus`);
  if (current === null) {
    focusPicture(sheet);
    return;
  }
  const origin = centreOf(current);
  const distance = (stop: HTMLElement): number => {
    const { x, y } = centreOf(stop);
    const along = (x - origin.x) * right + (y - origin.y) * down;
    return along > 1 ? along + 3 * Math.abs((x - origin.x) * down + (y - origin.y) * right) : Infinity;
  };
  nearest(sheet, distance)?.focus({ preventScroll: true });
}

function nearest(sheet: HTMLElement, distanceOf: (stop: HTMLElement) => number): HTMLElement | undefined {
  const stops = Array.from(sheet.querySelectorAll<HTMLElement>(STOPS), (stop) => ({
    stop,
    distance: distanceOf(stop),
  }));
  return stops.filter(({ distance }) => distance < Infinity).sort((a, b) => a.distance - b.distance)[0]?.stop;
}

function centreOf(shape: HTMLElement): Point {
  const { x, y, width, height } = shape.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
