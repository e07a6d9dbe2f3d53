// A scenario is a configuration with the state that an earlier one left. Its expected.json holds the plan, and the
// graphs of the plan, the apply and a destroy.
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isSame, parse } from "./exact-json.mjs";
import { planLines } from "./plan-lines.mjs";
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
