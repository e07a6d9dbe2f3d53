import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { affected, buildGraph, listFunctions, load, plan } from "@tfwalk/library/index";
import { temporaryFolder } from "./support/cli";

const example = join(__dirname, "../fixtures/functions/symbols");
const experiment = "language { experiments = [symbol_libraries] }\n";
const importing = (name: string, source: string) => `symbols "${name}" { source = "${source}" }\n`;
const header = experiment + importing("lib", "./lib");
const output = (value: string) => `output "a" { value = ${value} }\n`;
const parameter = (name: string, ...lines: string[]) => `parameter "${name}" {\n${lines.join("\n")}\n}`;
const fn = (name: string, ...lines: string[]) => `function "${name}" {\n${lines.join("\n")}\n}\n`;
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

const identity = fn("f", parameter("x"), "return = param.x");
const positive = fn(
  "f",
  parameter("x", 'validation {\ncondition = param.x > 0\nerror_message = "${param.x} is too small."\n}'),
  "return = param.x",
);

const errorsOf = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity === "error");

async function planFiles(files: Record<string, string>, options = {}) {
  return plan(await load({ files, env: {}, ...options }));
}

function planCall(library: string, value: string, more = "", options = {}) {
  return planFiles({ "lib/main.sym.hcl": library, "main.tf": header + output(value) + more }, options);
}

describe("the example", () => {
  test("plans, with a warning that it follows an experiment", async () => {
    const { outputs, diagnostics } = await plan(await load(example));
    expect(outputs).toMatchObject({ label: { value: "web-shop-eu-1" }, separator: { value: "-" } });
    expect(diagnostics).toMatchObject([{ summary: 'Experimental feature "symbol_libraries" is active' }]);
  });

  test("has an edge for a call, a value and a type", async () => {
    const { graph } = buildGraph(await load(example));
    const reason = (from: string) => graph.getEdgeAttribute(from, "symbols.naming", "reasons")[0];
    expect(reason("output.label (expand)")).toMatchObject({
      kind: "provider-function",
      function: "symbols::naming::label",
    });
    expect(reason("output.separator (expand)")?.range?.text).toBe("symbols.naming.separator");
    expect(reason("var.service (expand, reference)")?.range?.text).toBe("symbols::naming::service()");
  });

  test("fails without ProviderFunctionTransformer", async () => {
    const transformers = (standard) => standard.filter(({ name }) => name !== "ProviderFunctionTransformer");
    expect(errorsOf(await plan(await load(example), { transformers }))).toMatchObject([
      { summary: "Uninitialized function provider" },
    ]);
  });

  test("counts the library among its files", async () => {
    expect((await load(example)).filenames).toEqual(["main.tf", "naming/main.sym.hcl"]);
  });
});

test("lists functions, called or not", async () => {
  const library =
    identity + fn("g", 'description = "Counts."', "type = number", parameter("all", "variadic = true"), "return = 1");
  const config = await load({ files: { "lib/a.sym.hcl": library, "main.tf": header + output("symbols::lib::f(1)") } });
  expect((await listFunctions(config)).functions).toMatchObject([
    { name: "symbols::lib::f", supplier: "symbols.lib", runtime: "symbols", callSites: [{ filename: "main.tf" }] },
    { name: "symbols::lib::g", signature: "g(all ...any) number", description: "Counts.", callSites: [] },
  ]);
});

// prettier-ignore
test.each([
  ["converts arguments and the result", fn("f", "type = string", parameter("x", "type = number"), "return = param.x + 1"), 'symbols::lib::f("1")', "2"],
  ["fills in optional attributes", fn("f", parameter("x", "type = object({ a = optional(number, 1) })"), "return = param.x"), "symbols::lib::f({})", { a: 1 }],
  ["passes no variadic arguments as an empty list", fn("f", parameter("x", "variadic = true"), "return = param.x"), "symbols::lib::f()", []],
  ["takes a typed null", fn("f", parameter("x", "type = string"), "return = param.x == null"), "symbols::lib::f(null)", true],
  ["takes an unknown", fn("f", parameter("x"), "return = param.x[0]"), "symbols::lib::f([1, timestamp()])", 1],
  ["reads locals in any order", fn("f", "locals {\na = local.b + 1\nb = 1\n}", "return = local.a"), "symbols::lib::f()", 2],
  ["works out values in any order, through functions", `values {\na = symbols::f()\nb = 3\n}\n${fn("f", "return = value.b")}`, "symbols.lib", { a: 3, b: 3 }],
  ["lets a function call itself", fn("f", parameter("n"), "return = param.n <= 1 ? 1 : param.n * symbols::f(param.n - 1)"), "symbols::lib::f(5)", 120],
  ["lets try catch a failed validation", positive, 'try(symbols::lib::f(0), "caught")', "caught"],
  ["lets try catch a failed local", fn("f", "locals { a = [][0] }", "return = local.a"), 'try(symbols::lib::f(), "caught")', "caught"],
  ["reads CRLF and a byte-order mark", `\ufeff${identity.replaceAll("\n", "\r\n")}`, "symbols::lib::f(1)", 1],
])("%s", async (_, library, call, value) => {
  const result = await planCall(library, call);
  expect(errorsOf(result)).toEqual([]);
  expect(result.outputs.a?.value).toEqual(value);
});

