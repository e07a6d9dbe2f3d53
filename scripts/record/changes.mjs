// A scenario is a configuration with the state that an earlier one left. Its expected.json holds the plan, and the
// graphs of the plan, the apply and a destroy.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isComposite, isSame, parse, stringify } from "./exact-json.mjs";
import { byText, cycleMembers, errorsOf, readDot } from "./reading.mjs";
import { Skipped } from "./workspace.mjs";

export function recordChange(folder, expected, workspace, { mayWrite }) {
  const stateFile = join(folder, "state.json");
  if (!existsSync(stateFile) && existsSync(join(folder, "before"))) {
    if (!mayWrite) throw new Skipped("it has no state yet");
    applyEarlier(join(folder, "before"), expected.taint ?? [], workspace);
    copyFileSync(workspace.path("terraform.tfstate"), stateFile);
    for (const name of readdirSync(workspace.folder)) rmSync(workspace.path(name), { recursive: true });
  }
  const state = existsSync(stateFile) ? readFileSync(stateFile, "utf8") : undefined;
  workspace.copy(folder);
  workspace.write("terraform.tfstate", state);
  initialise(workspace);

  // OpenTofu invents a key for each object that it will depose, so only the keys of the state are kept.
  const stable = (names) =>
    names
      .map((name) =>
        name.replace(/(?<= deposed) (\w{8})(?=\))/g, (whole, key) => (state?.includes(`"${key}"`) ? whole : "")),
      )
      .sort(byText);
  const failure = (result) => {
    const [{ summary } = { summary: result.stderr }] = errorsOf(result);
    return summary.startsWith("Cycle: ")
      ? { error: "Cycle", members: stable(cycleMembers(summary)) }
      : { error: summary };
  };
  const draw = (args) => {
    const result = workspace.run(["graph", ...args]);
    return result.ok ? stable(readDot(result.stdout).edges.map((ends) => ends.join(" -> "))) : failure(result);
  };
  // A graph that differs from one run to the next is left out.
  const graph = (...args) => {
    const first = draw(args);
    return isSame(first, draw(args)) ? first : undefined;
  };
  const plan = (...args) =>
    workspace.run([
      "plan",
      "-input=false",
      "-lock=false",
      `-refresh=${expected.refresh !== false}`,
      "-out=.plan",
      ...args,
    ]);
  const applyGraph = (result) => (result.ok ? graph("-plan=.plan") : failure(result));

  const planned = plan(...(expected.replace ?? []).map((address) => `-replace=${address}`));
  return {
    plan: planned.ok
      ? planLines(parse(workspace.output(["show", "-json", ".plan"])), expected.anyOrder)
      : failure(planned),
    graphs: { plan: graph(), apply: applyGraph(planned), destroy: state && applyGraph(plan("-destroy")) },
  };
}

function initialise(workspace) {
  const { ok, stderr } = workspace.init();
  if (!ok) throw new Error(`init failed:\n${stderr.trim()}`);
}

function applyEarlier(folder, tainted, workspace) {
  workspace.copy(folder);
  initialise(workspace);
  workspace.output(["apply", "-auto-approve", "-input=false"]);
  for (const address of tainted) workspace.output(["taint", address]);
}

/** A document of `tofu show -json PLAN` as sorted lines. With `anyOrder`, the items of every list are sorted too. */
function planLines({ resource_changes: resources = [], output_changes: outputs = {} }, anyOrder) {
  const lines = { actions: [], values: [], outputs: [] };
  const planned = ({ after, after_unknown: unknown, after_sensitive: sensitive }) => {
    const secrets = pathsIn(sensitive)
      .map((path) => path || ".")
      .sort(byText);
    return valueText(after, unknown, anyOrder) + (secrets.length > 0 ? `; sensitive ${secrets.join(" ")}` : "");
  };
  for (const { address, deposed, change, action_reason: reason, previous_address: previous } of resources) {
    const name = deposed === undefined ? address : `${address} (deposed ${deposed})`;
    const forcing = change.replace_paths?.map((path) => path.join(".")).sort(byText);
    const notes = [reason, previous && `from ${previous}`, forcing && `forced by ${forcing.join(" ")}`];
    lines.actions.push([`${name}: ${change.actions}`, ...notes.filter(Boolean)].join("; "));
    if (change.after !== null && !change.actions.includes("no-op")) lines.values.push(`${name} = ${planned(change)}`);
  }
  for (const [name, change] of Object.entries(outputs))
    lines.outputs.push(`${name}: ${change.actions} = ${planned(change)}`);
  for (const list of Object.values(lines)) list.sort(byText);
  return lines;
}

function pathsIn(mask) {
  if (!isComposite(mask)) return mask === true ? [""] : [];
  return Object.entries(mask).flatMap(([key, part]) => pathsIn(part).map((path) => `.${key}${path}`));
}

function valueText(value = null, unknown, anyOrder) {
  if (unknown === true) return "(unknown)";
  if (!isComposite(value)) return stringify(value);
  const [parts, masks] = [value, unknown || {}].map((each) => new Map(Object.entries(each)));
  const partText = (key) => valueText(parts.get(key), masks.get(key), anyOrder);
  if (Array.isArray(value)) {
    const items = [...parts.keys()].map(partText);
    return `[${(anyOrder ? items.sort(byText) : items).join(", ")}]`;
  }
  const keys = [...new Set([...parts.keys(), ...masks.keys()])].sort(byText);
  return `{${keys.map((key) => `${stringify(key)}: ${partText(key)}`).join(", ")}}`;
}
