import { edgesOf } from "../testing/edges";
import { resource } from "../test-support/graphs";
import { actionsOf, codesOf, configOf, gapsOf, planOf, stateOf, storedData } from "../test-support/plans";
import { buildApplyGraph } from "./apply-graph";
import { why } from "./queries";

const FIRST = "lifecycle { create_before_destroy = true }";
const pair = (...lines) =>
  resource("a", 'triggers_replace = "new"') + resource("b", "triggers_replace = terraform_data.a.id", ...lines);
const state = stateOf({
  "terraform_data.a": storedData("old"),
  "terraform_data.b": storedData("stored", { dependencies: ["terraform_data.a"] }),
});
const orderOf = ({ applyOrder }) => applyOrder.map(({ wave, action, address }) => `${wave} ${action} ${address}`);
const applyGraphOf = async (source, { limits, ...options }) =>
  buildApplyGraph(await configOf(source, limits), { plugins: false, ...options });

test("a caller that edits a result changes no later plan", async () => {
  const { resources } = await applyGraphOf(pair(), { state });
  resources[0].replacePaths[0].unshift("edited");
  expect(actionsOf(await planOf(pair(), { state }))).toContain("terraform_data.a: replace");
});

describe("the order of an apply", () => {
  test("destroys from the top, creates from the bottom, and says how long each is down", async () => {
    const plan = await planOf(pair(), { state });
    expect(orderOf(plan)).toEqual([
      "1 destroy terraform_data.b",
      "2 destroy terraform_data.a",
      "3 create terraform_data.a",
      "4 create terraform_data.b",
    ]);
    expect(plan.applyOrder.map(({ downUntil }) => downUntil)).toEqual([4, 3, undefined, undefined]);
  });

  test("spreads create_before_destroy to what a block needs, so that nothing is down", async () => {
    const plan = await planOf(pair(FIRST), { state });
    expect(orderOf(plan)).toEqual([
      "1 create terraform_data.a",
      "2 create terraform_data.b",
      "3 destroy terraform_data.b",
      "4 destroy terraform_data.a",
    ]);
    expect(plan.applyOrder.filter(({ downUntil }) => downUntil !== undefined)).toEqual([]);
  });

  test("lists the provisioners of each step, and skips those of destroy for a tainted object", async () => {
    const provisioner = (type, ...lines) => [`provisioner "${type}" {`, ...lines, "}"];
    const source = resource(
      "a",
      'triggers_replace = "new"',
      ...provisioner("local-exec", 'command = "echo ${self.id}"', "when = destroy"),
      ...provisioner("local-exec", 'command = "exit 1"'),
    );
    const linesOf = async (more) => {
      const { applyOrder } = await planOf(source, { state: stateOf({ "terraform_data.a": storedData("old", more) }) });
      return applyOrder.map(({ provisioners = [] }) => provisioners.map(({ range }) => range.start.line));
    };
    expect(await linesOf({})).toEqual([[3], [7]]);
    expect(await linesOf({ status: "tainted" })).toEqual([[], [7]]);
  });

  test("says which action it assumed where only a provider could choose", async () => {
    const stored = stateOf({ "aws_instance.a": { attributes: { id: "i-1", ami: "old" } } });
    const plan = await planOf('resource "aws_instance" "a" { ami = "new" }', { state: stored });
    expect(plan.applyOrder).toMatchObject([{ action: "update", assumed: true }]);
    expect(gapsOf(plan)).toEqual([expect.stringContaining("aws_instance.a")]);
  });
});