test.each([
  ["passes a validation", positive],
  ["is not passed where it is not allowed", fn("f", parameter("x", "allow_unknown = false"), "return = 1")],
])("an unknown argument %s, and gives an unknown", async (_, library) => {
  const result = await planCall(library, "symbols::lib::f(length(timestamp()))");
  expect(errorsOf(result)).toEqual([]);
  expect(result.outputs.a?.unknown).toBe(true);
});

// prettier-ignore
test.each([
  [positive, "symbols::lib::f(0)", "Invalid function argument", "Function parameter failed validation at lib/main.sym.hcl:4: 0 is too small."],
  [fn("f", parameter("x", "type = string", "allow_null = false"), "return = 1"), "symbols::lib::f(null)", "Invalid function argument", "must not be null"],
  [fn("f", "type = number", "return = []"), "symbols::lib::f()", "Invalid function argument", "Invalid function result"],
  [fn("f", "return = try(var.secret, 1)"), "symbols::lib::f()", "Invalid function argument", "A library sees only"],
  [fn("f", "return = provider::lua::exec()"), "symbols::lib::f()", "Invalid function argument", "Call to unknown function"],
  [fn("f", "locals { a = local.a }", "return = local.a"), "symbols::lib::f()", "Invalid function argument", "Self-referential expressions"],
  [fn("f", 'return = file("main.tf")'), 'try(symbols::lib::f(), "")', "File access not allowed", "reads no files"],
  [identity, "symbols::lib::f()", "Not enough function arguments", "symbols::lib::f(x)"],
  [identity, "try(symbols::lib::g(), 1)", "Missing function", "Did you mean f?"],
  [identity, "symbols::lob::f(1)", "Missing symbol library", "Did you mean lib?"],
  [identity, "symbols.lob.a", "Missing symbol library", "Did you mean lib?"],
  ["values {\na = value.b\nb = value.a\n}", "1", "Self-referential expressions", "a depends on itself"],
  ['typedef "t" { type = list(symbols::t()) }', "1", "Self-referential expressions", "t depends on itself"],
  ['typedef "t" { type = symbols::u() }', "1", "Missing type", '"u"'],
  ["values { a = value.b }", "1", "Missing value", '"b"'],
  [identity + identity, "1", "Duplicate function definition", "lib/main.sym.hcl:1"],
  [fn("f", parameter("a", "variadic = true"), parameter("b", "variadic = true"), "return = 1"), "1", "Duplicate variadic parameter", ""],
  [fn("f"), "1", "Missing required argument", "return"],
  ['language { edition = "2020" }', "1", "Invalid language edition", "experimental2026"],
  ['resource "a" "b" {}', "1", "Unsupported block type", "resource"],
  ["values { a = }", "1", "Invalid expression", ""],
  [importing("self", "./"), "1", "Symbol library imports itself", "The folder lib"],
  [importing("gone", "../gone"), "1", "Unreadable symbol library", "The folder gone"],
  [importing("root", "../"), "1", "Unreadable symbol library", "no .sym.hcl file"],
  [importing("far", "acme/names/any"), "1", "Symbol library not installed", "tofu init"],
])("%j with %s fails", async (library, call, summary, detail) => {
  expect(errorsOf(await planCall(library, call))).toMatchObject([
    { summary, detail: expect.stringContaining(detail), range: expect.anything() },
  ]);
});

test("each module must switch the experiment on", async () => {
  const result = await planFiles({ "lib/a.sym.hcl": identity, "main.tf": importing("lib", "./lib") });
  expect(errorsOf(result)).toMatchObject([{ summary: "Language Experiment not enabled" }]);
});

test("a secret stays hidden in the result and in a failure", async () => {
  const passed = await planCall(identity, 'issensitive(symbols::lib::f(sensitive("a")))');
  expect(passed.outputs.a?.value).toBe(true);
  const errors = errorsOf(
    await planCall(positive, "symbols::lib::f(var.pin)", 'variable "pin" {\nsensitive = true\ndefault = -4711\n}'),
  );
  expect(errors).toMatchObject([{ summary: "Invalid function argument", detail: expect.not.stringContaining("4711") }]);
});

