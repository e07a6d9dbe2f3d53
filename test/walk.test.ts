import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "@tfwalk/core/config/load";
import { ProviderNode } from "@tfwalk/core/nodes/provider";
import { NO_SCHEMAS } from "@tfwalk/core/schemas/lookup";
import { EMPTY_STATE } from "@tfwalk/core/state/state";
import { Walk } from "@tfwalk/core/walk/walk";
import { load, plan } from "@tfwalk/library/index";
import { defineFunction, defineProvider } from "@tfwalk/library/provider";
import { build } from "@tfwalk/transformers/build";
import fc from "fast-check";

const REQUIRES = 'terraform {\n required_providers {\n slow = { source = "acme/slow" }\n }\n}\n';
const configOf = (text: string) => load({ files: { "main.tf": REQUIRES + text }, env: {} });
const statusOf = ({ steps }) =>
  Object.fromEntries(steps.filter((step) => !step.bookkeeping).map((step) => [step.address, step.status]));

const providerOf = (run) => ({
  "acme/slow": defineProvider({
    functions: { twice: defineFunction({ parameters: { n: "number" }, returns: "number", run }) },
  }),
});

describe("the founding example", () => {
  const seed = () => load(join(__dirname, "../fixtures/lua-seed"), { env: {} });

  test("configures its provider before the output", async () => {
    const { steps, outputs } = await plan(await seed());
    expect(steps.filter(({ bookkeeping }) => !bookkeeping).map(({ kind }) => kind)).toEqual(["provider", "output"]);
    expect(outputs.test.value).toEqual({ cat: "meow", cow: "moo", dog: "woof" });
  });

  test("fails without ProviderFunctionTransformer", async () => {
    const transformers = (standard) => standard.filter(({ name }) => name !== "ProviderFunctionTransformer");
    const { status, diagnostics, outputs } = await plan(await seed(), { transformers });
    expect({ status, outputs }).toEqual({ status: "failed", outputs: {} });
    expect(diagnostics.map(({ summary }) => summary)).toEqual(["Uninitialized function provider"]);
  });
});

test("gives the same bytes at any parallelism, and never has more calls in flight", async () => {
  const locals = Array.from(
    { length: 30 },
    (_, n) => `l${n} = provider::slow::twice(${n < 20 ? n : `local.l${n - 20} + 100`})`,
  );
  const config = await configOf(`
    locals {\n${locals.join("\n")}\n}
    resource "terraform_data" "many" {
      count = provider::slow::twice(60)
      input = provider::slow::twice(provider::slow::twice(count.index + 1000))
    }
    output "all" { value = [local.l29, terraform_data.many[*].input] }
    output "first" { value = provider::slow::twice(-1) }
    output "second" { value = provider::slow::twice(-2) }`);
  const delays = fc.sample(fc.nat(3), { seed: 7, numRuns: 500 });

  const documents = new Set();
  for (const parallelism of [1, 10, 100]) {
    let [inFlight, most] = [0, 0];
    const providers = providerOf(async ({ n }) => {
      most = Math.max(most, ++inFlight);
      delays.push(delays.shift());
      await sleep(delays[0]);
      inFlight--;
      if (n < 0) throw new Error(`${n} is negative`);
      return n * 2;
    });
    const result = await plan(config, { providers, parallelism, showValues: true });
    expect(most).toBeLessThanOrEqual(parallelism);
    expect(most).toBeGreaterThanOrEqual(Math.min(parallelism, 10));
    expect(result.outputs.all.value).toEqual([236, Array.from({ length: 120 }, (_, n) => (n + 1000) * 4)]);
    expect(result.diagnostics).toHaveLength(2);
    documents.add(JSON.stringify(result));
  }
  expect(documents.size).toBe(1);
});

test("a failed node skips its dependents, and the other branches finish", async () => {
  const result = await plan(
    await configOf(
      'locals {\n bad = tonumber("x")\n next = local.bad\n}\noutput "a" { value = local.next }\noutput "b" { value = 1 }',
    ),
  );
  expect(statusOf(result)).toEqual({
    "local.bad": "failed",
    "local.next": "skipped",
    "output.a": "skipped",
    "output.b": "done",
  });
  expect(result.outputs).toEqual({ b: expect.objectContaining({ value: 1 }) });
  expect(Object.isFrozen(result.outputs.b)).toBe(true);
});

