import { join } from "node:path";
import { resource } from "../test-support/graphs";
import { configOf, planOf, stateOf, storedData } from "../test-support/plans";
import { planAsTofuJson } from "./tofu-json";

const documentOf = async (source, options) =>
  (await planAsTofuJson(await configOf(source), { plugins: false, ...options })).document;

test("a targeted destroy gives the stored object of what depends on the target", async () => {
  const source = resource("a") + resource("b", "triggers_replace = terraform_data.a.id");
  const needsA = { dependencies: ["terraform_data.a"] };
  const state = stateOf({
    "terraform_data.a": storedData(),
    "terraform_data.b": storedData("stored", needsA),
    "terraform_data.gone": storedData("old", needsA),
  });
  const document = await documentOf(source, { state, destroy: true, target: ["terraform_data.a"] });
  expect(document.resource_changes.map(({ name, change }) => [name, change.before])).toEqual([
    ["a", { id: "stored", input: null, output: null, triggers_replace: null }],
    ["b", { id: "stored", input: null, output: null, triggers_replace: "stored" }],
    ["gone", { id: "stored", input: null, output: null, triggers_replace: "old" }],
  ]);
});

test("a targeted plan lists the variables that its targets do not read, and hides their secrets", async () => {
  const variable = (name, setting = "") => `variable "${name}" {\n default = "x"\n ${setting}\n}\n`;
  const source =
    resource("a") + variable("env") + variable("key", "sensitive = true") + variable("token", "ephemeral = true");
  const { variables } = await documentOf(source, { target: ["terraform_data.a"], variables: { env: "prod" } });
  expect(variables).toEqual({ env: { value: "prod" }, key: { value: null } });
});

test("a plan's report does not show a sensitive attribute that is not set as a secret", async () => {
  const schemaFile = join(__dirname, "../../../../fixtures/schemas/acme.json");
  const state = stateOf({
    "acme_plain.set": { attributes: { id: "1", name: "a", password: "made-up" } },
    "acme_plain.unset": { attributes: { id: "2", name: "a", password: null } },
  });
  const source = 'resource "acme_plain" "new" { name = "a" }';
  const { resources } = await planOf(source, { state, schemaFile, showValues: true });
  expect(resources.slice(1).map(({ before }) => before.sensitiveParts)).toEqual([{ password: true }, false]);
});

test("a binary plan file gets advice on how to make its JSON", async () => {
  const planFile = { filename: "tfplan", text: Buffer.from("504b030414000800080093ff", "hex") };
  const { diagnostics } = await planOf(resource("a"), { planFile });
  expect(diagnostics).toMatchObject([{ severity: "error", detail: expect.stringContaining("tofu show -json") }]);
});

test.each([
  ["stays", "old", undefined],
  ["changes, although ignore_changes covers it", "new", ["input"]],
])("a replacement says whether a hidden value %s", async (_, secret, expected) => {
  const source = resource("a", `input = sensitive("${secret}")`, "lifecycle { ignore_changes = [input] }");
  const stored = { value: "old", type: "string" };
  const state = stateOf({
    "terraform_data.a": {
      attributes: { id: "stored", input: stored, output: stored, triggers_replace: null },
      sensitive_attributes: [[{ type: "get_attr", value: "input" }]],
    },
  });
  const { resources } = await planOf(source, { state, replace: ["terraform_data.a"] });
  expect(resources[0].changedArguments).toEqual(expected);
});
