import { error, type Diagnostic } from "@tfwalk/hcl/diagnostics/diagnostic";
import type { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseJson, type JsonNode } from "@tfwalk/hcl/syntax/json";
import { nullValue } from "@tfwalk/hcl/values/value";
import { formatInstance, type ResourceInstanceAddress } from "../addresses/instance";
import { parseInstanceAddress } from "../addresses/parse-instance";
import { parseProviderSource } from "../addresses/provider";
import type { StoredProvider } from "../addresses/stored-provider";
import type { Limits } from "../limits";
import { digitsOf, isTrue, itemsOf, Malformed, member, textOf } from "../state/json-fields";
import { readDependency } from "../state/read";
import type { State, StoredInstance } from "../state/state";
import { CERTAIN, type Action, type ActionReason, type Change } from "./change";

/** What `tofu show -json` says of a saved plan. No value of it is read. */
export interface SavedPlan {
  readonly changes: readonly SavedChange[];
  /** After the moves and the refresh. It lacks the provider configurations and `create_before_destroy`. */
  readonly priorState: State | undefined;
}

export type SavedChange = Omit<Change, "resource">;

const SHOW = "`tofu show -json PLAN`";
const ACTIONS = new Map<string, Action>([
  ...(["no-op", "create", "read", "update", "delete", "forget", "open"] as const).map(
    (action) => [action, action] as const,
  ),
  ["delete,create", "replace"],
  ["create,delete", "replace"],
  ["forget,create", "replace"],
]);

/** No diagnostic shows a line of the file, since any line may hold a secret. */
export function readPlan(source: SourceFile, limits: Limits): SavedPlan | Diagnostic {
  const invalid = (detail: string, range?: Range): Diagnostic => ({
    ...error("Invalid plan file", `${source.filename} ${detail}. Give the output of ${SHOW}.`, range),
    hideSource: true,
  });
  const { node, diagnostics } = parseJson(source, limits);
  const [first] = diagnostics;
  if (first?.uncatchable === true) return { ...first, hideSource: true };
  if (node === undefined) return invalid(`is not valid JSON (${first?.summary ?? "no value"})`, first?.range);
  const version = textOf(member(node, "format_version"));
  if (version === undefined || member(node, "planned_values") === undefined)
    return invalid("is not a plan", node.range);
  if (!version.startsWith("1."))
    return invalid(`has format version ${version}, and tfwalk reads version 1`, node.range);
  if (isTrue(member(node, "errored"))) return invalid("is a plan that failed, so it may lack changes", node.range);
  try {
    return { changes: itemsOf(member(node, "resource_changes")).map(readChange), priorState: readPriorState(node) };
  } catch (thrown) {
    if (thrown instanceof Malformed) return invalid(`is damaged: ${thrown.message}`, thrown.range);
    throw thrown;
  }
}

function readChange(node: JsonNode): SavedChange {
  const change = member(node, "change") ?? node;
  const steps = itemsOf(member(change, "actions")).map(textOf);
  const action = ACTIONS.get(steps.join());
  if (action === undefined) throw new Malformed(`tfwalk does not know the actions [${steps.join(", ")}]`, change);
  const address = readAddress(node, "address");
  const importing = member(change, "importing");
  return {
    address,
    name: formatInstance(address),
    deposed: textOf(member(node, "deposed")),
    previousAddress: member(node, "previous_address") && readAddress(node, "previous_address"),
    action,
    alternatives: CERTAIN,
    createsFirst: action === "replace" && steps[0] === "create",
    forgets: action === "replace" && steps[0] === "forget",
    reason: textOf(member(node, "action_reason")) as ActionReason | undefined,
    replacePaths: itemsOf(member(change, "replace_paths")).map((path) =>
      itemsOf(path).map((key) => textOf(key) ?? Number(digitsOf(key))),
    ),
    importing: importing && { id: textOf(member(importing, "id")) },
    provider: defaultProvider(node),
  };
}

function readPriorState(root: JsonNode): State | undefined {
  const state = member(root, "prior_state");
  const values = state && member(state, "values");
  const top = values && member(values, "root_module");
  if (values === undefined || top === undefined) return undefined;
  const modules = [top];
  for (const module of modules) for (const child of itemsOf(member(module, "child_modules"))) modules.push(child);
  const outputs = member(values, "outputs");
  const names = outputs?.kind === "object" ? outputs.members.map(({ key }) => key.value) : [];
  return {
    instances: modules.flatMap((module) => itemsOf(member(module, "resources"))).map(readObject),
    outputs: new Map(names.map((name) => [name, nullValue()])),
  };
}

function readObject(node: JsonNode): StoredInstance {
  return Object.freeze({
    address: readAddress(node, "address"),
    deposed: textOf(member(node, "deposed_key")),
    provider: defaultProvider(node),
    attributes: { kind: "object" as const, members: [], range: node.range },
    schemaVersion: 0,
    private: undefined,
    sensitivePaths: [],
    tainted: isTrue(member(node, "tainted")),
    createBeforeDestroy: false,
    skipDestroy: false,
    dependencies: itemsOf(member(node, "depends_on")).map(readDependency),
  });
}

function readAddress(node: JsonNode, key: string): ResourceInstanceAddress {
  const { module, resource } = parseInstanceAddress(textOf(member(node, key)) ?? "") ?? {};
  if (module === undefined || resource === undefined) throw new Malformed(`a resource's ${key} is malformed`, node);
  return { module, resource };
}

function defaultProvider(node: JsonNode): StoredProvider {
  const source = parseProviderSource(textOf(member(node, "provider_name")) ?? "");
  if (source === undefined) throw new Malformed("a resource's provider_name is malformed", node);
  return { module: "", source, alias: undefined, key: undefined };
}
