import { PassThrough } from "node:stream";
import { luaSeed, output, runOn, state } from "../test-support/configurations";

const outputsOf = (stdout: string) => stdout.split("Changes to Outputs:\n")[1]?.split("\n\n")[0]?.trimEnd();
const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => make(at)).join("\n");

test("lists the provider, then the output that calls it, then the result", async () => {
  expect(await runOn(luaSeed, ["plan"])).toEqual({
    status: 0,
    stderr: "",
    stdout: `Walk order: 4 steps in 4 waves
  1  provider["terraform.local/local/testfunctions"]
  2  output.test
  Not shown: 2 steps that only keep order. --full lists every step.

Provider functions:
  provider["terraform.local/local/testfunctions"] (lua) serves
    provider::tester::main_a  called at main.tf:10

Changes to Outputs:
  + test = {
      + cat = "meow"
      + cow = "moo"
      + dog = "woof"
    }

Plan: 0 to add, 0 to change, 0 to destroy.
`,
  });
});

test.each([
  ["all digits", "1e21 + 1", "  + a = 1000000000000000000001"],
  ["a list", "[1, [], {}]", "  + a = [\n      + 1,\n      + [],\n      + {},\n    ]"],
  ["odd keys", '{ "a b" = null, __proto__ = 1 }', '  + a = {\n      + __proto__ = 1\n      + "a b"     = null\n    }'],
  ["lines", '"x\\ny\\n"', "  + a = <<-EOT\n        x\n        y\n    EOT"],
  ["lines with no final newline", '"x\\ny"', '  + a = "x\\ny"'],
  ["escape codes", '"\\u001b[2J\\u009b\\u202e"', '  + a = "\\u001b[2J\\u009b\\u202e"'],
])("prints an output with %s", async (_, value, expected) => {
  expect(outputsOf((await runOn(output("a", value), ["plan"])).stdout)).toBe(expected);
});

