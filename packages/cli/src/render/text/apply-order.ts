import type { ApplyStep } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { signSpan, type Sign } from "./change";
import { columnWidth, count, groupBy, heading, place } from "./layout";

const SIGNS: Record<ApplyStep["action"], Sign> = { create: "+", update: "~", destroy: "-", forget: "-", read: " " };
/** An order of no more actions than this is not folded. */
const ALL_NAMED = 80;
const SHOWN_IN_A_WAVE = 12;
const WAVES_AT_EACH_END = 30;

export function* applyOrderLines(steps: readonly ApplyStep[], full: boolean): Iterable<Line> {
  const lastWave = steps.at(-1)?.wave;
  if (lastWave === undefined) return;
  const down = steps.filter(({ downUntil }) => downUntil !== undefined).length;
  const outage = down === 0 ? "" : `; ${count(down, "instance is", "instances are")} down for a time`;
  yield heading("Apply order", `${count(steps.length, "action")} in ${count(lastWave, "wave")}${outage}`);

  const folds = !full && steps.length > ALL_NAMED;
  const width = String(lastWave).length + 2;
  const actionWidth = columnWidth([...new Set(steps.map(({ action }) => action))]);
  const hidden = folds && lastWave > 3 * WAVES_AT_EACH_END ? lastWave - 2 * WAVES_AT_EACH_END : 0;
  for (const [wave, together] of groupBy(steps, (step) => step.wave)) {
    if (wave === WAVES_AT_EACH_END + 1 && hidden > 0)
      yield [styled("dim", `${"…".padStart(width)}  ${hidden} more waves`)];
    if (wave > WAVES_AT_EACH_END && wave <= WAVES_AT_EACH_END + hidden) continue;
    const shown = folds && together.length > SHOWN_IN_A_WAVE + 1 ? mostTelling(together) : together;
    for (const [at, step] of shown.entries()) {
      const remarks = remarksOn(step);
      yield [
        styled("dim", (at === 0 ? String(wave) : "").padStart(width)),
        "  ",
        signSpan(step.assumed ? "?" : SIGNS[step.action]),
        ` ${step.action.padEnd(actionWidth)}  ${step.address}`,
        remarks.length === 0 ? "" : styled(step.downUntil === undefined ? "dim" : "red", `  # ${remarks.join("; ")}`),
      ];
    }
    const rest = together.length - shown.length;
    if (rest > 0) yield [styled("dim", `${"".padStart(width)}    … and ${rest} more (--full lists them)`)];
  }
}

/** Destroys come first, since they are what a reader must not miss. */
function mostTelling(steps: readonly ApplyStep[]): ApplyStep[] {
  const isDestroy = ({ action }: ApplyStep): boolean => action === "destroy";
  return [...steps.filter(isDestroy), ...steps.filter((step) => !isDestroy(step))].slice(0, SHOWN_IN_A_WAVE);
}

function remarksOn({ action, replacement, assumed, downUntil, provisioners = [] }: ApplyStep): string[] {
  const half = action === "create" ? "the replacement" : "the old object";
  return [
    ...(downUntil === undefined ? (replacement ? [half] : []) : [`down until wave ${downUntil}`]),
    ...(assumed ? ["assumed"] : []),
    ...provisioners.map(({ type, range }) => `runs ${type} at ${place(range)}`),
  ];
}
