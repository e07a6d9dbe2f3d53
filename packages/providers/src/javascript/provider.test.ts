import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { valueToData } from "@tfwalk/hcl/values/data";
import { formatType } from "@tfwalk/hcl/values/type-text";
import { dynamicType } from "@tfwalk/hcl/values/type";
import { objectValue, unknownValue } from "@tfwalk/hcl/values/value";
import { openProvider, testContext, valueOf } from "../sandbox/test-support/providers";
import { funcSupplier } from "./supplier";

const supplier = funcSupplier({ allowFetch: false, allowBuild: false });
const openSources = (sources, options) =>
  openProvider(supplier, { cache_path: null, library: sources.map((source) => ({ source })) }, options);
const openFiles = (texts, options) => openSources(Object.keys(texts), { texts, ...options });
const open = (text, limits) => openFiles({ "lib.js": text }, { limits });
const withBody = (body, limits) => open(`$(function f(x) {\n  ${body}\n})`, limits);
const typeText = (type) => formatType(type).replaceAll(" ", "");

describe("values", () => {
  let library;
  beforeAll(async () => {
    library = await open(`$(function same(x) { return x; }); $(function run(code) { return (0, eval)(code); })`);
  });

  test.each([[true], [0.1], [null], ["Grüße 🌍\0\n"], [[1, { a: ["b"] }]], [JSON.parse(`{ "__proto__": 1 }`)]])(
    "%j makes the round trip",
    (value) => {
      expect(library.call("same", value)).toEqual({ value });
    },
  );

  test.each([
    ["undefined", null],
    [`({ a: undefined, b: [undefined, NaN], c: { toJSON: () => "short" } })`, { b: [null, null], c: "short" }],
    [`[new Set([1]), new Map([["a", 2]])]`, [[1], { a: 2 }]],
  ])("%s becomes %j", (code, value) => {
    expect(library.call("run", code)).toEqual({ value });
  });

  test.each("require process module fetch setTimeout Date performance Math.random Intl std os".split(" "))(
    "the sandbox has no %s",
    (name) => {
      expect(library.call("run", `typeof ${name}`)).toEqual({ value: "undefined" });
    },
  );

  test.each([
    ["Promise.resolve(1)", "must be synchronous"],
    [`import("node:fs")`, "must be synchronous"],
    ["new Map([[1, 2]]).keys()", "holds an iterator"],
    ["1n", "BigInt"],
    ["const a = []; a.push(a); a", "circular"],
    [`throw "text"`, "in the function at lib.js:1: text"],
    ["throw { code: 7 }", `{"code":7}`],
    ["throw { get stack() { throw 1; } }", "cannot be shown"],
  ])("%s is an error", (code, message) => {
    expect(library.call("run", code)).toEqual({ error: expect.stringContaining(message) });
  });

  test("no call changes the result of another", async () => {
    const { call } = await open(`
      const seen = [];
      $(function f(size) {
        seen.push("x".repeat(size));
        const result = [seen.length, "a".toUpperCase()];
        String.prototype.toUpperCase = JSON.parse = null;
        return result;
      })`);
    for (const size of [1, 30_000_000, 1]) expect(call("f", size)).toEqual({ value: [1, "A"] });
  });
});

