import { call, output, resource } from "../test-support/graphs";
import { actionsOf, codesOf, planOf, stateOf, storedData } from "../test-support/plans";

describe("orphans", () => {
  const files = { "main.tf": call("m", "./m") + resource("kept"), "m/main.tf": "" };
  const state = stateOf({
    "terraform_data.kept": storedData(),
    "terraform_data.gone": storedData(),
    "module.m.terraform_data.gone": storedData(),
  });

  test("are reached by a target through their module", async () => {
    const plan = await planOf(files, { state, target: ["module.m"] });
    expect(actionsOf(plan)).toEqual(["module.m.terraform_data.gone: destroy"]);
  });

  test("are left out by an exclusion of their module", async () => {
    const plan = await planOf(files, { state, exclude: ["module.m"] });
    expect(actionsOf(plan)).toEqual(["terraform_data.gone: destroy", "terraform_data.kept: no-op"]);
  });

  test("are steps of the walk, which hooks see", async () => {
    const seen = [];
    const { steps } = await planOf(files, { state, hooks: { beforeNode: ({ id }) => void seen.push(id) } });
    const orphans = ["module.m.terraform_data.gone (orphan)", "terraform_data.gone (orphan)"];
    expect(steps.map(({ id }) => id)).toEqual(expect.arrayContaining(orphans));
    expect(seen).toEqual(expect.arrayContaining(orphans));
  });
});

describe("a plan", () => {
  const state = stateOf(
    { "terraform_data.a[0]": storedData(), "terraform_data.a[1]": storedData() },
    { size: { value: 2, type: "number" } },
  );
  const source = resource("a", "count = 2") + output("size", "2");

  test("replaces the instance that is asked for", async () => {
    const { resources } = await planOf(source, { state, replace: ["terraform_data.a[1]"] });
    expect(resources).toMatchObject([
      { key: 0, actions: ["no-op"] },
      { key: 1, actions: ["delete", "create"], reason: "replace_by_request" },
    ]);
  });

  test("warns of a replacement that names a block with instances", async () => {
    const plan = await planOf(source, { state, replace: ["terraform_data.a"] });
    expect(codesOf(plan)).toEqual(["incompletely-matched-force-replace-resource-instance"]);
    expect(actionsOf(plan)).toEqual(["terraform_data.a[0]: no-op", "terraform_data.a[1]: no-op"]);
  });

  test("destroys every instance and output", async () => {
    const plan = await planOf(source, { state, destroy: true });
    expect(actionsOf(plan)).toEqual(["terraform_data.a[0]: destroy", "terraform_data.a[1]: destroy"]);
    expect(Object.keys(plan.removedOutputs)).toEqual(["size"]);
  });

  test("to destroy stops at prevent_destroy", async () => {
    const guarded = resource("a", "count = 2", "lifecycle { prevent_destroy = true }");
    expect(codesOf(await planOf(guarded, { state, destroy: true }))).toContain("instance-cannot-be-destroyed");
  });
});
