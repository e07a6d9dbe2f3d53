import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load, plan } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";

// In each folder, `tofu apply` on before/ wrote before.tfstate, and actions.json holds what `tofu plan` then gave.
const folderOf = (name) => join(__dirname, "../fixtures/state", name);
const stateOf = (name) => readFileSync(join(folderOf(name), "before.tfstate"), "utf8");
const planWith = async (name, text = stateOf(name), options = {}) =>
  plan(await load(folderOf(name), { env: {} }), { state: { filename: "before.tfstate", text }, ...options });

/** tfwalk gives one word, where OpenTofu gives an action with a move or an import beside it. */
function inOneWord(recorded: string): string {
  const [action, extra] = recorded.split(" ");
  if (extra === "import") return "import";
  if (action === "no-op" && extra !== undefined) return "move";
  return { delete: "destroy", "delete+create": "replace", "create+delete": "replace" }[action] ?? action;
}

test.each(["terraform-data", "moved", "removed", "count-shrinks"])("%s has OpenTofu's actions", async (name) => {
  const recorded = JSON.parse(readFileSync(join(folderOf(name), "actions.json"), "utf8"));
  const { status, resources, outputs, removedOutputs } = await planWith(name);
  expect(status).toBe("complete");
  expect(Object.fromEntries(resources.map(({ address, action }) => [address, action]))).toEqual(
    Object.fromEntries(Object.entries<string>(recorded.resources).map(([address, text]) => [address, inOneWord(text)])),
  );
  for (const { address, previousAddress, importId } of resources) {
    expect(previousAddress ?? importId).toBe(recorded.resources[address].split(" ")[2]);
  }
  expect({
    ...Object.fromEntries(Object.entries(outputs).map(([output, { action }]) => [output, action])),
    ...Object.fromEntries(Object.keys(removedOutputs).map((output) => [output, "delete"])),
  }).toEqual(recorded.outputs);
});

describe("a resource whose provider tfwalk does not have", () => {
  test("is never said to have no changes", async () => {
    const { resources, gaps } = await planWith("other-providers");
    expect(resources.map(({ address, action, changedArguments }) => [address, action, changedArguments])).toEqual([
      ["random_password.database", "exists", undefined],
      ["random_pet.longer", "exists", ["length"]],
      ["random_pet.pinned", "exists", undefined],
      ["random_pet.same", "exists", undefined],
      ["terraform_data.label", "exists", ["input"]],
    ]);
    expect(gaps.filter(({ kind }) => kind === "undiffed-resource")).toHaveLength(5);
  });

  test("passes on its stored attributes only while its arguments match", async () => {
    const { outputs } = await planWith("other-providers");
    expect(outputs.same).toMatchObject({ unknown: false, value: { length: 3, id: expect.any(String) } });
    expect(outputs.pinned).toMatchObject({ unknown: false, value: [2, expect.any(String)] });
    expect(outputs.longer).toMatchObject({ unknown: true, unknownFrom: { subject: "random_pet.longer.id" } });
  });

  test("keeps the state's secrets", async () => {
    const stored = JSON.parse(stateOf("other-providers")).resources.find(({ type }) => type === "random_password");
    const { result } = stored.instances[0].attributes;
    expect(JSON.stringify(await planWith("other-providers"))).not.toContain(JSON.stringify(result));
    expect((await planWith("other-providers", undefined, { showSensitive: true })).outputs.password.value).toBe(result);
  });
});

test.each([
  ["truncated", stateOf("moved").slice(0, 500), /cut|truncat/i],
  [
    "encrypted",
    JSON.stringify({ serial: 1, lineage: "a", meta: {}, encrypted_data: "AAAA", encryption_version: "v0" }),
    /encrypted.*tofu state pull/s,
  ],
  ["older", JSON.stringify({ version: 3, modules: [] }), /version 3/],
  ["newer", JSON.stringify({ version: 5 }), /version 5/],
])("a state that is %s stops the plan, with the cause", async (_, text, cause) => {
  const { status, diagnostics, resources } = await planWith("moved", text);
  expect({ status, resources }).toEqual({ status: "failed", resources: [] });
  expect(diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`)).toEqual([expect.stringMatching(cause)]);
});

test("a state with a BOM and CRLF gives the same plan", async () => {
  const saved = `\ufeff${JSON.stringify(JSON.parse(stateOf("moved")), null, 2).replaceAll("\n", "\r\n")}`;
  const state = join(temporaryFolder({ "saved.tfstate": saved }), "saved.tfstate");
  expect((await planWith("moved", undefined, { state })).resources).toEqual((await planWith("moved")).resources);
});