describe("signatures", () => {
  const doc =
    "/**\n * Pads.\n *\n * @param {number} n - A number.\n * @param {string[]} w the width\n * @returns {string} Text.\n */";

  test.each([
    ["a function expression", `${doc}\n$(function pad(n, w) {})`],
    ["a file with CRLF and a BOM", `\ufeff${doc}\n$(function pad(n, w) {})`.replaceAll("\n", "\r\n")],
    ["a declaration", `${doc}\nfunction pad(n, w = [1, 2]) {}\n$(pad);`],
    ["an arrow", `const pad = (n, /* , */ w) => {};\n${doc}\n${"/".repeat(80)}\n$( pad )`],
    ["a method", `const all = { pad(n, w) {} };\nconst { pad } = all;\n${doc}\n$(pad)`],
  ])("are read from %s", async (_, text) => {
    expect((await open(text)).provider.functions().get("pad")).toMatchObject({
      description: "Pads.",
      parameters: [
        { name: "n", type: { kind: "number" }, description: "A number.", allowNull: true },
        { name: "w", type: { kind: "list" }, description: "the width" },
      ],
      returns: { kind: "string" },
    });
  });

  test.each([
    ["a, b", "@param {string} b", "a:any b:string"],
    ["a, b", "@param {string} x\n@param {number} y", "a:string b:number"],
    ["{ id }, b", "@param {any} o\n@param {string} o.id\n@param {number} c\n@see it", "o:any b:number"],
    ["a, ...more", "@param {...number} more", "a:any more:number"],
  ])("(%s) with %j", async (parameters, tags, expected) => {
    const fn = (await open(`/** ${tags} */ $(function f(${parameters}) {})`)).provider.functions().get("f");
    const all = [...fn.parameters, fn.variadic].filter(Boolean);
    expect(all.map(({ name, type }) => `${name}:${typeText(type)}`).join(" ")).toBe(expected);
  });

  test.each([
    ["Set<string>", `["b", "a", "b"]`, { value: ["a", "b"] }],
    ["string", "1", { value: "1" }],
    ["number[]", `["1"]`, { error: expect.stringContaining("gave a string") }],
    ["{a: number}", "{ a: 1, b: 2 }", { error: expect.stringContaining(`no attribute "b"`) }],
    ["{a: number}", "{}", { error: expect.stringContaining("@returns") }],
  ])("@returns {%s} of %s", async (type, result, expected) => {
    expect((await open(`/** @returns {${type}} */ $(function f() { return ${result}; })`)).call("f")).toEqual(expected);
  });

  test("a union keeps only its own function from being offered", async () => {
    const { provider, problems } = await open(
      `/** @param {string|number} x */ $(function f(x) {}); $(function g() {})`,
    );
    expect([...provider.functions().keys()]).toEqual(["g"]);
    expect(problems).toMatchObject([{ severity: "warning", detail: expect.stringMatching(/^lib.js: f: .* a union/) }]);
  });
});

