import { button, element, tool, type Content } from "./dom";
import { modulePlace } from "./place";
import type { Viewer } from "./state";
import type { Viewport } from "./viewport";

export const ZOOM_STEP = 1.25;

export function goUp(viewer: Viewer): void {
  const above = viewer.scope.trail.at(-2);
  if (above !== undefined) viewer.enter(above.place);
}

/** The button to go up stays in sight when a narrow window scrolls the trail. */
export function breadcrumbs(viewer: Viewer): HTMLElement[] {
  const { trail } = viewer.scope;
  const crumbs = trail.map(({ title, place }) => button("crumb", () => viewer.enter(place), title));
  return [...(trail.length > 1 ? [tool("Go up", "↑", () => goUp(viewer))] : []), element("span", "trail", ...crumbs)];
}

export function themeSwitch(): HTMLElement {
  const { style } = document.documentElement;
  const flip = (): void => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  return tool("Switch between light and dark", "◐", flip);
}

export function panelSwitch(): HTMLElement {
  return tool("Show or hide the details", "◨", () => document.body.classList.toggle("no-panel"));
}

/** The style sheet shows only the entries that the picture uses. */
export function legend(): HTMLElement {
  const entry = (style: string, text: string): HTMLElement => element("span", style, element("i", ""), text);
  return element(
    "div",
    "legend",
    entry("", "points at what it needs"),
    entry("call", "provider function"),
    entry("cycle", "cycle"),
    entry("guess", "a guess"),
    entry("ring", "runs back, but is no cycle"),
    element("span", "hint", "Point at a box to see all its arrows"),
  );
}

export function stepsSwitch(viewer: Viewer): HTMLInputElement {
  const field = Object.assign(element("input", ""), { type: "checkbox" });
  field.addEventListener("change", () => {
    const { selection, scope } = viewer;
    const place = { ...modulePlace(scope.viewpoint), allSteps: field.checked };
    viewer.enter(place, selection.kind === "vertex" ? selection : undefined);
  });
  return field;
}

export function edgesSwitch(onChange: () => void): HTMLInputElement {
  const field = Object.assign(element("input", "all-edges"), { type: "checkbox" });
  field.addEventListener("change", onChange);
  return field;
}

export function viewTools(viewport: Viewport, steps: HTMLInputElement, edges: HTMLInputElement): Content[] {
  const labelled = (field: HTMLElement, text: string, title: string): HTMLElement =>
    Object.assign(element("label", "", field, text), { title });
  return [
    labelled(steps, "All steps", "Also draw variables, locals, outputs, providers and closing steps"),
    labelled(edges, "All edges", "Also draw the edges that are implied, or left out of a crowded picture"),
    tool("Zoom out", "−", () => viewport.zoom(1 / ZOOM_STEP)),
    tool("Zoom in", "+", () => viewport.zoom(ZOOM_STEP)),
    button("tool", () => viewport.fit(), "Fit"),
  ];
}
