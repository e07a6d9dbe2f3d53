import type { ResourceReport } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { attributeLines, signSpan, type Sign } from "./change";
import { columnWidth, heading, tally } from "./layout";
import { quote, treeOf } from "./value-tree";

const ACTIONS: Record<ResourceReport["action"], { sign: Sign; total: string; meaning?: string }> = {
  create: { sign: "+", total: "to create" },
  destroy: { sign: "-", total: "to destroy" },
  update: { sign: "~", total: "to update" },
  replace: { sign: "~", total: "to replace" },
  move: { sign: "~", total: "to move" },
  import: { sign: "+", total: "to import" },
  forget: { sign: "-", total: "to forget", meaning: "leaves the state, and is not destroyed" },
  read: { sign: " ", total: "to read" },
  open: { sign: " ", total: "to open" },
  "no-op": { sign: " ", total: "unchanged" },
  exists: { sign: "?", total: "in the state", meaning: "it may yet change; only its provider can tell" },
  deferred: { sign: "?", total: "deferred", meaning: "its instances cannot be listed offline" },
};

export function* resourceLines(resources: readonly ResourceReport[], showSensitive: boolean): Iterable<Line> {
  if (resources.length === 0) return;
  yield heading(
    "Resources",
    tally(resources, ({ action }) => ACTIONS[action].total),
  );

  const actions = [...new Set(resources.map(({ action }) => action))];
  const width = columnWidth(actions);
  for (const resource of resources) {
    const { action, address, values } = resource;
    const remarks = remarksOn(resource);
    const comment = remarks.length > 0 ? styled("dim", `  # ${remarks.join("; ")}`) : "";
    yield ["  ", signSpan(ACTIONS[action].sign), ` ${action.padEnd(width)}  ${address}`, comment];
    const tree = values && treeOf(values, showSensitive);
    if (tree?.kind === "object") yield* attributeLines(" ", tree.entries, "      ");
    else if (tree !== undefined && "text" in tree) yield `        ${tree.text}`;
  }
  for (const action of actions) {
    const { meaning } = ACTIONS[action];
    if (meaning !== undefined) yield [styled("dim", `  "${action}": ${meaning}.`)];
  }
}

function remarksOn({ previousAddress, importId, changedArguments = [] }: ResourceReport): string[] {
  return [
    previousAddress === undefined ? "" : `was ${previousAddress}`,
    importId === undefined ? "" : `from ${quote(importId)}`,
    changedArguments.length === 0 ? "" : `may differ from the state: ${changedArguments.join(", ")}`,
  ].filter((remark) => remark !== "");
}