describe("the graph of an apply", () => {
  test("can be snapshot, with the reason for each edge", async () => {
    const { graph } = await applyGraphOf(pair(), { state });
    expect(edgesOf(graph, { kind: ["replace", "stored-dependency"] })).toMatchInlineSnapshot(`
     [
       "terraform_data.a (destroy) -> terraform_data.b (destroy) (stored-dependency)",
       "terraform_data.a -> terraform_data.a (destroy) (replace)",
       "terraform_data.a -> terraform_data.b (destroy) (stored-dependency)",
       "terraform_data.b -> terraform_data.a (destroy) (stored-dependency)",
       "terraform_data.b -> terraform_data.b (destroy) (replace)",
     ]
    `);
  });

  test("says which block made another be created first", async () => {
    const { graph } = await applyGraphOf(pair(FIRST), { state });
    const destroy = graph.findNode((id) => id.startsWith("terraform_data.a (destroy"));
    const { edges } = why(graph, destroy, "terraform_data.a");
    expect(edges.flatMap(({ reasons }) => reasons.map(({ note, range }) => [note, range.start.line])))
      .toMatchInlineSnapshot(`
     [
       [
         "terraform_data.a is created first, because terraform_data.b, which needs terraform_data.a, has create_before_destroy at main.tf:6.",
         6,
       ],
     ]
    `);
  });

  test("is refused where every pair of instances would pass the limit, though a plan still has its order", async () => {
    const size = 60;
    const blocks = (trigger) =>
      resource("a", `count = ${size}`, `triggers_replace = "${trigger}"`) +
      resource("b", `count = ${size}`, "triggers_replace = terraform_data.a[count.index].id");
    const objects = Array.from({ length: size }, (_, key) => [
      [`terraform_data.a[${key}]`, storedData("old")],
      [`terraform_data.b[${key}]`, storedData("stored", { dependencies: ["terraform_data.a"] })],
    ]);
    const options = { state: stateOf(Object.fromEntries(objects.flat())), limits: { vertices: 2000 } };
    expect(codesOf(await applyGraphOf(blocks("new"), options))).toEqual(["limit-exceeded"]);
    const plan = await planOf(blocks("new"), options);
    expect(codesOf(plan)).toEqual([]);
    expect(plan.applyOrder).toHaveLength(4 * size);
  });
});

describe("a plan file", () => {
  const change = (name, actions) => ({
    address: `terraform_data.${name}`,
    mode: "managed",
    type: "terraform_data",
    name,
    provider_name: "terraform.io/builtin/terraform",
    change: { actions },
  });
  const fileOf = (document) => ({ filename: "plan.json", text: JSON.stringify(document) });
  const saved = (resource_changes) => ({ format_version: "1.2", planned_values: {}, resource_changes });

  test("gives the actions, whatever the configuration would", async () => {
    const resource_changes = [change("a", ["update"]), change("b", ["delete", "create"])];
    const plan = await planOf(pair(), { state, planFile: fileOf(saved(resource_changes)) });
    expect(actionsOf(plan)).toEqual(["terraform_data.a: update", "terraform_data.b: replace"]);
    expect(orderOf(plan)).toEqual([
      "1 destroy terraform_data.b",
      "2 update terraform_data.a",
      "3 create terraform_data.b",
    ]);
  });

  test("has a gap for what it destroys and the given state lacks", async () => {
    const planFile = fileOf(saved([change("a", ["no-op"]), change("b", ["delete"]), change("c", ["delete"])]));
    const { gaps } = await planOf(resource("a"), { state, planFile });
    expect(gaps).toMatchObject([{ kind: "plan-without-state", subject: "terraform_data.c" }]);
  });

  test.each([
    ["is not a plan", JSON.parse(state.text)],
    ["has format version 2.0", { ...saved([]), format_version: "2.0" }],
    ["is damaged: tfwalk does not know the actions [melt]", saved([change("a", ["melt"])])],
    ["is a plan that failed", { ...saved([]), errored: true }],
  ])("is refused where it %s", async (cause, document) => {
    const plan = await planOf(pair(), { state, planFile: fileOf(document) });
    expect(plan.status).toBe("failed");
    expect(plan.diagnostics).toMatchObject([{ detail: expect.stringContaining(`plan.json ${cause}`) }]);
  });
});
