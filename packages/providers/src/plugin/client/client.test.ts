import { dirname, join } from "node:path";
import { parseProviderSource } from "@tfwalk/core/addresses/provider";
import { parseConstraints } from "@tfwalk/core/config/versions";
import { diskFiles } from "@tfwalk/core/files/disk";
import { valueToData } from "@tfwalk/hcl/values/data";
import { stringType } from "@tfwalk/hcl/values/type";
import { nullValue } from "@tfwalk/hcl/values/value";
import { testContext, valueOf } from "../../sandbox/test-support/providers";
import { PLATFORM } from "../layout";
import { pluginSupplier } from "../supplier";
import { fakePlugin, schemaAnswer, scratchFolder } from "../test-support/fake-plugin";
import { findPlugin } from "./discover";

const text = { type: '"string"', allowNull: true };
const listing = (...names) => ({
  functions: names.map((key) => ({ key, value: { parameters: [text], returns: text } })),
});
const BASE = {
  getProviderSchema: () => schemaAnswer({}),
  getFunctions: () => listing("f"),
  callFunction: () => ({ result: { json: Buffer.from('"answer"') } }),
};

let provider;
afterEach(() => provider?.close());

async function start(handlers, { configure = false, limits = {} } = {}) {
  const plugin = await fakePlugin("acme/names", handlers);
  const context = testContext({ directory: scratchFolder(), limits });
  const options = { dataDirectory: context.directory, pluginDirectories: [plugin.mirror], configure };
  const started = await pluginSupplier(plugin.source, options).start(context);
  ({ provider } = started);
  const call = (name, value = valueOf("x")) => provider.functions().get(name).call([value]);
  return { plugin, started, call, limits: context.limits };
}

describe("calls", () => {
  test("a gRPC error ends neither the start nor the plugin, and is the function's own error", async () => {
    const { call, plugin } = await start({
      ...BASE,
      callFunction: ({ name }) => {
        throw new Error(`unknown function ${name}: 100% sûr`);
      },
    });
    for (const answer of [await call("f"), await call("f")])
      expect(answer).toEqual({ kind: "error", message: "unknown function f: 100% sûr" });
    expect(plugin.pids()).toHaveLength(1);
  });

  test("a call that is not implemented is an error, and no null", async () => {
    const { call } = await start({ getProviderSchema: BASE.getProviderSchema, getFunctions: BASE.getFunctions });
    expect(await call("f")).toMatchObject({ kind: "error" });
  });

  test("configuring that is not implemented is an error", async () => {
    await start(BASE, { configure: true });
    expect(await provider.configuration.configure(valueOf({}))).toMatchObject([
      { summary: "Unsupported plugin method" },
    ]);
  });

  test("a null goes as an empty value, and a result may be JSON", async () => {
    const callFunction = jest.fn(BASE.callFunction);
    const { call } = await start({ ...BASE, callFunction });
    expect(valueToData((await call("f", nullValue(stringType))).value)).toBe("answer");
    expect(callFunction.mock.lastCall[0].args.map(({ msgpack, json }) => msgpack.length + json.length)).toEqual([0]);
  });

  test.each([
    ["lists none", {}, ["g"]],
    ["lists others", { getFunctions: BASE.getFunctions }, ["f", "g"]],
    ["names it in its metadata", { ...BASE, getMetadata: () => ({ functions: [{ name: "g" }] }) }, ["f", "g"]],
  ])("a function of the schema is found where the plugin %s", async (_, handlers, names) => {
    await start({ ...handlers, getProviderSchema: () => ({ ...schemaAnswer({}), ...listing("g") }) });
    expect([...provider.functions().keys()]).toEqual(names);
  });

  test("the schema is not read where the listing is known to be whole", async () => {
    const { plugin } = await start({ ...BASE, getMetadata: () => ({ functions: [{ name: "f" }] }) });
    expect(plugin.calls.toSorted()).toEqual(["CallFunction", "GetFunctions", "GetMetadata"]);
  });

  test("a hang is a refusal, which ends the plugin", async () => {
    const { call, plugin, limits } = await start({
      ...BASE,
      callFunction: ({ name }, { hang }) => (name ? hang() : {}),
    });
    limits.pluginTime = 20;
    expect(await call("f")).toMatchObject({ kind: "refusal", summary: "Limit exceeded: plugin-time" });
    expect(() => process.kill(plugin.pids()[0], 0)).toThrow("ESRCH");
  });
});

describe("finding a plugin", () => {
  const source = parseProviderSource("acme/names");
  const VERSIONS = ["1.0.0-rc1", "1.0.0", "1.9.0", "1.10.0", "2.0.0", "3.0.0-beta"];

  function find(constraint, env = {}) {
    const path = (version) =>
      `registry.opentofu.org/acme/names/${version}/${PLATFORM}/terraform-provider-names_v${version}`;
    const mirror = scratchFolder(Object.fromEntries(VERSIONS.map((version) => [path(version), ""])));
    const options = { dataDirectory: mirror, pluginDirectories: [mirror], constraints: parseConstraints(constraint) };
    return findPlugin(
      source,
      options,
      testContext({ directory: mirror, files: diskFiles, env: { HOME: mirror, ...env } }),
    );
  }

  test.each([
    ["", "2.0.0"],
    ["<= 1.0.0", "1.0.0"],
    ["~> 1", "1.10.0"],
    ["~> 1.9.0", "1.9.0"],
    ["1.0.0-rc1", "1.0.0-rc1"],
    [">= 3.0.0-alpha", undefined],
  ])("%j picks %s", async (constraint, version) => {
    expect((await find(constraint)).version).toBe(version);
  });

  test.each([
    [".tofurc", (home) => ({ HOME: home })],
    [".terraformrc", (home) => ({ HOME: home })],
    ["named.tfrc", (home) => ({ TF_CLI_CONFIG_FILE: join(home, "named.tfrc") })],
  ])("a development override in %s wins, with a warning", async (name, envFor) => {
    const built = scratchFolder({ "terraform-provider-names": "" });
    const text = `provider_installation {\r\n  dev_overrides {\r\n    # Mine.\r\n    "acme/other" = "/none"\r\n    "acme/names" = "${built}"\r\n  }\r\n  direct {}\r\n}`;
    const found = await find("", envFor(scratchFolder({ [name]: text })));
    expect([dirname(found.executable), found.warning.summary]).toEqual([
      built,
      "Provider development overrides are in effect",
    ]);
  });
});
