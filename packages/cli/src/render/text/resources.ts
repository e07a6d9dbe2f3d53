import type { ResourceReport, ValueReport } from "@tfwalk/library/index";
import { styled, type Line } from "../../io/line";
import { attributeLines, changedAttributes, signSpan, type Sign } from "./change";
import { columnWidth, heading, tally } from "./layout";
import { withSecretsCompared } from "./secrets";
import { quote, treeOf, type ValueTree } from "./value-tree";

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

const REASONS: Readonly<Record<string, string>> = {
  replace_because_tainted: "tainted",
  replace_by_request: "as requested",
  replace_by_triggers: "replace_triggered_by",
  delete_because_no_resource_config: "not in the configuration",
  delete_because_no_module: "its module instance is gone",
  delete_because_no_move_target: "moved to where nothing is declared",
  delete_because_wrong_repetition: "count or for_each was added or removed",
  delete_because_count_index: "beyond the count",
  delete_because_each_key: "not in the for_each",
  delete_because_enabled_false: "not enabled",
  forgot_because_lifecycle_destroy_in_config: "has destroy = false",
  forgot_because_lifecycle_destroy_in_state: "the state remembers destroy = false",
  read_because_config_unknown: "during apply, when its arguments are known",
  read_because_dependency_pending: "during apply, after a change that it depends on",
};

export interface ResourceView {
  /** Print the written arguments where the whole object is not known. */
  readonly showArguments: boolean;
  readonly showSensitive: boolean;
}

export function* resourceLines(resources: readonly ResourceReport[], view: ResourceView): Iterable<Line> {
  if (resources.length === 0) return;
  yield heading(
    "Resources",
    tally(resources, ({ action }) => ACTIONS[action].total),
  );

  const actions = [...new Set(resources.map(({ action }) => action))];
  const width = columnWidth(actions);
  for (const resource of resources) {
    const { action, address } = resource;
    const remarks = remarksOn(resource);
    const comment = remarks.length > 0 ? styled("dim", `  # ${remarks.join("; ")}`) : "";
    yield ["  ", signSpan(ACTIONS[action].sign), ` ${action.padEnd(width)}  ${address}`, comment];
    yield* valueLines(resource, view);
  }
  for (const action of actions) {
    const { meaning } = ACTIONS[action];
    if (meaning !== undefined) yield [styled("dim", `  "${action}": ${meaning}.`)];
  }
}

const MARGIN = "      ";

export function* valueLines(resource: ResourceReport, { showArguments, showSensitive }: ResourceView): Iterable<Line> {
  const { values, before, after, actions, replacePaths, changedArguments = [] } = resource;
  const isChange = actions !== undefined && actions[0] !== "no-op";
  // With no provider asked, a new object is all unknown but for its arguments, which say the same in fewer lines.
  const isWhole =
    isChange &&
    after?.unknownFrom?.offline !== true &&
    (before !== undefined || (after !== undefined && !showArguments));
  if (isWhole) {
    const [old, fresh] = [setAttributes(before, showSensitive), setAttributes(after, showSensitive)];
    const compared = [...fresh].map(
      ([name, tree]) => [name, withSecretsCompared(old.get(name), tree, changedArguments.includes(name))] as const,
    );
    yield* changedAttributes(old, new Map(compared), MARGIN, replacePaths);
    return;
  }
  const tree = showArguments ? values && treeOf(values, showSensitive) : undefined;
  if (tree?.kind === "object") yield* attributeLines(" ", tree.entries, MARGIN);
  else if (tree !== undefined && "text" in tree) yield `${MARGIN}  ${tree.text}`;
}

/** As in OpenTofu, what is null or empty is left out. */
function setAttributes(report: ValueReport | undefined, showSensitive: boolean): ReadonlyMap<string, ValueTree> {
  const tree = report && withoutNulls(treeOf(report, showSensitive));
  return tree?.kind === "object" ? tree.entries : new Map();
}

function withoutNulls(tree: ValueTree, isTop = true): ValueTree {
  if (tree.kind === "list") return { ...tree, items: tree.items.map((item) => withoutNulls(item, false)) };
  if (tree.kind !== "object") return tree;
  const isSet = (part: ValueTree): boolean =>
    !(part.kind === "literal" && part.text === "null") && !(isTop && part.kind === "list" && part.items.length === 0);
  const entries = [...tree.entries].filter(([, part]) => isSet(part));
  return { ...tree, entries: new Map(entries.map(([key, part]) => [key, withoutNulls(part, false)])) };
}

export function remarksOn(resource: ResourceReport): string[] {
  const { previousAddress, importId, changedArguments = [], actions, reason = "", replacePaths = [] } = resource;
  const forcing = [...new Set(replacePaths.map(([name]) => String(name)))];
  const others = changedArguments.filter((name) => !forcing.includes(name));
  return [
    previousAddress === undefined ? "" : `was ${previousAddress}`,
    importId === undefined ? "" : `from ${quote(importId)}`,
    REASONS[reason] ?? "",
    forcing.length === 0 ? "" : `forced by ${forcing.join(", ")}`,
    others.length === 0
      ? ""
      : `${actions === undefined ? "may differ from the state" : "changes"}: ${others.join(", ")}`,
    actions?.join() === "create,delete" ? "created first" : "",
  ].filter((remark) => remark !== "");
}
