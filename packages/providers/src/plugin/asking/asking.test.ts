import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { loadConfig } from "@tfwalk/core/config/load";
import { impliedType } from "@tfwalk/core/schemas/implied-type";
import { SourceFile } from "@tfwalk/hcl/diagnostics/range";
import { parseJson } from "@tfwalk/hcl/syntax/json";
import { valueToData } from "@tfwalk/hcl/values/data";
import { boolType, stringType } from "@tfwalk/hcl/values/type";
import { nullValue, objectValue, unknownValue } from "@tfwalk/hcl/values/value";
import { testContext, valueOf } from "../../sandbox/test-support/providers";
import { openProviders } from "../../session";
import { launcherText } from "../launcher-text";
import { dataIn, fakePlugin, objectOf, schemaAnswer, scratchFolder, strings } from "../test-support/fake-plugin";
import { encodeValue } from "../wire/encode-value";

const PROVIDER = strings({ region: {}, access_key: {}, profile: {}, skip_credentials_validation: { type: boolType } });
const THING = strings({ name: {}, region: { computed: true } });
const DATA = { aws_iam_policy_document: THING, aws_region: THING, aws_caller_identity: THING };

let session;
afterEach(() => session?.close());

/** A provider whose plan shows the region that it is configured with. `before` runs in each plan, given the name. */
async function open({
  address = "hashicorp/aws",
  before = () => undefined,
  options = {},
  env = {},
  protocol,
  more,
} = {}) {
  const configs = [];
  const withRegion = (wire) =>
    encodeValue(
      objectOf(THING, { name: dataIn(wire, THING).name, region: configs.at(-1).region ?? "" }),
      impliedType(THING),
    );
  const handlers = {
    getProviderSchema: () => schemaAnswer({ provider: PROVIDER, managed: { thing: THING }, data: DATA, version: 2 }),
    validateProvider: () => ({}),
    configureProvider: ({ config }) => (configs.push(dataIn(config, PROVIDER)), {}),
    validateResource: () => ({}),
    planChange: async ({ config }, plugin) =>
      (await before(dataIn(config, THING).name, plugin)) ?? { state: withRegion(config) },
    readData: ({ config }) => ({ state: withRegion(config) }),
    ...more,
  };
  const plugin = await fakePlugin(address, handlers, { protocol });
  const config = await loadConfig({ directory: scratchFolder({ "main.tf": "" }), env });
  const limits = { ...config.limits };
  session = await openProviders(
    { ...config, limits },
    { askProviders: true, pluginDirectories: [plugin.mirror], ...options },
  );

  async function configured(written = objectOf(PROVIDER, { region: "north" })) {
    const { provider } = await session.findSupplier(plugin.source).start(testContext());
    await provider.configuration?.configure(written);
    const { resources } = provider;
    const named = (name) => objectOf(THING, { name });
    const plan = (name) =>
      resources.plan({
        type: "thing",
        prior: nullValue(impliedType(THING)),
        proposed: named(name),
        config: named(name),
      });
    return { resources, plan, named };
  }
  return { plugin, configs, configured, limits };
}

const outcomeOf = ({ kind, cause, result }) =>
  kind === "result" ? valueToData(result.planned ?? result).region : (cause ?? kind);
const outcomesOf = async (answers) => (await Promise.all(answers)).map(outcomeOf);

describe("configuring", () => {
  test("only the arguments and variables of the table reach a plugin, with made-up keys", async () => {
    const env = { AWS_REGION: "south", AWS_SECRET_ACCESS_KEY: "hunter2", HOME: scratchFolder() };
    const { configured, configs, plugin } = await open({ env });
    await configured(objectOf(PROVIDER, { region: "north", access_key: "hunter2", profile: "prod" }));
    expect(configs).toEqual([
      { region: "north", access_key: "tfwalk-offline", profile: null, skip_credentials_validation: true },
    ]);
    expect(plugin.env()).toMatchObject({
      AWS_REGION: "south",
      HTTPS_PROXY: expect.stringMatching(/^http:\/\/127\.0\.0\.1:/),
    });
    expect(JSON.stringify(plugin.env())).not.toMatch(new RegExp(`hunter2|${env.HOME}`));
  });

  test("aliases share one process, and each gets the answers of its own configuration", async () => {
    const { configured, plugin } = await open({ before: () => delay(5) });
    const [north, south] = await Promise.all([configured(), configured(objectOf(PROVIDER, { region: "south" }))]);
    const plans = [north, south, north, south].map(({ plan }) => plan("a"));
    expect(await outcomesOf(plans)).toEqual(["north", "south", "north", "south"]);
    expect(plugin.pids()).toHaveLength(1);
  });

  test.each([
    ["missing", nullValue(stringType)],
    ["unknown offline", unknownValue(stringType, { subject: "var.region", reason: "is not set", offline: true })],
  ])("with the region %s, only what needs none is answered", async (_, region) => {
    const written = objectValue(new Map(objectOf(PROVIDER, {}).entries).set("region", region));
    const { resources, plan, named } = await (await open()).configured(written);
    const reads = Object.keys(DATA).map((type) => resources.readData(type, named("a")));
    expect(await outcomesOf([plan("a"), ...reads])).toEqual(["unconfigured", "us-east-1", "unconfigured", "impure"]);
  });

  test("a provider outside the table validates, and is not configured", async () => {
    const { configured, plugin } = await open({ address: "acme/aws" });
    const { resources, plan, named } = await configured();
    expect([(await resources.validate("managed", "thing", named("a"))).kind, (await plan("a")).cause]).toEqual([
      "result",
      "unconfigured",
    ]);
    expect(plugin.calls).toEqual(["GetProviderSchema", "ValidateResourceConfig"]);
  });

  test("with consent it is configured as written, and still reads no data source", async () => {
    const { configured, configs } = await open({ address: "acme/aws", options: { configurePlugins: true } });
    const { plan, resources, named } = await configured(objectOf(PROVIDER, { region: "north", profile: "prod" }));
    expect(await outcomesOf([plan("a"), resources.readData("aws_region", named("a"))])).toEqual(["north", "impure"]);
    expect(configs).toMatchObject([{ profile: "prod", access_key: null }]);
  });
});