describe("libraries", () => {
  const one = "$(function one() { return 1; })";

  test.each(["a b/lib.js", "./a b/lib.js", "file://./a%20b/lib.js", "file:///project/a b/lib.js", "a b"])(
    "the source %s is found",
    async (source) => {
      const { call } = await openSources([source], { texts: { "a b/lib.js": one, "a b/lib.test.js": "(" } });
      expect(call("one")).toEqual({ value: 1 });
    },
  );

  test("share one scope, and a later name wins", async () => {
    const { call } = await openFiles({ "a.js": `const n = 2; ${one}`, "b.js": "$(function one() { return n; })" });
    expect(call("one")).toEqual({ value: 2 });
  });

  test.each([
    [one, one, ["a.js and b.js both offer one, and b.js wins."]],
    ["function one() {}; $(one)", "export function one() {}", ["a.js and b.js both offer one, and b.js wins."]],
    ["function helper() {}", "var helper = 1", ["a.js and b.js both declare the global helper, and b.js wins."]],
    ["var all = all || {}", "var all = all || {}", []],
    ["const n = 1; export const a = () => n", "const n = 2; export const b = () => n", []],
  ])("%j and %j warn of %j", async (a, b, expected) => {
    const { problems } = await openFiles({ "a.js": a, "b.js": b });
    expect(problems.map(({ detail }) => detail.split(" Rename")[0])).toEqual(expected);
  });

  test("from the environment load before the provider is configured, in the order of their names", async () => {
    const texts = { "a.js": "$(function f(a) {})", "b.js": "$(function f(b) {})" };
    const env = { FUNC_LIBRARY_2_SOURCE: "b.js", FUNC_LIBRARY_1_SOURCE: "a.js", FUNC_LIBRARY_3_SOURCE: "gone.js" };
    const context = testContext({ texts, env });
    const { provider } = await supplier.start(context);
    expect(provider.functions().get("f").parameters).toMatchObject([{ name: "b" }]);
    expect(context.warnings.at(-1).detail).toContain("gone.js cannot be read");
  });

  test("may be TypeScript, and errors keep their lines", async () => {
    const text = `interface A {\n  a: 1;\n}\nenum Size { Big = 9 }\n/** @param {number} n */\n$(function f<T>(n: number): Size {\n  if (n) throw new RangeError("no");\n  return Size.Big;\n});`;
    const { call, provider } = await openFiles({ "src/lib.ts": text });
    expect([call("f", 0), call("f", 1)]).toEqual([{ value: 9 }, { error: "src/lib.ts:7: RangeError: no" }]);
    expect(provider.functions().get("f").parameters).toMatchObject([{ type: { kind: "number" } }]);
  });

  test.each([
    ["bad.js", "\n$(function (", /^bad.js:2: SyntaxError/],
    ["bad.ts", "\nlet a: = 1", /^bad.ts:2: SyntaxError/],
    ["bad.js", '\nimport a from "a";', /^bad.js:2: .*cannot import/],
    ["bad.js", "export const a = 1;\nexport (", /^bad.js:2: SyntaxError/],
    ["bad.js", "$(() => 1)", /^bad.js:1: TypeError: \$ takes a named function/],
    ["bad.js", "var n = 1; $(function two() {});\nnull.x", /^bad.js:2: TypeError/],
  ])("%s with %j is a warning, and leaves nothing behind", async (name, text, detail) => {
    const { problems, provider, call } = await openFiles({
      [name]: text,
      "b.js": "$(function f() { return typeof n; })",
    });
    expect(problems).toMatchObject([{ severity: "warning", detail: expect.stringMatching(detail) }]);
    expect([...provider.functions().keys()]).toEqual(["f"]);
    expect(call("f")).toEqual({ value: "undefined" });
    expect(provider.missingFunction("two").detail).toContain(problems[0].detail);
  });

  test("a library that is not fetched makes a missing function uncatchable", async () => {
    const { problems, provider } = await openSources(["https://example.invalid/lib.js"]);
    const detail = expect.stringContaining("Allow fetching");
    expect(problems).toMatchObject([{ severity: "warning", detail }]);
    expect(provider.missingFunction("f")).toMatchObject({ severity: "error", detail, uncatchable: true });
  });

  test("a refusal to read stays a refusal", async () => {
    const status = () => {
      throw new Refusal("Out of bounds", "No.");
    };
    const { problems } = await openSources(["../lib.js"], { files: { status } });
    expect(problems).toEqual([{ severity: "error", summary: "Out of bounds", detail: "No.", uncatchable: true }]);
  });

  test("an unknown source cannot configure the provider", async () => {
    const { provider } = await supplier.start(testContext());
    const config = objectValue(new Map([["library", unknownValue(dynamicType, undefined)]]));
    expect(await provider.configuration.configure(config)).toMatchObject([{ summary: "Invalid configure payload" }]);
  });
});