describe("hooks", () => {
  const chain = () =>
    configOf('locals { a = provider::slow::twice(2) + provider::slow::twice(2) }\noutput "b" { value = local.a }');
  const providers = providerOf(({ n }) => n * 2);

  test("run around each node and each distinct call", async () => {
    const seen = [];
    const note = (label) => (event) =>
      void (event.bookkeeping || event.kind === "provider" || seen.push(`${label} ${event.address ?? event.function}`));
    const hooks = {
      beforeNode: note("before"),
      afterNode: note("after"),
      beforeCall: note("calling"),
      afterCall: note("called"),
    };
    await plan(await chain(), { providers, hooks });
    expect(seen).toEqual([
      "before local.a",
      "calling provider::slow::twice",
      "called provider::slow::twice",
      "after local.a",
      "before output.b",
      "after output.b",
    ]);
  });

  test("one that is added during the walk runs too", async () => {
    const afterNode = jest.fn();
    const hooks = { beforeWalk: () => void Object.assign(hooks, { afterNode }) };
    const { steps } = await plan(await chain(), { providers, hooks });
    expect(afterNode).toHaveBeenCalledTimes(steps.length);
  });

  test.each([
    ["returns halt", { beforeNode: ({ address }) => address === "local.a" && "halt" }],
    ["promises halt", { afterNode: async ({ kind }) => kind === "provider" && "halt" }],
    ["halts a call", { beforeCall: () => "halt" }],
    ["throws", { beforeCall: () => JSON.parse("{") }],
  ])("one that %s stops the walk", async (_, hooks) => {
    const result = await plan(await chain(), { providers, hooks });
    expect(result).toMatchObject({ status: "halted", outputs: {}, diagnostics: [{ summary: "Walk halted" }] });
    expect(statusOf(result)).toMatchObject({ "local.a": "cancelled", "output.b": "cancelled" });
  });
});

describe("a provider's life", () => {
  async function walkWith(call, options = {}) {
    const config = await loadConfig({
      files: { "main.tf": `${REQUIRES}output "a" { value = provider::slow::wait() }` },
    });
    const built = build(config);
    const events = [];
    const provider = {
      functions: () => new Map([["wait", { parameters: [], returns: { kind: "string" }, call }]]),
      close: async () => void events.push("closed"),
    };
    const start = async () => (events.push("started"), { kind: "started", provider });
    const findSupplier = () => ({ runtime: "test", embedded: true, start });
    const walk = await Walk.run(
      {
        config,
        built,
        state: EMPTY_STATE,
        schemas: NO_SCHEMAS,
        findSupplier,
        calls: built.tracker.calls,
        keepOpen: false,
      },
      options,
    );
    return {
      walk,
      events,
      node: built.graph.vertices.map(({ value }) => value).find((node) => node instanceof ProviderNode),
    };
  }

  test("starts once and ends once, and a second initialisation is an error", async () => {
    const { walk, events, node } = await walkWith(() => ({ kind: "error", message: "no" }));
    expect(await walk.parts.providers.initialise(node)).toMatchObject([{ summary: "Provider already initialised" }]);
    await walk.close();
    expect(events).toEqual(["started", "closed"]);
  });

  test("ends on an abort, although its call never answers", async () => {
    const controller = new AbortController();
    const hang = () => new Promise(() => setImmediate(() => controller.abort()));
    const { walk, events } = await walkWith(hang, { signal: controller.signal });
    expect(walk.finish()).toMatchObject({ isWhole: false, diagnostics: [{ summary: "Operation cancelled" }] });
    expect(walk.parts.cancellation.stop.status).toBe("aborted");
    expect(walk.parts.scopes.root.instance.outputs.size).toBe(0);
    await walk.close();
    expect(events).toEqual(["started", "closed"]);
  });
});

test("an abort ends one long expression, although each of its provider calls is quick", async () => {
  const config = await load({
    env: {},
    files: {
      "main.tf": `terraform {\n required_providers {\n terraform = { source = "terraform.io/builtin/terraform" }\n }\n}
        output "a" { value = [for n in range(1000) : provider::terraform::encode_expr(n)] }`,
    },
  });
  const controller = new AbortController();
  const start = Date.now();
  let readings = 0;
  const clock = jest.spyOn(Date, "now").mockImplementation(() => {
    if (++readings === 300) setImmediate(() => controller.abort());
    return start + 5 * readings;
  });
  const { status, outputs } = await plan(config, { signal: controller.signal }).finally(() => clock.mockRestore());
  expect({ status, outputs }).toEqual({ status: "aborted", outputs: {} });
});
