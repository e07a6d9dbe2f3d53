import { load, plan } from "@tfwalk/library/index";
import { defineProvider } from "@tfwalk/library/provider";

const REQUIRED = `terraform {\n required_providers {\n p = { source = "acme/names" }\n }\n}\n`;

async function evaluate(definition, expression, { block = "", limits, signal } = {}) {
  const config = await load({
    files: { "main.tf": `${REQUIRED}${block}\noutput "o" { value = ${expression} }` },
    limits,
  });
  const { outputs, diagnostics } = await plan(config, { providers: { "acme/names": definition }, signal });
  return diagnostics.length > 0
    ? diagnostics.map(({ summary, detail }) => `${summary}: ${detail}`).join("\n")
    : outputs.o.value;
}

const only = (parameters, returns, run) => defineProvider({ functions: { f: { parameters, returns, run } } });

test.each([
  ["converts arguments", { n: "number", s: ["set", "string"] }, `"2", ["b", "a", "b"]`, { n: 2, s: ["a", "b"] }],
  ["keeps the order of parameters", { z: "string", a: "string" }, `"1", "2"`, { z: "1", a: "2" }],
  ["passes null where it is allowed", { s: { type: "string", nullable: true } }, "tostring(null)", { s: null }],
  [
    "gathers the rest",
    { a: "bool", rest: { type: "number", variadic: true } },
    "true, 1, 0.1",
    { a: true, rest: [1, 0.1] },
  ],
  ["gathers no rest", { rest: { type: "number", variadic: true } }, "", { rest: [] }],
])("a defined function %s", async (_, parameters, args, expected) => {
  expect(
    await evaluate(
      only(parameters, "dynamic", (given) => given),
      `provider::p::f(${args})`,
    ),
  ).toEqual(expected);
});

test("async calls can feed each other, and each is made once", async () => {
  const run = jest.fn(async ({ n }) => n * 2);
  const expression = "[for i in [1, 1] : provider::p::f(provider::p::f(i))]";
  expect(await evaluate(only({ n: "number" }, "number", run), expression)).toEqual([4, 4]);
  expect(run).toHaveBeenCalledTimes(2);
});

test.each([
  ["an exception", () => JSON.parse("{"), /JSON/],
  ["a rejection", () => Promise.reject("not today"), /not today/],
  ["a thrown object with no text", () => Promise.reject(Object.assign(Object.create(null), { code: 7 })), /code: 7/],
  ["a result of the wrong type", () => "7", /return type: a number is required/],
  ["a result that is no value", () => new Date(0), /Date cannot be a value/],
])("%s fails the call, and try catches it", async (_, run, message) => {
  expect(await evaluate(only({}, "number", run), "provider::p::f()")).toMatch(message);
  expect(await evaluate(only({}, "number", run), `try(provider::p::f(), "caught")`)).toBe("caught");
});

describe("an expression with many slow calls", () => {
  afterEach(() => jest.restoreAllMocks());

  /** Each call seems to take two seconds. */
  function slowProvider(onCall) {
    let now = Date.now();
    jest.spyOn(Date, "now").mockImplementation(() => now);
    return only({ n: "number" }, "number", ({ n }) => {
      now += 2000;
      onCall();
      return n + 1;
    });
  }

  test("can be cancelled between them", async () => {
    const controller = new AbortController();
    const onCall = jest.fn(() => setImmediate(() => controller.abort()));
    const expression = "[for n in range(100) : provider::p::f(n)]";
    expect(await evaluate(slowProvider(onCall), expression, controller)).toMatch("Operation cancelled");
    expect(onCall.mock.calls.length).toBeLessThan(3);
  });

  test("gives its value, and makes each call once", async () => {
    const onCall = jest.fn();
    const expression = "[for n in [0, 10, 20] : try(provider::p::f(provider::p::f(n)), 0)]";
    expect(await evaluate(slowProvider(onCall), expression)).toEqual([2, 12, 22]);
    expect(onCall).toHaveBeenCalledTimes(6);
  });
});

test("a promise that never settles is refused, and try does not catch that", async () => {
  const stuck = only({}, "number", () => new Promise(() => {}));
  expect(await evaluate(stuck, "try(provider::p::f(), 0)", { limits: { pluginTime: 20 } })).toMatch(/plugin-time/);
});

test("cancelling the walk stops waiting for a call", async () => {
  const controller = new AbortController();
  const stuck = only({}, "number", () => new Promise(() => controller.abort()));
  expect(await evaluate(stuck, "provider::p::f()", { signal: controller.signal })).toMatch(/Operation cancelled/);
});

const configured = defineProvider({
  functions: { plain: { parameters: {}, returns: "string", run: () => "plain" } },
  arguments: { prefix: "string", suffix: { type: "string", nullable: true } },
  async configure({ prefix, suffix }) {
    if (prefix === "") throw new Error("The prefix is empty.");
    return { label: { parameters: {}, returns: "string", run: () => `${prefix}-${suffix}` } };
  },
});

test.each([
  ["has its functions", `provider "p" { prefix = "a" }`, "provider::p::label()", /^a-null$/],
  [
    "is its own for each alias",
    `provider "p" { prefix = "a" }\nprovider "p" {\n alias = "b"\n prefix = "b"\n suffix = 1\n}`,
    `"\${provider::p::label()} \${provider::p::b::label()}"`,
    /^a-null b-1$/,
  ],
  ["needs its arguments", `provider "p" {}`, "provider::p::label()", /^Missing required argument/],
  [
    "can be rejected",
    `provider "p" { prefix = "" }`,
    "provider::p::label()",
    /^Invalid provider configuration: The prefix/,
  ],
  ["must be known", `provider "p" { prefix = uuid() }`, "provider::p::label()", /^Invalid configure payload/],
  ["is not needed for plain functions", "", "provider::p::plain()", /^plain$/],
  ["takes a block", "", "provider::p::label()", /^Function not found in provider.*takes a provider block/],
])("a configuration %s", async (_, block, expression, expected) => {
  expect(await evaluate(configured, expression, { block })).toMatch(expected);
});

test.each([
  [null, "the definition must be an object"],
  [{ function: {} }, /unknown key "function".*functions/],
  [only({ a: "text" }, "string", () => ""), "in functions.f.parameters.a, a type must be"],
  [only(["string"], "string", () => ""), "functions.f.parameters must be an object"],
  [only({ 1: "string" }, "string", () => ""), '"1" in functions.f.parameters is not a valid name'],
  [only({ a: { type: "bool", variadic: true }, b: "bool" }, "bool", () => true), "only the last of"],
  [only({}, "string", undefined), "functions.f.run must be a function"],
  [
    { ...only({}, "bool", () => true), configure: () => only({}, "bool", () => false).functions },
    "in functions already",
  ],
])("a mistake in definition %# is named", async (definition, message) => {
  expect(await evaluate(definition, "provider::p::f()", { block: `provider "p" {}` })).toMatch(message);
});
