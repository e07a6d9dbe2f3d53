import type { Action } from "../data";
import { element } from "./dom";
import type { Vertex } from "./graph";

/** Each action's sign, as a plan prints it, and the class that gives its colour. */
const LOOKS: Record<Action, readonly [sign: string, style: string]> = {
  create: ["+", "adds"],
  added: ["+", "adds"],
  update: ["~", "alters"],
  changed: ["~", "alters"],
  destroy: ["−", "removes"],
  removed: ["−", "removes"],
  replaced: ["±", "removes"],
  undecided: ["?", "unsure"],
  "may-change": ["?", "unsure"],
  forget: [".", "keeps"],
  forgotten: [".", "keeps"],
  moved: ["→", "reads"],
  read: ["≤", "reads"],
  open: ["≤", "reads"],
};

export function styleOf(action: Action | ""): string {
  return action === "" ? "" : LOOKS[action][1];
}

/** The sign says in a shape what the colour says, for those who cannot tell the colours apart. */
export function actionSign(action: Action): HTMLElement {
  const sign = element("span", `sign ${styleOf(action)}`, LOOKS[action][0]);
  sign.title = action;
  return sign;
}

/** How many of some vertices have each action. */
export function tallyActions(vertices: readonly Vertex[]): (readonly [Action, number])[] {
  const groups = Map.groupBy(vertices, ({ action }) => action);
  return (Object.keys(LOOKS) as Action[]).flatMap((action) => {
    const amount = groups.get(action)?.length;
    return amount === undefined ? [] : [[action, amount] as const];
  });
}
