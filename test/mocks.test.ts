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
  ["one target twice", ZONES + ZONES, "Duplicated `override_data` block", /data.cloud_zones.all/],
  ["a misspelt block", "overide_data {}", "Unsupported block type", /override_data\?/],
])("%s stops the plan", async (_, text, summary, detail) => {
  const { status, diagnostics } = await planWith(text);
  expect(status).toBe("failed");
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
    { summary, detail, range: { filename: "mock.hcl" } },
  ]);
});

test("an argument of mock_provider that tfwalk does not follow is named", async () => {
  const { diagnostics } = await planWith(`${ZONES}mock_provider "cloud" { source = "./mocks" }`);
  expect(diagnostics).toContainEqual(
    expect.objectContaining({ summary: "Argument not used", detail: expect.stringContaining("source") }),
  );
});

const provider = (...blocks) => `mock_provider "cloud" {\n${blocks.join("\n")}\n}\n`;
const defaults = (values) => `mock_resource "cloud_subnet" { defaults = ${values} }`;

test.each([
  [
    "the file's beats the provider's, however exact",
    override("cloud_subnet.each", '{ id = "file" }') + provider(override("cloud_subnet.each[0]", '{ id = "inner" }')),
    ["file", "file"],
  ],
  [
    "the provider's beats its defaults",
    provider(defaults('{ id = "type" }'), override("cloud_subnet.each[0]", '{ id = "inner" }')),
    ["inner", "type"],
  ],
  [
    "one replaces the defaults whole",
    provider(defaults('{ id = "type" }')) + override("cloud_subnet.each[1]", "{}"),
    ["type", null],
  ],
  ["[*] is every instance", override("cloud_subnet.each[*]", '{ id = "all" }'), ["all", "all"]],
])("of overrides, %s", async (_, text, ids) => {
  expect((await planWith(ZONES + text)).outputs.ids.value).toEqual(ids);
});

test("a whole test file serves, and only overrides that are skipped get a warning", async () => {
  const run = (name, inside) => `run "${name}" {\n command = plan\n assert {\n condition = var.a\n }\n${inside}}\n`;
  const rest = `variables { a = var.b }\nprovider "cloud" { region = run.a.b }\n${run("a", "")}${run("b", ZONES)}`;
  const { outputs, diagnostics } = await planWith(ZONES + rest);
  expect(outputs.names.value).toEqual(["net-a", "net-b"]);
  expect(diagnostics.filter(({ range }) => range.filename === "mock.hcl")).toMatchObject([{ code: "block-not-used" }]);
});

test.each(["main.tftest.json", "<stdin>"])("%s in JSON serves", async (filename) => {
  const text = JSON.stringify({
    override_data: [{ target: "data.cloud_zones.all", values: { names: ["a"] } }],
    mock_provider: { cloud: { mock_resource: { cloud_subnet: { defaults: { id: "type" } } } } },
    run: { first: { command: "plan", assert: [{ condition: "${true}" }] } },
  });
  const { outputs } = await plan(await load({ files, env: {} }), { mock: { filename, text } });
  expect(outputs.ids.value).toEqual(["type"]);
});

test("an output that override_module leaves out is null, and a sensitive one stays hidden", async () => {
  const main = 'module "m" { source = "./m" }\noutput "o" { value = [module.m.left, issensitive(module.m.key)] }';
  const child = 'output "left" { value = 1 }\noutput "key" {\n value = 1\n sensitive = true\n}';
  const config = await load({ files: { "main.tf": main, "m/main.tf": child }, env: {} });
  const text = "override_module {\n target = module.m\n outputs = { key = 2 }\n}";
  expect((await plan(config, { mock: { filename: "mock.hcl", text } })).outputs.o).toMatchObject({
    value: [null, true],
    unknown: false,
  });
});

test.each([
  [
    "a state",
    '{"version":4,"serial":1,"lineage":"a","outputs":{"o":{"value":"hunter2"}}}',
    "state-given-as-a-mock-file",
  ],
  ["a state that is cut short", '{"version":4,"outputs":{"o":{"value":"hunter2"', expect.any(String)],
  ["other JSON", '{"password":"hunter2"}', expect.any(String)],
  ["a variable file", 'password = "hunter2"', "unsupported-argument"],
  ["a shell script", "export PASSWORD=hunter2", expect.any(String)],
])("%s that is given as the mock file is not quoted", async (_, text, code) => {
  const errors = (await planWith(text)).diagnostics.filter(({ severity }) => severity === "error");
  expect(errors[0].code).toEqual(code);
  for (const { detail, range, hideSource } of errors)
    expect(detail + (hideSource ? "" : range?.lineText)).not.toContain("hunter2");
});

test("a mock_provider serves its own configuration, wherever that is passed", async () => {
  const main = `provider "cloud" { alias = "west" }
    resource "cloud_subnet" "home" {}
    module "m" {
      source    = "./m"
      providers = { cloud = cloud.west }
    }
    output "ids" { value = [cloud_subnet.home.id, module.m.id] }`;
  const child = 'resource "cloud_subnet" "a" {}\noutput "id" { value = cloud_subnet.a.id }';
  const config = await load({ files: { "main.tf": main, "m/main.tf": child }, env: {} });
  const text = provider('alias = "west"', defaults('{ id = "west" }'));
  const { outputs } = await plan(config, { mock: { filename: "mock.hcl", text } });
  expect(outputs.ids).toMatchObject({ value: [null, "west"], unknown: [true, false] });
});

test.each([
  ["mock.hcl", ZONES],
  ["mock.json", '{\n"override_data": { "target": "data.cloud_zones.all", "values": { "names": ["a", "b"] } }\n}'],
])("%s serves with a byte order mark and CRLF", async (filename, clean) => {
  const text = `\ufeff${clean.replaceAll("\n", "\r\n")}`;
  const { outputs } = await plan(await load({ files, env: {} }), { mock: { filename, text } });
  expect(outputs.names.value).toEqual(["net-a", "net-b"]);
});
