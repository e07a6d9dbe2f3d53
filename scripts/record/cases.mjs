// A case is a configuration. Its expected.json holds the graph and the outputs of a plan, or the first error.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { parse, stringify } from "./exact-json.mjs";
import { byText, firstError, readDot, readTrace } from "./reading.mjs";
import { Skipped } from "./workspace.mjs";

export function recordCase(folder, expected, workspace) {
  if (expected.recorded === false) throw new Skipped("it is written by hand");
  workspace.copy(folder);
  workspace.env = expected.env ?? {};
  const [forGraph, forPlan] = [expected.graphArgs, expected.args].map((args) => translated(args, folder));
  const isNew = expected.graph === undefined && expected.plan === undefined;
  const parts = ["graph", "plan"].filter(
    (part) => (isNew || part in expected) && !(part === "plan" && expected.noPlan),
  );

  const init = workspace.init([...forGraph.variables, ...forPlan.variables]);
  const record = { graph: () => graphOf(workspace, forGraph, expected.judge), plan: () => planOf(workspace, forPlan) };
  return Object.fromEntries(parts.map((part) => [part, init.ok ? record[part]() : firstError(init)]));
}

/** One vertex, edge or output a line, so that a diff is easy to read. */
export function formatCase(value, depth = 0, key = "") {
  const isSpread = depth === 0 || (/^(graph|plan|nodes|edges|outputs)$/.test(key) && depth < 3 && !value.error);
  const entries = isSpread ? Object.entries(value) : [];
  if (entries.length === 0) return stringify(value);
  const isList = Array.isArray(value);
  const indent = "  ".repeat(depth);
  const lines = entries.map(
    ([name, part]) => `${indent}  ${isList ? "" : `${stringify(name)}: `}${formatCase(part, depth + 1, name)}`,
  );
  return [isList ? "[" : "{", lines.join(",\n"), indent + (isList ? "]" : "}")].join("\n");
}

/** From tfwalk's flags to OpenTofu's. */
function translated(args = [], folder) {
  const options = Object.fromEntries(
    ["var", "var-file", "target", "exclude", "state"].map((name) => [name, { type: "string" }]),
  );
  const { tokens, values } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const flags = (...names) =>
    tokens.filter(({ name }) => names.includes(name)).map(({ name, value }) => `-${name}=${value}`);
  const state = values.state && readFileSync(join(folder, values.state));
  return { variables: flags("var", "var-file"), selection: flags("target", "exclude"), state };
}

function runPlan(workspace, { variables, selection, state }, env) {
  workspace.write("terraform.tfstate", state);
  return workspace.run(["plan", "-json", "-input=false", "-lock=false", "-out=.plan", ...variables, ...selection], {
    env,
  });
}

function graphOf(workspace, flags, judge) {
  if (flags.selection.length > 0) {
    const log = workspace.path(".trace");
    const result = runPlan(workspace, flags, { TF_LOG_CORE: "trace", TF_LOG_PATH: log });
    return result.ok ? readTrace(readFileSync(log, "utf8")) : firstError(result);
  }
  workspace.write("terraform.tfstate", flags.state);
  // By default Terraform draws only resources.
  const result = workspace.run(["graph", ...(judge === "terraform" ? ["-type=plan"] : []), ...flags.variables]);
  return result.ok ? readDot(result.stdout) : firstError(result);
}

function planOf(workspace, flags) {
  const result = runPlan(workspace, flags);
  if (!result.ok) return firstError(result);
  const { output_changes: changes = {} } = parse(workspace.output(["show", "-json", ...flags.variables, ".plan"]));
  const outputs = {};
  for (const name of Object.keys(changes).sort(byText)) {
    const { actions, after = null, after_unknown: unknown = false, after_sensitive: sensitive } = changes[name];
    if (!actions.includes("delete")) outputs[name] = { value: after, unknown, sensitive: sensitive === true };
  }
  return { outputs };
}
