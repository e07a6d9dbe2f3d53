import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { tfwalk } from "@tfwalk/cli/test-support/run-in-process";
import { parse } from "../scripts/record/exact-json.mjs";
import { planLines } from "../scripts/record/plan-lines.mjs";

// Each expected.json holds the plan and the graphs that OpenTofu gave for its folder and its state.
const root = join(__dirname, "../fixtures/changes");
const mirror = process.env.TFWALK_TEST_PLUGIN_DIR;

const scenarios = readdirSync(root).map((name) => {
  const folder = join(root, name);
  const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  const stateFile = join(folder, "state.json");
  const state = existsSync(stateFile) ? readFileSync(stateFile, "utf8") : undefined;
  return {
    name,
    expected,
    state: state ?? "",
    inputs: [folder, ...(state === undefined ? [] : ["--state", stateFile])],
    replace: (expected.replace ?? []).flatMap((address) => ["--replace", address]),
    providers: expected.plugins ? ["--ask-providers", "--plugin-dir", resolve(mirror ?? "")] : [],
  };
});
const decidable = scenarios.filter(({ expected }) => !expected.plugins || mirror !== undefined);

const errorsIn = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

function expectError(document, summary) {
  expect(errorsIn(document).map((error) => error.summary.slice(0, summary.length))).toContain(summary);
}

describe("where every action can be decided", () => {
  test.each(decidable)("the plan of $name is OpenTofu's", async ({ expected, inputs, replace, providers }) => {
    const { error } = expected.plan;
    const format = error ? ["--json"] : ["--format", "tofu-json", "--show-sensitive"];
    const { status, stdout } = await tfwalk(["plan", ...inputs, ...replace, ...providers, ...format]);
    expect(status).toBe(error ? 1 : 0);
    if (error) expectError(JSON.parse(stdout), error);
    else expect(planLines(parse(stdout))).toEqual(expected.plan);
  });

  const graphs = decidable.flatMap((scenario) =>
    Object.keys(scenario.expected.graphs).map((type) => ({ ...scenario, type })),
  );
  test.each(graphs)("the $type graph of $name is OpenTofu's", async ({ type, expected, state, ...scenario }) => {
    const selection = { plan: ["plan"], apply: ["apply", ...scenario.replace], destroy: ["apply", "--destroy"] }[type];
    const args = ["graph", ...scenario.inputs, ...scenario.providers, "--json", "--type", ...selection];
    const document = JSON.parse((await tfwalk(args)).stdout);
    // OpenTofu invents the key of an object that it will depose, so a recording has only the keys of the state.
    const stable = (name) =>
      name.replace(/(?<= deposed) (\w{8})(?=\))/, (whole, key) => (state.includes(`"${key}"`) ? whole : ""));
    const recorded = expected.graphs[type];
    if (recorded.error === undefined) {
      expect(errorsIn(document)).toEqual([]);
      expect(document.edges.map(({ from, to }) => `${stable(from)} -> ${stable(to)}`).sort()).toEqual(recorded);
      return;
    }
    expectError(document, recorded.error);
    const loop = document.edges.filter(({ cycle }) => cycle).map(({ from }) => stable(from));
    if (recorded.members) expect(loop.filter((name) => recorded.members.includes(name))).not.toEqual([]);
  });
});

describe("with no provider to ask", () => {
  const planned = scenarios.filter(({ expected }) => expected.plugins && !expected.plan.error);

  test.each(planned)("the plan of $name says less than OpenTofu, and nothing else", async (scenario) => {
    const { stdout } = await tfwalk(["plan", ...scenario.inputs, ...scenario.replace, "--json", "--no-plugins"]);
    const document = JSON.parse(stdout);
    expect(errorsIn(document)).toEqual([]);
    const theirs = new Map(scenario.expected.plan.actions.map((line) => /^(.+?): ([a-z,-]+)/.exec(line).slice(1)));
    const managed = document.resources.filter(({ mode, action }) => mode === "managed" && action !== "deferred");
    for (const { address, deposed, actions, possible_actions: possible = [actions] } of managed) {
      const name = deposed === undefined ? address : `${address.replace(/ \(deposed.*/, "")} (deposed ${deposed})`;
      expect({ name, actions: possible.map(String) }).toEqual({
        name,
        actions: expect.arrayContaining([theirs.get(name)]),
      });
    }
  });
});
