import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../../../test/support/cli";
import { documentOf } from "../test-support/unknowns";
import { tfwalk } from "../test-support/run-in-process";

const repeated = (name, repetition) => `resource "terraform_data" "${name}" {\n  ${repetition}\n}\n`;
const DATA = 'data "aws_availability_zones" "z" {}\ndata "acme_thing" "t" {}\n';

/** Prints the mocks of a configuration, and plans with them. */
async function roundTrip(files, ...args) {
  const folder = temporaryFolder(typeof files === "string" ? { "main.tf": files } : files);
  const given = args.map((argument) => argument.replace("$DIR", folder));
  const mocks = await documentOf("mocks", folder, "--no-plugins", ...given);
  const printed = await tfwalk(["mocks", folder, "--no-plugins", ...given]);
  expect(printed).toMatchObject({ status: 0, stdout: mocks.text });
  writeFileSync(join(folder, "stubs.hcl"), printed.stdout);
  const planned = await tfwalk([
    "plan",
    folder,
    "--json",
    "--no-plugins",
    "--unknown-vars",
    "--mock",
    join(folder, "stubs.hcl"),
  ]);
  expect(planned.status).toBe(0);
  const deferred = JSON.parse(planned.stdout).gaps.flatMap(({ kind, subject }) => (kind === "deferred" ? subject : []));
  return { ...mocks, deferred, names: mocks.stubs.map(({ target, attribute }) => `${target}.${attribute}`) };
}

test("the most blocking comes first, and an unknown that blocks nothing gets no stub", async () => {
  const { stubs, text, deferred } = await roundTrip(
    DATA +
      "locals {\n  zones = slice(data.aws_availability_zones.z.names, 0, 3)\n}\n" +
      repeated("a", "count = data.acme_thing.t.enabled ? 1 : 0") +
      repeated("b", "for_each = { for zone in local.zones : zone => data.acme_thing.t.id }") +
      repeated("c", "for_each = terraform_data.b"),
  );
  expect(stubs).toMatchObject([
    { block: "override_data", attribute: "names", blocks: ["terraform_data.b", "terraform_data.c"] },
    { target: "data.acme_thing.t", attribute: "enabled", value: "true", blocks: ["terraform_data.a"] },
  ]);
  expect(text).toMatch(/made up[^]*aws_availability_zones[^]*acme_thing/);
  expect(deferred).toEqual([]);
});

test.each([
  "count = data.acme_thing.t.size",
  "count = data.acme_thing.t.size + length(data.acme_thing.t.members)",
  "count = data.acme_thing.t.ready ? 1 : 0",
  'count = data.acme_thing.t.name == "" ? 0 : 1',
  "count = length(keys(data.acme_thing.t.table))",
  "for_each = data.acme_thing.t.ids",
  "for_each = toset(data.acme_thing.t.ids)",
  "for_each = toset(data.acme_thing.t.rules[*].name)",
  "for_each = { for rule in data.acme_thing.t.rules : rule.name => rule.port }",
  "for_each = toset(cidrsubnets(data.acme_thing.t.cidr_block, 4, 4))",
  "for_each = toset([data.acme_thing.t.nested[4].for])",
  'for_each = toset([data.acme_thing.t.tags["a \\"b\\" $${c}"]])',
  "for_each = jsondecode(data.acme_thing.t.json)",
])("%s gets values that work", async (repetition) => {
  expect((await roundTrip(DATA + repeated("a", repetition))).deferred).toEqual([]);
});

test("a stub for an object has the parts that other expressions read", async () => {
  const { stubs, deferred } = await roundTrip(
    `${DATA}locals {\n  all = data.acme_thing.t.outputs\n}\noutput "id" {\n  value = local.all.vpc_id\n}\n` +
      repeated("a", "for_each = toset(local.all.subnet_ids)"),
  );
  expect(stubs[0].value).toBe('{ subnet_ids = ["mock-1", "mock-2", "mock-3"], vpc_id = "mock-1" }');
  expect(deferred).toEqual([]);
});

