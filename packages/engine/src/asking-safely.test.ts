import { Socket } from "node:net";
import { loadConfig } from "@tfwalk/core/config/load";
import { fakePlugin, schemaAnswer, scratchFolder, strings } from "@tfwalk/providers/plugin/test-support/fake-plugin";
import { planConfig } from "./plan";

const THING = strings({ name: {}, id: { computed: true } });

/** One of everything that makes OpenTofu call a provider. */
const CONFIGURATION = `
  provider "aws" {
    region   = "north"
    endpoint = "https://cloud.invalid"
  }
  resource "aws_thing" "created" { name = data.aws_iam_policy_document.pure.name }
  resource "aws_thing" "changed" { name = "changed" }
  resource "aws_thing" "online" { name = "online" }
  resource "aws_thing" "imported" { name = "imported" }
  resource "aws_thing" "moved" { name = "moved" }
  data "aws_iam_policy_document" "pure" { name = "pure" }
  data "aws_thing" "impure" { name = "impure" }
  ephemeral "aws_thing" "secret" { name = "secret" }
  import {
    to = aws_thing.imported
    id = "1"
  }
  moved {
    from = aws_other.old
    to   = aws_thing.moved
  }`;

const stored = (type, name) => ({
  mode: "managed",
  type,
  name,
  provider: 'provider["registry.opentofu.org/hashicorp/aws"]',
  instances: [{ schema_version: 0, attributes: { id: "1", name: "old" } }],
});
const resources = [stored("aws_thing", "changed"), stored("aws_thing", "orphan"), stored("aws_other", "old")];
const state = { filename: "state", text: JSON.stringify({ version: 4, resources }) };

afterEach(() => jest.restoreAllMocks());

test.each([
  [5, "GetSchema PrepareProviderConfig Configure ValidateResourceTypeConfig ValidateDataSourceConfig"],
  [6, "GetProviderSchema ValidateProviderConfig ConfigureProvider ValidateResourceConfig ValidateDataResourceConfig"],
])("over protocol %i, a plan makes no call that writes, and nothing leaves loopback", async (protocol, named) => {
  const [sent, read, refusals] = [[], [], []];
  const asStored = ({ state: { json } }) => ({ state: { json: Buffer.from(json) } });
  const plugin = await fakePlugin(
    "hashicorp/aws",
    {
      getProviderSchema: () =>
        schemaAnswer({
          provider: strings({ region: {}, endpoint: {} }),
          managed: { aws_thing: THING, aws_other: THING },
          data: { aws_thing: THING, aws_iam_policy_document: THING },
          ephemeral: { aws_thing: THING },
        }),
      ...Object.fromEntries(
        ["Provider", "Resource", "Data", "Ephemeral"].map((what) => [`validate${what}`, () => ({})]),
      ),
      configureProvider: ({ config }) => (sent.push(Buffer.from(config.msgpack).toString()), {}),
      upgradeState: asStored,
      moveState: asStored,
      readData: ({ type, config }) => (read.push(type), { state: config }),
      async planChange({ proposed }, { reachOut }) {
        if (Buffer.from(proposed.msgpack).includes("online")) refusals.push(await reachOut());
        return { state: proposed };
      },
    },
    { protocol },
  );
  const connect = jest.spyOn(Socket.prototype, "connect");
  const config = await loadConfig({ directory: scratchFolder({ "main.tf": CONFIGURATION }), env: {} });
  const result = await planConfig(config, { askProviders: true, pluginDirectories: [plugin.mirror], state });

  expect(result.diagnostics).toEqual([]);
  const needed = [
    ...named.split(" "),
    "UpgradeResourceState",
    "MoveResourceState",
    "PlanResourceChange",
    "ReadDataSource",
  ];
  expect(new Set(plugin.calls.filter((name) => name !== "ValidateEphemeralResourceConfig"))).toEqual(new Set(needed));
  expect([[...new Set(read)], plugin.pids().length]).toEqual([["aws_iam_policy_document"], 1]);

  expect(sent).toEqual([expect.not.stringContaining("cloud.invalid")]);
  expect(new Set(refusals)).toEqual(new Set(["tfwalk keeps this plugin offline"]));
  const targets = connect.mock.calls
    .map(([options]) => [options].flat()[0])
    .map(({ path, host }) => host ?? (path && "a socket file"));
  expect(new Set(targets)).toEqual(new Set(["a socket file", "127.0.0.1"]));
  expect(result.gaps).toContainEqual(
    expect.objectContaining({ subject: "aws_thing.online", detail: expect.stringContaining("network") }),
  );
});
