import { output, resource } from "../test-support/graphs";
import { actionsOf, codesOf, gapsOf, planOf, stateOf, storedData } from "../test-support/plans";

describe("an argument as written, whose type only a schema has", () => {
  const written = `resource "null_resource" "a" {
    flag  = true
    size  = 5
    name  = "web"
    zones = ["b", "a", "a"]
    tags  = { on = true, team = "core" }
  }\n`;
  const read = async (expression) =>
    (await planOf(written + output("o", expression.replaceAll("A.", "null_resource.a.")))).outputs.o;

  test.each([
    'A.tags.on == "true"',
    "A.tags.on == true",
    'A.size == "5"',
    'A.flag != "true"',
    'A.zones == tolist(["b", "a", "a"])',
    "length(A.zones)",
    'join(",", A.zones)',
    "jsonencode(A.tags)",
    "keys({ for key, zone in A.zones : key => zone })",
  ])("%s is unknown, since a conversion could change it", async (expression) => {
    expect((await read(expression)).unknown).not.toBe(false);
  });

  test.each([
    ['A.name == "web"', true],
    ['A.tags.team == "other"', false],
    ["A.size + 1", 6],
    ["A.size > 2", true],
    ['"${A.size}-${A.flag}"', "5-true"],
    ['A.flag ? "yes" : "no"', "yes"],
    ["upper(A.name)", "WEB"],
    // Were it a set, an index would be an error.
    ["A.zones[0]", "b"],
    ['contains(A.zones, "a")', true],
    ["length(toset(A.zones))", 2],
  ])("%s stays exact, since none could", async (expression, value) => {
    expect(await read(expression)).toMatchObject({ value, unknown: false });
  });

  test("defers the instances that it cannot count, and lists those that it can", async () => {
    const plan = await planOf(
      written +
        resource("doubtful", 'count = null_resource.a.tags.on == "true" ? 1 : 0') +
        resource("sure", "for_each = toset(null_resource.a.zones)"),
    );
    expect(actionsOf(plan)).toEqual([
      "null_resource.a: create",
      "terraform_data.doubtful: deferred",
      'terraform_data.sure["a"]: create',
      'terraform_data.sure["b"]: create',
    ]);
  });
});

describe("a value from a state", () => {
  const server = 'resource "aws_instance" "a" {}\n';
  const stored = { "aws_instance.a": { attributes: { id: "i-1", zones: ["a", "b"] } } };

  test("is labelled in an output, because the instance may yet be replaced", async () => {
    const state = stateOf(stored, { id: { value: "i-1", type: "string" } });
    const { outputs } = await planOf(server + output("id", "aws_instance.a.id"), { state });
    expect(outputs.id).toMatchObject({ value: "i-1", asStored: true, asWritten: true });
  });

  test("plans no false replacement where only the kind of a collection is in doubt", async () => {
    const triggers_replace = { value: ["a", "b"], type: ["list", "string"] };
    const state = stateOf({
      ...stored,
      "terraform_data.b": { attributes: { ...storedData().attributes, triggers_replace } },
    });
    const holder = resource("b", "triggers_replace = aws_instance.a.zones", "lifecycle { prevent_destroy = true }");
    const plan = await planOf(server + holder, { state });
    expect(codesOf(plan)).toEqual([]);
    expect(actionsOf(plan)).toEqual(["aws_instance.a: exists", "terraform_data.b: exists"]);
  });

  test("loses the wrapper of a dynamic attribute", async () => {
    const outputs = { value: { vpc: "vpc-1" }, type: ["object", { vpc: "string" }] };
    const state = stateOf({ "data.terraform_remote_state.net": { attributes: { backend: "s3", outputs } } });
    const source = 'data "terraform_remote_state" "net" { backend = "s3" }\n';
    const plan = await planOf(source + output("vpc", "data.terraform_remote_state.net.outputs.vpc"), { state });
    expect(plan.outputs.vpc.value).toBe("vpc-1");
  });

  test("is hidden where its name says that it is a secret, and so is what is made from it", async () => {
    const attributes = { id: "db", master_password: "made-up-1" };
    const source = 'resource "aws_db_instance" "a" {}\n' + output("url", '"db://${aws_db_instance.a.master_password}"');
    const state = stateOf({ "aws_db_instance.a": { attributes } });
    const hidden = await planOf(source, { state, showValues: true });
    expect(JSON.stringify(hidden)).not.toContain("made-up-1");
    expect(gapsOf(hidden)).toContain("likely-secret: output.url");
    expect((await planOf(source, { state, showSensitive: true })).outputs.url.value).toBe("db://made-up-1");
  });
});

describe("gaps", () => {
  test("are not given for what OpenTofu cannot know either", async () => {
    const source = 'resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }\n' + output("id", "aws_vpc.a.id");
    expect(gapsOf(await planOf(source + resource("b", "input = aws_vpc.a.arn")))).toEqual([]);
  });

  test("are given for a data source that OpenTofu would have read", async () => {
    const plan = await planOf('data "aws_region" "a" {}\n' + output("name", "data.aws_region.a.name"));
    expect(gapsOf(plan)).toContain("unread-data-source: data.aws_region.a");
  });
});
