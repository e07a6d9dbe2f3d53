import { load, plan } from "@tfwalk/library/index";

const files = {
  "main.tf": `
data "cloud_zones" "all" {}
resource "cloud_subnet" "each" {
  count = length(data.cloud_zones.all.names)
  name  = "net-\${data.cloud_zones.all.names[count.index]}"
  cidr  = cidrsubnet("10.0.0.0/16", 8, count.index)
}
module "dns" { source = "acme/dns/cloud" }
output "names" { value = cloud_subnet.each[*].name }
output "cidrs" { value = cloud_subnet.each[*].cidr }
output "ids" { value = cloud_subnet.each[*].id }
output "zone" { value = module.dns.zone }
`,
};
const ZONES = 'override_data {\n target = data.cloud_zones.all\n values = { names = ["a", "b"] }\n}\n';
const override = (target, values) => `override_resource {\n target = ${target}\n values = ${values}\n}\n`;
const planWith = async (text?: string) =>
  plan(await load({ files, env: {} }), { mock: text && { filename: "mock.hcl", text } });

test("with no mock, a count on a data source is deferred, and the unknown names its origin", async () => {
  const { status, outputs, resources, gaps } = await planWith();
  expect(status).toBe("complete");
  expect(resources).toContainEqual(expect.objectContaining({ address: "cloud_subnet.each", action: "deferred" }));
  expect(outputs.names).toMatchObject({
    unknown: true,
    unknownFrom: { subject: "data.cloud_zones.all.names", offline: true },
  });
  expect(gaps.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(["deferred", "opaque-module", "unread-data-source"]),
  );
});

test("a mocked data source makes instances known, and invents nothing else", async () => {
  const { outputs } = await planWith(ZONES);
  expect(outputs.names).toMatchObject({ value: ["net-a", "net-b"], asWritten: true });
  expect(outputs.cidrs.value).toEqual(["10.0.0.0/24", "10.0.1.0/24"]);
  expect(outputs.ids.unknown).toEqual([true, true]);
});

test("an instance's override beats its resource's, which beats its type's, and written arguments beat all", async () => {
  const defaults =
    'mock_provider "cloud" {\n mock_resource "cloud_subnet" {\n defaults = { id = "type", name = "no" }\n }\n}\n';
  const one = override("cloud_subnet.each[1]", '{ id = "one" }');
  expect((await planWith(ZONES + one + defaults)).outputs).toMatchObject({
    ids: { value: ["type", "one"] },
    names: { value: ["net-a", "net-b"] },
  });
  expect(
    (await planWith(ZONES + one + defaults + override("cloud_subnet.each", '{ id = "all" }'))).outputs.ids.value,
  ).toEqual(["all", "one"]);
});

test("a module that is not installed takes its outputs from a mock", async () => {
  const { outputs } = await planWith('override_module {\n target = module.dns\n outputs = { zone = "Z1" }\n}');
  expect(outputs.zone).toMatchObject({ value: "Z1", unknown: false });
});

test.each([
  ["a misspelt target", override("cloud_subnet.eachh", "{}"), "Invalid override target", /cloud_subnet\.each\?/],
  ["a target of another mode", override("data.cloud_zones.all", "{}"), "Invalid override target", /a resource/],
  ["values that are no object", override("cloud_subnet.each", "[]"), "Invalid override values", /object/],
  ["a misspelt block", "overide_data {}", "Unsupported block type", /override_data\?/],
])("%s stops the plan", async (_, text, summary, detail) => {
  const { status, diagnostics } = await planWith(text);
  expect(status).toBe("failed");
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
    { summary, detail, range: { filename: "mock.hcl" } },
  ]);
});

test("an argument of mock_provider that tfwalk does not follow is named", async () => {
  const { diagnostics } = await planWith(`${ZONES}mock_provider "cloud" { alias = "west" }`);
  expect(diagnostics).toContainEqual(
    expect.objectContaining({ summary: "Argument not used", detail: expect.stringContaining("alias") }),
  );
});
