import { focusPicture, moveFocus } from "./focus";
import type { Page } from "./page";
import { NOTHING } from "./state";
import { goUp, ZOOM_STEP } from "./toolbar";

const DIRECTIONS = new Map<string, readonly [right: number, down: number]>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

export function listenToKeys(page: Page): void {
  addEventListener("keydown", (event) => {
    // Many keyboards need Alt or AltGr for a bracket, so only the browser's own shortcuts are let through.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && DIRECTIONS.has(event.key));
    const isTyping = event.target === page.search && event.key !== "Escape";
    if (!isShortcut && !isTyping && (move(page, event) || obey(page, event.key))) event.preventDefault();
  });
}

function move({ viewport }: Page, { key, target }: KeyboardEvent): boolean {
  const [right, down] = DIRECTIONS.get(key) ?? [];
  if (right === undefined || down === undefined || !(target instanceof Element) || target.matches("input"))
    return false;
  const panel = target.closest("aside");
  if (panel === null) {
    moveFocus(viewport.sheet, right, down);
  } else {
    const buttons = [
      ...panel.querySelectorAll<HTMLElement>(down === 0 ? "button:not([hidden])" : "button:not([hidden], .why)"),
    ];
    const current = down !== 0 && target.matches(".why") ? target.previousElementSibling : target;
    buttons[buttons.findIndex((button) => button === current) + right + down]?.focus();
  }
  return true;
}

function obey(page: Page, key: string): boolean {
  switch (key) {
    case "/":
      page.search.focus();
      page.search.select();
      return true;
    case "d":
      document.querySelector<HTMLElement>("aside button:not([hidden])")?.focus();
      return true;
    case "Escape":
      page.search.value = "";
      focusPicture(page.viewport.sheet);
      page.select(NOTHING);
      return true;
    case "Backspace":
      goUp(page);
      return true;
    case "[":
    case "]":
      page.waves.step(key === "]" ? 1 : -1);
      return true;
    case "+":
    case "=":
    case "-":
      page.viewport.zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
      return true;
    case "0":
      page.viewport.fit();
      return true;
    default:
      return false;
  }
}