describe("modules", () => {
  const doc = "/** Doubles.\n * @param {number} n */";

  test.each([
    ["lib.js", `${doc}\nfunction twice(n) { return n * 2; }\nmodule.exports = { twice };`],
    ["lib.cjs", `${doc}\nexports.twice = (n) => exports.same(n) * 2;\nexports.same = (n) => n;`],
    ["lib.js", `module.exports = {\n${doc}\ntwice(n) { return n * 2; },\n};`],
    ["lib.js", `${doc}\nmodule.exports = function twice(n) { return n * 2; };`],
    ["lib.mjs", `${doc}\nexport function twice(n) { return n * 2; }\nexport const size = 1;`],
    ["lib.js", `${doc}\nconst double = (n) => n * 2;\nexport { double as twice };`],
    ["lib.js", `${doc}\nexport default function twice(n) { return n * 2; }`],
    ["lib.ts", `export type N = number;\n${doc}\nexport const twice = (n: N): N => n * 2;`],
    ["lib.js", `${doc}\nfunction twice(n) { return n * 2; }\n$(twice);\nmodule.exports = { twice };`],
  ])("%s with %j offers its function", async (name, text) => {
    const { call, provider, problems } = await openFiles({ [name]: text });
    expect([problems, call("twice", 4)]).toEqual([[], { value: 8 }]);
    expect(provider.functions().get("twice")).toMatchObject({
      description: "Doubles.",
      parameters: [{ type: { kind: "number" } }],
    });
  });

  test("a module that calls $ offers only that", async () => {
    const { provider } = await open("export function helper() {}\n$(function f() {});");
    expect([...provider.functions().keys()]).toEqual(["f"]);
  });

  test("an error keeps its line", async () => {
    const { call } = await open('export function f() {\n\n  throw new Error("no");\n}');
    expect(call("f")).toEqual({ error: "lib.js:3: Error: no" });
  });

  test("a bundle that looks for module still declares its global", async () => {
    const bundle = 'if (typeof module === "object") module.exports = 7; else globalThis.seven = 7;';
    const { call } = await openFiles({ "a.js": bundle, "b.js": "$(function f() { return seven; })" });
    expect(call("f")).toEqual({ value: 7 });
  });
});

describe("console", () => {
  let write;
  beforeEach(() => (write = jest.spyOn(process.stderr, "write").mockImplementation(() => true)));
  afterEach(() => write.mockRestore());
  const printed = () => write.mock.calls.join("");

  test("goes to stderr, as text that drives no terminal, also before an error", async () => {
    const { call } = await withBody('console.log("got", x, 1); console.error("\\x1b[2J"); throw 1;');
    call("f", { a: [1] });
    expect(printed()).toBe('got {"a":[1]} 1\n\ufffd[2J\n');
  });

  test("is hidden where the call has a secret", async () => {
    const { provider } = await withBody("console.log(x);");
    provider
      .functions()
      .get("f")
      .call([valueOf("hunter2")], { hidesLog: true });
    expect(printed()).toMatch(/^\(.*hidden.*\)\n$/);
  });

  test("stops after a mebibyte", async () => {
    const { call } = await withBody('for (let i = 0; i < 3000; i++) console.log("x".repeat(1000));');
    [1, 2].forEach((x) => call("f", x));
    expect(printed().length).toBeLessThan(2 ** 20 + 100);
    expect(printed()).toContain("the rest is dropped");
  });
});

describe("optional parameters", () => {
  const withTags = (tags) => open(`/** ${tags} */ $(function f(a, b = 2, c = 3) { return [a, b, c]; })`);

  test.each(["@param {number} [b]\n@param {number} [c=3]", "@param {number=} b\n@param {number=} c"])(
    "%j may be left out",
    async (tags) => {
      const { call, callWith, problems, provider } = await withTags(tags);
      expect([problems, call("f", 1), call("f", 1, null, 9)]).toEqual([
        [],
        { value: [1, 2, 3] },
        { value: [1, null, 9] },
      ]);
      expect(provider.functions().get("f")).toMatchObject({
        parameters: [{ name: "a" }],
        variadic: { type: { kind: "number" } },
      });
      expect(callWith("f", ...[1, 2, 3, 4].map(valueOf))).toMatchObject({ kind: "error", argument: 3 });
      const { value } = await provider.dataSources.get("func").read(valueOf({ id: "f", inputs: { a: 1, c: "9" } }));
      expect(valueToData(value).result).toEqual([1, 2, 9]);
    },
  );

  test.each([
    ["@param {number} [b]\n@param {string} [c]", "must all have one type"],
    ["@param {number} [b]", "not optional follows it"],
  ])("%j stay required, with the reason", async (tags, reason) => {
    const { problems, provider } = await withTags(tags);
    expect(problems).toMatchObject([{ severity: "warning", detail: expect.stringContaining(reason) }]);
    expect(provider.functions().get("f").parameters).toHaveLength(3);
  });
});