test("tells what waits for apply from what cannot be known offline", async () => {
  const text = `resource "terraform_data" "x" {}
    resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
    data "aws_region" "here" {}
    ${output("a", "terraform_data.x.id")}${output("b", "data.aws_region.here.name")}${output("c", "aws_vpc.main.cidr_block")}`;
  const { stdout } = await runOn(text, ["plan"]);
  expect(stdout).toMatch(/\+ a = \(known after apply\) +# .*terraform_data\.x/);
  expect(stdout).toMatch(/\+ b = \(not known offline\) +# .*data\.aws_region\.here/);
  expect(stdout).toMatch(/\+ c = "10\.0\.0\.0\/16" +# as written/);
  expect(stdout).toMatch(/^Gaps: /m);
  expect(stdout).not.toContain("cidr_block");
  expect((await runOn(text, ["plan", "--show-values"])).stdout).toContain('cidr_block = "10.0.0.0/16"');
  expect(await runOn(text, ["plan", "--strict"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Incomplete answer"),
  });
});

test("compares outputs with a state from stdin", async () => {
  const numbers = ["tuple", ["number", "number"]];
  const input = state({
    changed: {
      value: { keep: 1, list: [1, 2], old: "x" },
      type: ["object", { keep: "number", list: numbers, old: "string" }],
    },
    gone: { value: "bye", type: "string" },
    same: { value: 1, type: "number" },
    text: { value: "a", type: "string" },
  });
  const text =
    output("changed", "{ keep = 1, list = [1, 3, 2], new = true }") + output("same", "1") + output("text", '"b"');
  expect(outputsOf((await runOn(text, ["plan", "--state", "-"], { input })).stdout)).toBe(`  ~ changed = {
      ~ list = [
            # (1 unchanged element hidden)
          + 3,
            # (1 unchanged element hidden)
        ]
      + new  = true
      - old  = "x" -> null
        # (1 unchanged attribute hidden)
    }
  - gone    = "bye" -> null
  ~ text    = "a" -> "b"
    # (1 unchanged output hidden)`);
});

test("never calls a resource unchanged where only its provider can tell", async () => {
  const provider = 'provider["registry.opentofu.org/hashicorp/aws"]';
  const instances = [{ schema_version: 0, attributes: { id: "vpc-1" } }];
  const input = state({}, [{ mode: "managed", type: "aws_vpc", name: "main", provider, instances }]);
  const { stdout } = await runOn('resource "aws_vpc" "main" {}', ["plan", "--state", "-"], { input });
  expect(stdout).toContain("? exists  aws_vpc.main");
  expect(stdout).toContain("it may yet change");
  expect(stdout).not.toMatch(/no changes|unchanged/i);
});

test.each([[[]], [["--json"]]])("hides a sensitive value unless asked, with %j", async (format) => {
  const text = `variable "key" { sensitive = true }
    resource "terraform_data" "x" { input = { key = var.key } }
    ${output("a", "var.key", "sensitive = true")}`;
  const args = ["plan", "--show-values", "--var", "key=hunter2", ...format];
  const hidden = await runOn(text, args);
  expect(hidden.status).toBe(0);
  expect(hidden.stdout + hidden.stderr).not.toContain("hunter2");
  expect((await runOn(text, [...args, "--show-sensitive"])).stdout).toContain("hunter2");
});

describe("the secrets of an object that changes", () => {
  const type = ["object", { key: "string", size: "number" }];
  const stored = { value: { key: "old", size: 1 }, type };
  const secret = [
    { type: "get_attr", value: "input" },
    { type: "get_attr", value: "key" },
  ];
  const attributes = { id: "1", input: stored, output: stored, triggers_replace: null };
  const instances = [{ schema_version: 0, attributes, sensitive_attributes: [secret] }];
  const provider = 'provider["terraform.io/builtin/terraform"]';
  const input = state({}, [{ mode: "managed", type: "terraform_data", name: "x", provider, instances }]);

  test.each([
    ["are left out where they stay", "old", 1, undefined],
    ["are listed where they change", "new", 1, "~"],
    ["are in doubt where only their attribute is known to change", "old", 2, "?"],
  ])("%s", async (_, key, size, sign) => {
    const text = `resource "terraform_data" "x" {
      input            = { key = sensitive("${key}"), size = ${size} }
      triggers_replace = 1
    }`;
    const { stdout } = await runOn(text, ["plan", "--state", "-", "--ask-providers"], { input });
    expect(stdout).toContain("replace  terraform_data.x");
    expect(/~ input += \{\n +(.) key += \(sensitive value\)/.exec(stdout)?.[1]).toBe(sign);
    expect(/~ input/.test(stdout)).toBe(sign !== undefined);
  });
});

test.each([
  [[], "No changes. No state was read, so nothing is known to exist."],
  [["--state", "-"], "No changes. No objects need to be destroyed."],
])("a plan to destroy nothing says why, with %j", async (args, expected) => {
  const { stdout } = await runOn('resource "terraform_data" "x" {}', ["plan", "--destroy", ...args], {
    input: state({}),
  });
  expect(stdout).toContain(expected);
});

test("the last of --var and --var-file wins", async () => {
  const files = { "main.tf": `variable "v" {}\n${output("a", "var.v")}`, "site.vars": 'v = "file"' };
  const [flag, file] = ["-var=v=flag", "-var-file=$DIR/site.vars"];
  expect((await runOn(files, ["plan", flag, file])).stdout).toContain('a = "file"');
  expect((await runOn(files, ["plan", file, flag])).stdout).toContain('a = "flag"');
});

test("reports each check as pass, fail or unknown", async () => {
  const check = (name: string, condition: string) =>
    `check "${name}" {\n assert {\n condition = ${condition}\n error_message = "Not ${name}."\n }\n}\n`;
  const text = `locals { n = 1 }\nresource "terraform_data" "x" {}
    ${check("good", "local.n == 1")}${check("bad", "local.n == 2")}${check("later", 'terraform_data.x.id == "a"')}`;
  expect((await runOn(text, ["plan"])).stdout).toMatch(
    /fail +check\.bad .*\n +Not bad\.\n +unknown +check\.later .*\n +pass +check\.good /,
  );
});

test("folds long runs and long chains, unless --full", async () => {
  const variables = times(300, (at) => `variable "v${at}" { default = 1 }`);
  const text = `${variables}\nlocals {\nl0 = var.v0\n${times(400, (at) => `l${at + 1} = local.l${at}`)}\n}\n`;
  const { stdout } = await runOn(text, ["plan"]);
  expect(stdout).toContain("300 variables in the root module");
  expect(stdout).toContain("local.l400");
  expect(stdout.split("\n").length).toBeLessThan(70);
  expect((await runOn(text, ["plan", "--full"])).stdout.split("\n").length).toBeGreaterThan(1000);
});

describe("on a terminal", () => {
  const text = `variable "name" { description = "What to call it" }
    variable "secret" { sensitive = true }
    ${output("a", '"${var.name} ${nonsensitive(length(var.secret))}"')}`;

  function typing(keys: string[], args: string[] = []) {
    const stdin = new PassThrough();
    const onStderr = (printed: string) =>
      printed.includes("Enter a value") && setImmediate(() => stdin.write(keys.shift()));
    return runOn(text, ["plan", "--no-color", ...args], {
      terminals: ["stdin", "stderr"],
      streams: { stdin },
      onStderr,
    });
  }

  test("asks for missing variables, with no echo of a sensitive one", async () => {
    const { stdout, stderr } = await typing(["web\r", "hunter2\r"]);
    expect(stdout).toContain('a = "web 7"');
    expect(stderr).toMatch(/var\.name\n +What to call it[^]*web[^]*var\.secret/);
    expect(stderr).not.toContain("hunter2");
  });

  test("asks nothing more after Ctrl-C", async () => {
    const { status, stderr } = await typing(["\x03"]);
    expect(status).toBe(1);
    expect(stderr.match(/Enter a value/g)).toHaveLength(1);
  });

  test("asks nothing with -input=false", async () => {
    expect(await typing([], ["-input=false"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--unknown-vars"),
    });
  });
});
