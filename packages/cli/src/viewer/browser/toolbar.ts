import { button, element, tool, type Content } from "./dom";
import type { Scope } from "./scope";
import type { Viewer } from "./state";
import type { Viewport } from "./viewport";

export const ZOOM_STEP = 1.25;

export function breadcrumbs(viewer: Viewer): HTMLElement[] {
  const trail: Scope[] = [];
  for (let scope: Scope | undefined = viewer.scope; scope !== undefined; scope = scope.parent) trail.unshift(scope);
  return trail.map((scope) => button("crumb", () => viewer.enter(scope), scope.title));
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

export function legend(): HTMLElement {
  const entry = (style: string, text: string): HTMLElement => element("span", "", element("i", style), text);
  return element(
    "div",
    "legend",
    entry("", "needs"),
    entry("call", "provider function"),
    entry("cycle", "cycle"),
    element("span", "hint", "Point at a box to see all its edges"),
  );
}

export function viewTools(viewport: Viewport, allEdges: boolean): Content[] {
  const checkbox = Object.assign(element("input", "all-edges"), { type: "checkbox", checked: allEdges });
  const label = element("label", "", checkbox, "All edges");
  label.title = "Also draw the edges that are implied, or left out of a crowded picture";
  return [
    label,
    tool("Zoom out", "−", () => viewport.zoom(1 / ZOOM_STEP)),
    tool("Zoom in", "+", () => viewport.zoom(ZOOM_STEP)),
    button("tool", () => viewport.fit(), "Fit"),
  ];
}
