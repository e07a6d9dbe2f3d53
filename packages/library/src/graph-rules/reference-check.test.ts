import { block, briefly, call, graphOf, locals, output, resource } from "../test-support/graphs";

const others = {
  "other.tf":
    block('variable "region"') +
    resource("many", "count = 2") +
    call("child", "./child") +
    block(
      'check "health"',
      block('data "terraform_remote_state" "own"'),
      block("assert", "condition = data.terraform_remote_state.own.ok", 'error_message = "No."'),
    ),
  "child/main.tf": output("size", "1"),
};
const diagnosticsOf = async (text) => (await graphOf({ ...others, "main.tf": text })).diagnostics;

test.each([
  ["var.regoin", "Reference to undeclared input variable", "Did you mean var.region?"],
  ["local.b", "Reference to undeclared local value", "no local.b"],
  ["module.chlid.size", "Reference to undeclared module", "Did you mean module.child?"],
  ["terraform_data.mnay", "Reference to undeclared resource", "Did you mean terraform_data.many?"],
  ["terraform_remote_state.own", "Reference to undeclared resource", "Did you mean data.terraform_remote_state.own?"],
  ["local.a", "Self-referencing local value", "local.a"],
  ["try(terraform_data.many.id, 1)", "Missing resource instance key", "terraform_data.many[0]"],
  ["data.terraform_remote_state.own", "Reference to scoped resource", "check.health"],
  ["module.child.sise", "Unsupported attribute", "Did you mean size?"],
  ['var["region"]', "Invalid reference", "var.NAME"],
  ["data.thing", "Invalid reference", "data.TYPE.NAME"],
  ["region", "Invalid reference", "var.region"],
  ["template.a", "Reserved symbol name", "resource.template.NAME"],
])("%s gives the warning %s", async (expression, summary, advice) => {
  const diagnostics = await diagnosticsOf(locals(`a = ${expression}`));
  expect(briefly(diagnostics)).toEqual([`warning: ${summary} @2`]);
  expect(diagnostics[0].detail).toContain(advice);
});

const condition = (type) => block("lifecycle", block(type, "condition = terraform_data.a.ok", 'error_message = "No."'));

test.each([
  ["an argument", "input = terraform_data.a.id", ["Self-referential block"]],
  ["a postcondition", condition("postcondition"), ["Invalid reference in postcondition"]],
  ["depends_on", "depends_on = [terraform_data.a]", []],
  ["a provisioner", block('provisioner "local-exec"', "command = terraform_data.a.id"), []],
])("a resource that names itself in %s", async (_, body, summaries) => {
  expect((await diagnosticsOf(resource("a", body))).map(({ summary }) => summary)).toEqual(summaries);
});

test.each([
  ["a missing output under try", locals("a = try(module.child.absent, 1)")],
  ["a splat and a computed key", locals("a = [terraform_data.many[*].id, terraform_data.many[var.region].id]")],
  ["the names of the scope", resource("a", "count = 1", "input = [count.index, path.module, tofu.workspace]")],
])("%s is no fault", async (_, text) => {
  expect(await diagnosticsOf(text)).toEqual([]);
});

test("a mistake in a module is reported once, however often the module is called", async () => {
  const { diagnostics } = await graphOf({
    "main.tf": call("a", "./m") + call("b", "./m"),
    "m/main.tf": output("x", "var.absent"),
  });
  expect(briefly(diagnostics)).toEqual(["warning: Reference to undeclared input variable @2"]);
});

test("a mistake outside the targets is still reported", async () => {
  const { diagnostics } = await graphOf(locals("a = var.absent") + resource("a"), { target: ["terraform_data.a"] });
  expect(briefly(diagnostics)).toEqual(["warning: Reference to undeclared input variable @2"]);
});

test("what is deprecated warns where it is set or used", async () => {
  const variable = block('variable "old"', "default = 1", 'deprecated = "Use new."');
  const files = {
    "main.tf": variable + call("set", "./m", "old = 2") + call("unset", "./m") + output("x", "module.unset.old"),
    "m/main.tf": variable + block('output "old"', "value = var.old", 'deprecated = "Use new."'),
  };
  expect(briefly((await graphOf(files, {}, { variables: { old: 3 } })).diagnostics)).toEqual([
    "warning: Deprecated variable used from the root module @1",
    "warning: Variable marked as deprecated by the module author @7",
    "warning: Value derived from a deprecated source @13",
  ]);
});