describe.each([5, 6])("protocol %i", (protocol) => {
  const stored = (version, json) => ({
    type: "thing",
    version,
    attributes: parseJson(new SourceFile("state", json), { nesting: 10 }).node,
    private: Uint8Array.of(7),
  });

  test("a plan brings its paths, private data and diagnostics", async () => {
    const path = { steps: [{ attribute: "tags" }, { key: "a" }, { index: 0 }] };
    const planChange = (request) => ({
      state: request.proposed,
      requiresReplace: [path],
      private: Uint8Array.of(8),
      legacyTypeSystem: true,
      diagnostics: [{ severity: 2, summary: "Old", path }],
    });
    const { plan } = await (await open({ protocol, more: { planChange } })).configured();
    expect(await plan("a")).toMatchObject({
      result: { requiresReplace: [["tags", "a", 0]], private: { 0: 8 }, legacyTypeSystem: true },
      diagnostics: [{ severity: "warning", summary: "Old", path: ["tags", "a", 0] }],
    });
  });

  test("a state keeps its digits, loses removed attributes only at the same version, and cannot be newer", async () => {
    const upgradeState = jest.fn(() => ({ state: { json: Buffer.from('{"name":"a"}') } }));
    const { resources } = await (await open({ protocol, more: { upgradeState } })).configured();
    const json = '{"name":"a","gone":12345678901234567890}';
    const answers = [];
    for (const version of [1, 2, 3]) answers.push((await resources.upgradeState(stored(version, json))).kind);
    expect(answers).toEqual(["result", "result", "errors"]);
    expect(upgradeState.mock.calls.map(([{ state }]) => state.json)).toEqual([json, '{"name":"a"}']);
  });

  test("a move names the old type and its provider", async () => {
    const moveState = jest.fn(() => ({ state: { json: Buffer.from('{"name":"b"}') } }));
    const { resources } = await (await open({ protocol, more: { moveState } })).configured();
    const { result } = await resources.moveState({ ...stored(0, "{}"), type: "old", provider: "a/b/c" }, "thing");
    expect(valueToData(result.value)).toEqual({ name: "b", region: null });
    expect(moveState.mock.lastCall[0]).toMatchObject({
      sourceProvider: "a/b/c",
      sourceType: "old",
      type: "thing",
      private: { 0: 7 },
    });
  });
});

describe("one instance that cannot be planned", () => {
  const failing = (detail) => ({ diagnostics: [{ severity: 1, summary: "Failed", detail }] });

  test.each([
    ["fails for want of the network", async ({ reachOut }) => (await reachOut(), failing("no")), "network"],
    ["does without the network", async ({ reachOut }) => void (await reachOut()), "network"],
    ["keeps trying the network", ({ reachOut, hang }) => reachOut().then(hang), "network"],
    ["remembers an earlier refusal", () => failing("Get: tfwalk keeps this plugin offline"), "network"],
    ["crashes", ({ crash }) => crash(), "crash"],
    ["gives nonsense", () => ({ state: { msgpack: Uint8Array.of(0xc3) } }), "crash"],
    ["is rejected", () => failing("Too long."), "errors"],
  ])("and %s costs no other that is in flight", async (_, misbehave, outcome) => {
    const before = (name, plugin) => (name === "bad" ? misbehave(plugin) : delay(30));
    const { plan } = await (await open({ before })).configured();
    expect(await outcomesOf(["a", "bad", "b"].map(plan))).toEqual(["north", outcome, "north"]);
    expect(outcomeOf(await plan("later"))).toBe("north");
  });

  test("and hangs costs no later one", async () => {
    const { configured, limits } = await open({ before: (name, { hang }) => (name === "bad" ? hang() : undefined) });
    const { plan } = await configured();
    limits.pluginTime = 20;
    expect(outcomeOf(await plan("bad"))).toBe("timeout");
    limits.pluginTime = 60_000;
    expect(outcomeOf(await plan("later"))).toBe("north");
  });

  test("a plugin that always crashes is given up", async () => {
    const { configured, plugin } = await open({ before: (_, { crash }) => crash() });
    const { plan } = await configured();
    expect(new Set(await outcomesOf(Array.from({ length: 30 }, () => plan("a"))))).toEqual(new Set(["crash"]));
    expect(plugin.pids()).toHaveLength(8);
  });
});

