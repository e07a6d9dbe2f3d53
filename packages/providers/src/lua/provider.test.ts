import { ExactNumber } from "@tfwalk/hcl/values/data";
import { formatType } from "@tfwalk/hcl/values/type-text";
import { stringType } from "@tfwalk/hcl/values/type";
import { objectValue, unknownValue } from "@tfwalk/hcl/values/value";
import { openProvider, testContext } from "../sandbox/test-support/providers";
import { luaSupplier } from "./supplier";

const open = (lua, limits = {}) => openProvider(luaSupplier, { lua }, { limits });
const withBody = (body, limits) => open(`function f(...)\n  ${body}\nend`, limits);
const run = async (body, ...args) => (await withBody(body)).call("f", ...args);

describe("values", () => {
  test.each([
    [true],
    [-12],
    [0.1],
    [null],
    [""],
    ["\ufeffGrüße 🌍\0\r\n"],
    [new ExactNumber("9223372036854775807")],
    [[1, "two", { three: [true] }]],
    [JSON.parse(`{ "__proto__": 1, "a b": 2 }`)],
  ])("%j makes the round trip", async (value) => {
    expect(await run("return ...", value)).toEqual({ value });
  });

  test.each([
    ["a whole number is an integer", `return "port " .. (...)`, [8080], "port 8080"],
    ["a sequence starts at 1", "local list = ... return { list[1], #list }", [["a", "b"]], ["a", 2]],
    ["only the first result counts", "return 1, 2", [], 1],
    ["no result is null", "", [], null],
    ["keys from 0 make a list", `return { [0] = "x", "y" }`, [], ["x", "y"]],
    ["a gap makes an object", `return { "x", [3] = "z", [true] = 1 }`, [], { 1: "x", 3: "z", true: 1 }],
    ["a shared table is no cycle", "local t = { 1 } return { t, t }", [], [[1], [1]]],
    ["a long run gives its result", "local n = 0 for i = 1, 100000 do n = n + i end return n", [], 5000050000],
    ["a pattern works", `return (("a-b"):gsub("-", "+"))`, [], "a+b"],
    ["pcall catches an error", `return select(2, pcall(error, "x"))`, [], "x"],
  ])("%s", async (_, body, args, value) => {
    expect(await run(body, ...args)).toEqual({ value });
  });

  test.each([
    ["{ 1, 2 }", "list(number)"],
    [`{ 1, "a" }`, "tuple([number, string])"],
    ["{}", "tuple([])"],
  ])("%s is a %s", async (table, type) => {
    const { value } = (await withBody(`return ${table}`)).callWith("f");
    expect(formatType(value.type).replaceAll(" ", "")).toBe(type.replaceAll(" ", ""));
  });

  test("a number that loses digits gets one warning", async () => {
    const { call, warnings } = await withBody("return 1");
    call("f", 1e30, 0.1);
    expect(warnings).toEqual([]);
    call("f", 2n ** 64n + 1n, 2n ** 64n + 3n);
    expect(warnings).toMatchObject([{ summary: "Number rounded for a script" }]);
  });

  test("a script that mentions [0] gets one warning when it is passed a sequence", async () => {
    const { call, warnings } = await withBody("return (...)[0]");
    call("f", { a: 1 });
    expect(warnings).toEqual([]);
    call("f", { a: ["x"] });
    call("f", ["y"]);
    expect(warnings).toMatchObject([{ severity: "warning", summary: "Lua sequences start at 1" }]);
  });
});

describe("errors", () => {
  test.each([
    [`error("no port")`, "script:2: no port"],
    [`error("bare", 0)`, "script:2: bare"],
    [`error({ message = "told" })`, "script:2: told"],
    ["assert(false)", "script:2: assertion failed!"],
    ["for _ in pairs(nil) do end", "script:2: bad argument #1 to 'pairs'"],
    [`local text = string.format("%d", 2.5)`, "script:2: bad argument #2 to 'format'"],
    ["return 1 + f()", "stack overflow"],
    ["return type", "holds a function"],
    ["return 0/0", "NaN"],
    [`return ("é"):sub(1, 1)`, "not UTF-8"],
    ["local t = {} t.self = t return t", "holds itself"],
    [`return { [1] = 1, ["1"] = 2 }`, "two keys"],
  ])("%s", async (body, message) => {
    expect(await run(body)).toEqual({ error: expect.stringContaining(message) });
  });

  test.each([
    ["\nfunction f( end", /^script:2: /],
    [`\n\nerror("early")`, /^script:3: early$/],
    ["\x1bLua", /binary chunk/],
  ])("the script %j does not load", async (script, detail) => {
    expect((await open(script)).problems).toEqual([
      { severity: "error", summary: "Invalid Lua script", attribute: "lua", detail: expect.stringMatching(detail) },
    ]);
  });

  test("an unknown script cannot configure the provider", async () => {
    const { provider } = await luaSupplier.start(testContext());
    const config = objectValue(new Map([["lua", unknownValue(stringType, undefined)]]));
    expect(await provider.configuration.configure(config)).toMatchObject([{ summary: "Invalid configure payload" }]);
  });
});

