import { luaSeed, output, runOn } from "../test-support/configurations";

const text = `locals {\n  a = 1\n  b = 2\n}\n${output("c", "local.a")}`;

test("shows the line behind each edge", async () => {
  expect((await runOn(luaSeed, ["why", "output.test", "provider.tester"])).stdout).toMatch(
    /^output\.test\n.* provider::tester::main_a at main\.tf:10\n.*10 \| +value = provider::tester::main_a\(1\)\n.*\^+\n[^]*^provider\[/m,
  );
});

test.each([
  ["output.c", "local.a", "output.c depends on local.a through 1 edge"],
  ["local.a", "output.c", "It is the other way round"],
  ["output.c", "local.b", "output.c does not depend on local.b"],
  ["output.c", "output.c", "output.c does not depend on itself."],
])("why %s %s", async (from, to, expected) => {
  expect(await runOn(text, ["why", from, to])).toEqual({
    status: 0,
    stdout: expect.stringContaining(expected),
    stderr: "",
  });
});

test("gives no answer about a name that is not there", async () => {
  const stderr = expect.stringContaining("Did you mean output.c?");
  expect(await runOn(text, ["why", "outptu.c", "local.a"])).toEqual({ status: 1, stdout: "", stderr });
});

describe("an address that names a part of a value", () => {
  const files = {
    "main.tf": `resource "terraform_data" "r" {\n  count = 1\n}\nmodule "m" {\n  source = "./m"\n}\nlocals {\n  a = [1]\n}\n${output("c", "[terraform_data.r[0].id, local.a, module.m.o]")}`,
    "m/main.tf": output("o", "{ k = 1 }"),
  };

  test.each([
    ["terraform_data.r[0].input.x", "terraform_data.r[0]"],
    ["terraform_data.r.nonsense", "terraform_data.r"],
    ["local.a[0]", "local.a"],
    ["module.m.o.k", "module.m.o"],
  ])("%s is answered for %s, with a warning", async (asked, whole) => {
    const { status, stdout, stderr } = await runOn(files, ["why", "output.c", asked]);
    expect(status).toBe(0);
    expect(stdout).toContain(`output.c depends on ${whole} through`);
    expect(stderr).toContain("Attribute not followed");
  });

  test.each(["terraform_data.r[0]", "module.m.o", "module.m"])("%s is no such address", async (asked) => {
    expect(await runOn(files, ["why", "output.c", asked])).toMatchObject({ status: 0, stderr: "" });
  });
});