test("a library serves a repeated module, another library, a template, JSON and a module's source", async () => {
  const result = await planFiles({
    "base/a.sym.hcl": `typedef "text" { type = string }\nvalues { name = "child" }\n${identity}`,
    "lib/a.sym.hcl": importing("base", "../base") + "values { name = symbols.base.name }\n",
    "lib/b.sym.hcl": fn("f", parameter("x", "type = symbols::base::text()"), "return = symbols::base::f(param.x)"),
    "child/main.tf.json": JSON.stringify({
      language: { experiments: ["symbol_libraries"] },
      symbols: { own: { source: "../base" } },
      variable: { x: { type: "symbols::own::text()" } },
      output: { x: { value: "${symbols::own::f(var.x)}" } },
    }),
    "a.tftpl": "<${symbols::lib::f(7)}>",
    "main.tf":
      header +
      'module "m" {\nsource = symbols::lib::f("./${symbols.lib.name}")\ncount = 2\nx = count.index\n}\n' +
      output('[module.m[*].x, templatefile("a.tftpl", {})]'),
  });
  expect(errorsOf(result)).toEqual([]);
  expect(result.outputs.a?.value).toEqual([["0", "1"], "<7>"]);
});

test("a remote library comes from where init put it", async () => {
  const source = "git::https://example.com/names.git";
  const result = await planFiles({
    ".terraform/modules/modules.json": JSON.stringify({
      Modules: [{ Key: "symbols:lib", Source: source, Dir: ".terraform/modules/lib" }],
    }),
    ".terraform/modules/lib/a.sym.hcl": identity,
    "main.tf": experiment + importing("lib", source) + output("symbols::lib::f(1)"),
  });
  expect(result.outputs.a?.value).toBe(1);
});

// prettier-ignore
test.each([
  ["endless recursion", fn("f", "return = symbols::f()"), "Limit exceeded: nesting"],
  ["work that doubles at each call", fn("g0", "return = 1") + lines(60, (n) => fn(n === 59 ? "f" : `g${n + 1}`, `return = symbols::g${n}() + symbols::g${n}()`)), "Limit exceeded: steps"],
  ["a value that doubles", `values {\nv0 = "a"\n${lines(60, (n) => `v${n + 1} = [value.v${n}, value.v${n}]`)}}`, "Limit exceeded: value-size"],
  ["a type that doubles", `typedef "t0" { type = bool }\n${lines(60, (n) => `typedef "t${n + 1}" { type = tuple([symbols::t${n}(), symbols::t${n}()]) }`)}`, "Type too large"],
])("%s is refused, also inside try", async (_, library, summary) => {
  const result = await planCall(library, "try(symbols::lib::f(), 0)", "", { limits: { steps: 100_000 } });
  expect(errorsOf(result)).toMatchObject([{ summary }]);
});

test("recursion that forks is refused within the default limits, and plain recursion in a loop is not", async () => {
  const library =
    fn(
      "fib",
      parameter("n"),
      "return = param.n < 2 ? param.n : symbols::fib(param.n - 1) + symbols::fib(param.n - 2)",
    ) +
    fn("sum", parameter("n"), "return = param.n < 1 ? 0 : param.n + symbols::sum(param.n - 1)") +
    fn("sums", "return = [for n in range(100) : symbols::sum(n)][99]");
  expect(errorsOf(await planCall(library, "symbols::lib::fib(10)"))).toMatchObject([
    { summary: "Limit exceeded: steps" },
  ]);
  expect((await planCall(library, "symbols::lib::sums()")).outputs.a?.value).toBe(4950);
});

test("a call counts for more steps than its expression has", async () => {
  const library = identity + fn("g", "return = [for n in range(100) : symbols::f(n)]");
  const result = await planCall(library, "symbols::lib::g()", "", { limits: { steps: 4000 } });
  expect(errorsOf(result)).toMatchObject([{ summary: "Limit exceeded: steps" }]);
});

test.each(["../outside", "./folder-link", "./file-link"])("confined, the library at %s is not read", async (source) => {
  const folder = temporaryFolder({
    "outside/a.sym.hcl": "values { a = 1 }",
    "root/file-link/keep.txt": "",
    "root/main.tf": experiment + importing("lib", source) + output("symbols.lib.a"),
  });
  const root = join(folder, "root");
  symlinkSync("../outside", join(root, "folder-link"));
  symlinkSync("../../outside/a.sym.hcl", join(root, "file-link/a.sym.hcl"));
  expect((await plan(await load(root))).outputs.a?.value).toBe(1);
  expect(errorsOf(await load(root, { confine: root }))).toMatchObject([
    { summary: "Path outside the confined folder" },
  ]);
});

test("a change to a library that another imports reaches only its users", async () => {
  const folder = temporaryFolder({
    "base/a.sym.hcl": "values { a = 1 }",
    "lib/a.sym.hcl": importing("base", "../base") + "values { a = symbols.base.a }",
    "root/main.tf": experiment + importing("lib", "../lib") + output("symbols.lib.a") + 'output "b" { value = 1 }',
  });
  const result = await affected(await load(join(folder, "root")), { files: [join(folder, "base/a.sym.hcl")] });
  expect(result.outputs).toEqual(["a"]);
});