describe("functions", () => {
  const script = [
    "#!/usr/bin/env lua",
    "local function hidden() end",
    "--- Adds.",
    "-- Twice.",
    "function add(a, b) return a + b end",
    "--[[ Gives",
    "  one. ]]",
    "one = function() return [[\n1\n]] end",
    "-- Not about it.",
    "",
    "function bare(t) return t[t[1]] end",
    "function late() end",
    "shout = string.upper",
  ].join("\n");

  test.each([
    ["as it is", script],
    ["with CRLF and a BOM", `\ufeff${script.replaceAll("\n", "\r\n")}`],
  ])("a script %s offers its global functions, described by their comments", async (_, text) => {
    const { provider, call } = await open(text);
    const described = Array.from(provider.functions(), ([name, { description }]) => [name, description]);
    expect(described.slice(1)).toEqual([
      ["add", "Adds.\nTwice."],
      ["bare", undefined],
      ["late", undefined],
      ["one", "Gives\none."],
      ["shout", undefined],
    ]);
    expect(call("one")).toEqual({ value: "1\n" });
  });

  test.each([
    ["return function(a, b) return a * b end", { value: 42 }],
    ["return function() return secret end", { value: null }],
    ["return 3", { error: expect.stringContaining("must return the function") }],
    [`return function()\nerror("no") end`, { error: "exec:2: no" }],
  ])("exec of %j", async (code, expected) => {
    expect((await open("secret = 1")).call("exec", code, 6, 7)).toEqual(expected);
  });

  test("exec needs no script, and a script cannot replace it", async () => {
    expect([...(await open(null)).provider.functions().keys()]).toEqual(["exec"]);
    const { call, warnings } = await open("function exec() return 1 end");
    expect(call("exec", "return function() return 2 end")).toEqual({ value: 2 });
    expect(warnings).toMatchObject([{ summary: "Lua function is hidden" }]);
  });
});

describe("the sandbox", () => {
  test.each(
    "io os package require debug load loadfile dofile print collectgarbage math.random math.randomseed string.dump".split(
      " ",
    ),
  )("has no %s", async (name) => {
    expect(await run(`return type(${name})`)).toEqual({ value: "nil" });
  });

  test.each([
    ["pairs is sorted", `for k in pairs({ b = 1, a = 1, [10] = 1, [2] = 1, B = 1 }) do s = s .. k end`, "210Bab"],
    ["next is sorted", `for k in next, { z = 1, y = 1, x = 1 } do s = s .. k end`, "xyz"],
    ["next may remove", `local t = { a = 1, b = 1, c = 1 } for k in next, t do t[k], t.b = nil s = s .. k end`, "ac"],
    [
      "next nests",
      `local t = { a = 1, b = 1 } for k in next, t do for j in next, t do s = s .. k .. j end end`,
      "aaabbabb",
    ],
    [
      "__pairs counts",
      `for _, v in pairs(setmetatable({}, { __pairs = function() return ipairs({ "p" }) end })) do s = v end`,
      "p",
    ],
    ["addresses are hidden", `s = tostring({}) .. (" %s 5%%p"):format(type)`, "table: #1 function: #2 5%p"],
    ["%p is refused", `s = tostring(pcall(string.format, "%8p", "x"))`, "false"],
    ["finalizers are refused", "s = tostring(pcall(setmetatable, {}, { __gc = type }))", "false"],
  ])("%s", async (_, body, value) => {
    expect(await run(`local s = "" ${body} return s`)).toEqual({ value });
  });

  test("no call changes the result of another", async () => {
    const { call } = await open(`
      local seen = {}
      function f(size)
        seen[#seen + 1], count = ("x"):rep(size), (count or 0) + 1
        local result = { #seen, count, ("a"):upper() }
        string.upper = nil
        return result
      end`);
    for (const size of [1, 30_000_000, 1]) expect(call("f", size)).toEqual({ value: [1, 1, "A"] });
  });
});

describe("limits", () => {
  test.each([
    ["a loop", "while true do end"],
    ["a loop in pcall", "while true do pcall(function() while true do end end) end"],
    ["a slow pattern", `return ("a"):rep(200):find((".-"):rep(20) .. "b")`],
    ["a loop inside a built-in function", "table.move({}, 1, 1 << 50, 2)"],
    [
      "a table that claims to be huge",
      "table.insert(setmetatable({}, { __len = function() return 1 << 50 end }), 1, 1)",
    ],
  ])("%s is stopped, and later calls are refused", async (_, body) => {
    const { call, limits } = await withBody(body, { scriptTime: 2 ** 30 });
    limits.scriptTime = 50;
    expect(call("f")).toEqual({ refusal: "Limit exceeded: script-time" });
    expect(call("exec", "return math.abs", 1)).toEqual({ refusal: "Limit exceeded: script-time" });
  });

  test("a loop while loading is stopped", async () => {
    const { problems } = await open("while true do end", { scriptTime: 50 });
    expect(problems).toMatchObject([{ summary: "Limit exceeded: script-time", uncatchable: true }]);
  });

  test.each([
    ["script-memory", `return pcall(string.rep, "x", 1 << 25)`],
    ["script-memory", `local text = "x" while true do text = text .. text end`],
    ["nesting", "local t = {} for _ = 1, 10000 do t = { t } end return t"],
    ["value-size", "local t = {} for _ = 1, 100 do t = { t, t } end return t"],
  ])("%s refuses one call only: %s", async (limit, body) => {
    const { call } = await withBody(body, { scriptMemory: 2 ** 20, scriptTime: 30_000, valueSize: 2 ** 20 });
    expect(call("f")).toEqual({ refusal: `Limit exceeded: ${limit}` });
    expect(call("exec", "return math.abs", -1)).toEqual({ value: 1 });
  });
});