describe(`data "func"`, () => {
  let read;
  beforeAll(async () => {
    const { provider } = await open(`/** @param {number} a */ $(function f(a, b) { return [a, b.length]; })`);
    read = (id, inputs) => provider.dataSources.get("func").read(valueOf({ id, inputs, result: null }));
  });

  test.each([[["1", "xy"]], [{ b: "xy", a: 1 }]])("takes %j", async (inputs) => {
    expect(valueToData((await read("f", inputs)).value)).toEqual({ id: "f", inputs, result: [1, 2] });
  });

  test.each([
    ["g", [], "Function not defined.", "id"],
    ["f", { a: 1, b: "", c: 1 }, "Named parameter not defined.", "inputs"],
    ["f", { b: "" }, "Missing value for parameter.", "inputs"],
    ["f", [1], "Missing value for parameter.", "inputs"],
    ["f", ["x", ""], "Parameter type mismatch.", "inputs"],
    ["f", [1, "", 3], "Parameter type mismatch.", "inputs"],
    ["f", "x", "Parameter type mismatch.", "inputs"],
    ["f", [1, null], "Function returned with error.", undefined],
  ])("%s with %j: %s", async (id, inputs, summary, attribute) => {
    const { problems } = await read(id, inputs);
    expect(problems.map((problem) => [problem.summary, problem.attribute])).toEqual([[summary, attribute]]);
  });
});

describe("limits", () => {
  test.each([
    ["a loop", "for (;;) try { for (;;); } catch {}"],
    ["a slow pattern", `/(a+)+$/.test("a".repeat(60) + "b");`],
    ["a loop in the result", "return { toJSON() { for (;;); } };"],
  ])("%s is stopped, and later calls are refused", async (_, body) => {
    const { call, limits } = await withBody(`if (x) { ${body} }`, { scriptTime: 2 ** 30 });
    limits.scriptTime = 50;
    expect(call("f", true)).toEqual({ refusal: "Limit exceeded: script-time" });
    expect(call("f", false)).toEqual({ refusal: "Limit exceeded: script-time" });
  });

  test("a loop while loading is stopped", async () => {
    const { problems } = await open("for (;;);", { scriptTime: 50 });
    expect(problems).toMatchObject([{ summary: "Limit exceeded: script-time", uncatchable: true }]);
  });

  test.each([
    ["script-memory", "for (const kept = []; ; ) kept.push({});"],
    ["script-memory", `try { "x".repeat(2 ** 25); } catch { return "swallowed"; }`],
    ["script stack", "return 1 + f(x);"],
    ["nesting", "let a = []; for (let i = 0; i < 600; i++) a = [a]; return a;"],
    ["value-size", `return "x".repeat(2 ** 21);`],
  ])("%s refuses one call only: %s", async (limit, body) => {
    const limits = { scriptMemory: 2 ** 22, scriptTime: 30_000, valueSize: 2 ** 20 };
    const { call } = await withBody(`if (x) { ${body} } return 1;`, limits);
    expect(call("f", true)).toEqual({ refusal: `Limit exceeded: ${limit}` });
    expect(call("f", false)).toEqual({ value: 1 });
  });

  test.each([
    "let a = []; for (let i = 0; i < 1e5; i++) a = [a]; return a;",
    `return JSON.parse("[".repeat(1e5));`,
    `return eval("(".repeat(1e5));`,
  ])("deep data is refused: %s", async (body) => {
    expect((await withBody(body)).call("f", null)).toEqual({ refusal: "Limit exceeded: script stack" });
  });
});