test("requests are in flight together", async () => {
  let arrived = 0;
  let release;
  const all = new Promise((resolve) => (release = resolve));
  const { plan } = await (await open({ before: () => (++arrived === 5 && release(), all) })).configured();
  expect(await outcomesOf([..."abcde"].map(plan))).toHaveLength(5);
});

test.each([
  [true, 1],
  [false, 2],
])(
  "a large schema, where its plugin's need of the request is waived (%s), is asked for %i times in two runs",
  async (isSchemaOptional, times) => {
    const large = strings({ name: { description: "x".repeat(2 ** 20) } });
    const getProviderSchema = jest.fn(() => ({
      ...schemaAnswer({ managed: { aws_thing: large } }),
      capabilities: { isSchemaOptional },
    }));
    const { mirror, source, executable } = await fakePlugin("hashicorp/aws", { getProviderSchema });
    const directory = scratchFolder({ "main.tf": 'resource "aws_thing" "a" {}' });
    const config = await loadConfig({ directory, env: { XDG_CACHE_HOME: scratchFolder() } });
    const run = async () => {
      session = await openProviders(config, { askProviders: true, pluginDirectories: [mirror] });
      expect(session.schemas.provider(source).resource("managed", "aws_thing").block.attributes.has("name")).toBe(true);
      await session.close();
      return getProviderSchema.mock.calls.length;
    };
    await run();
    expect(await run()).toBe(times);
    appendFileSync(executable, "# Changed.");
    expect(await run()).toBe(times + 1);
  },
);

describe("a source that tfwalk has a stand-in for", () => {
  const LUA = strings({ lua: {} });
  const sha256 = (data, encoding) => createHash("sha256").update(data).digest(encoding);
  const hashOf = (bytes) => `h1:${sha256(`${sha256(bytes, "hex")}  terraform-provider-lua\n`, "base64")}`;

  async function supplierFor(hashesFor, isInstalled) {
    let script;
    const number = { type: '"string"' };
    const plugin = await fakePlugin("opentofu/lua", {
      getProviderSchema: () => schemaAnswer({ provider: LUA }),
      validateProvider: () => ({}),
      configureProvider: ({ config }) => ((script = dataIn(config, LUA).lua), {}),
      getFunctions: () => ({ functions: [{ key: script, value: { returns: number } }] }),
      callFunction: () => ({ result: encodeValue(valueOf("size-4"), stringType) }),
    });
    const lock = `provider "registry.opentofu.org/opentofu/lua" {\n version = "1.0.0"\n hashes = ${JSON.stringify(hashesFor(plugin))}\n}`;
    const config = await loadConfig({ directory: scratchFolder({ "main.tf": "", ".terraform.lock.hcl": lock }) });
    session = await openProviders(config, { pluginDirectories: isInstalled ? [plugin.mirror] : [] });
    return { supplier: session.findSupplier(plugin.source), context: { ...testContext(), ...config } };
  }
  const pinned = ({ executable }) => ["zh:00", hashOf(readFileSync(executable))];

  test("is served by the registry's plugin where the lock file pins that", async () => {
    const { supplier, context } = await supplierFor(pinned, true);
    const { provider } = await supplier.start(context);
    await provider.configuration.configure(objectOf(LUA, { lua: "size" }));
    const answer = await provider.functions().get("size").call([]);
    await provider.close();
    expect(valueToData(answer.value)).toBe("size-4");
  });

  test("is unavailable where that plugin is not installed", async () => {
    const { supplier, context } = await supplierFor(pinned, false);
    expect(await supplier.start(context)).toMatchObject({
      kind: "unavailable",
      advice: expect.stringContaining("Remove that entry"),
    });
  });

  test("is tfwalk's own where the lock file pins tfwalk's launcher", async () => {
    const { supplier } = await supplierFor(({ source }) => [hashOf(launcherText(source, "1.0.0"))], true);
    expect(supplier.runtime).toBe("lua");
  });
});