test("a certificate's stub has its own domains", async () => {
  const { stubs, deferred } = await roundTrip(
    'resource "aws_acm_certificate" "c" {\n  domain_name = "a.test"\n  subject_alternative_names = ["*.a.test", "a.test"]\n}\n' +
      repeated("a", "for_each = { for o in aws_acm_certificate.c.domain_validation_options : o.domain_name => o }"),
  );
  expect(stubs[0].value.match(/(?<=domain_name = )"[^"]*"/g)).toEqual(['"a.test"', '"*.a.test"']);
  expect(deferred).toEqual([]);
});

test("it goes on inside the modules that a stub opens, and stubs a module that is not installed", async () => {
  const { names, deferred } = await roundTrip({
    "main.tf":
      'module "far" {\n  source = "acme/far/aws"\n}\nmodule "m" {\n  source = "./m"\n  for_each = toset(module.far.teams)\n}\n',
    "m/main.tf": DATA + repeated("a", "count = length(data.aws_availability_zones.z.names)"),
  });
  expect(names).toEqual(["module.far.teams", "module.m.data.aws_availability_zones.z.names"]);
  expect(deferred).toEqual([]);
});

test("what no stub can give, or no made-up value fits, is a comment", async () => {
  const { stubs, unmockable, text, deferred } = await roundTrip(
    `${DATA}variable "n" {}\n${repeated("a", "count = var.n")}${repeated("b", "count = jsondecode(data.acme_thing.t.body).n")}`,
    "--unknown-vars",
  );
  expect(stubs).toEqual([
    { target: "data.acme_thing.t", block: "override_data", attribute: "body", blocks: ["terraform_data.b"] },
  ]);
  expect(unmockable).toEqual([{ cause: "var.n, which is not set", blocks: ["terraform_data.a"] }]);
  expect(text).not.toMatch(/^[^#\n]/m);
  expect(deferred).toHaveLength(2);
});

describe("with a mock file", () => {
  const main = DATA + repeated("a", "count = data.acme_thing.t.size + length(data.acme_thing.t.ids)");
  const own = (value) => `override_data {\n\ttarget = data.acme_thing.t\n  values = { size = ${value} }\n}`;

  test.each([own(7), `\ufeff${own(7).replaceAll("\n", "\r\n")}\r\n`])(
    "its blocks are kept and extended",
    async (mock) => {
      const { names, text, deferred } = await roundTrip({ "main.tf": main, "own.hcl": mock }, "--mock", "$DIR/own.hcl");
      expect(names).toEqual(["data.acme_thing.t.ids"]);
      expect(text).toContain("size = 7");
      expect(deferred).toEqual([]);
    },
  );

  test("its defaults for a type are not hidden by a stub", async () => {
    const mock = 'mock_data "acme_thing" {\n  defaults = { size = 7 }\n}\n';
    const { stubs, text } = await roundTrip({ "main.tf": main, "own.hcl": mock }, "--mock", "$DIR/own.hcl");
    expect(stubs).toEqual([]);
    expect(text).toContain("data.acme_thing.t.ids, which is not in the mock");
  });

  test.each([
    [own("sensitive(7)"), "--show-sensitive"],
    ["{}", "is in JSON"],
  ])("%j is not repeated", async (mock, reason) => {
    const folder = temporaryFolder({ "main.tf": main, "own.hcl": mock });
    const result = await tfwalk(["mocks", folder, "--no-plugins", "--mock", join(folder, "own.hcl")]);
    expect(result).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(reason) });
  });
});

test("a deferral points to the command, which prints nothing where there is none", async () => {
  const blocked = temporaryFolder({ "main.tf": DATA + repeated("a", "count = data.acme_thing.t.size") });
  expect((await tfwalk(["plan", blocked, "--no-plugins"])).stderr).toMatch(/"tfwalk\s+mocks"/);
  const result = await tfwalk(["mocks", temporaryFolder({ "main.tf": DATA }), "--no-plugins"]);
  expect(result).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining("Nothing blocks") });
});
