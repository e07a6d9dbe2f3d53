import { join } from "node:path";
import { affected, listRoots, load, plan } from "@tfwalk/library/index";
import { topologicalSort } from "graphology-dag";
import { temporaryFolder } from "./support/cli";
import { repository, type Edits } from "./support/git";
import { affectedBy, backend, block, output, remoteState, thing, variable } from "./support/repository";

const kept = (key: string) => backend("s3", 'bucket = "states"', `key = "${key}"`);
const reading = (key: string, ...lines: string[]) =>
  remoteState(key, "s3", `{ bucket = "states", key = "${key}" }`, ...lines);
const from = (key: string) => `data.terraform_remote_state.${key}.outputs`;
const cloud = (workspaces: string) =>
  block("terraform", block("cloud", 'organization = "acme"', block("workspaces", workspaces)));
const tfe = (workspace: string) =>
  block('data "tfe_outputs" "net"', 'organization = "acme"', `workspace = "${workspace}"`);
const rootsOf = (files: Record<string, string>, directory = "") =>
  listRoots(join(temporaryFolder(files), directory), { env: {} });

// prettier-ignore
test.each([
  ["s3", kept("net"), reading("net")],
  ["s3, in a workspace", kept("net"), reading("net", 'workspace = "prod"')],
  ["s3, by a workspace's own key", kept("net"), remoteState("net", "s3", '{ bucket = "states", key = "env:/prod/net" }')],
  ["s3, in the same workspace", kept("net"), reading("net", "workspace = terraform.workspace")],
  ["s3, through locals and a default", kept("dev/net"), variable("env", 'default = "dev"') + 'locals { at = { bucket = "states", key = "${var.env}/net" } }\n' + remoteState("net", "s3", "local.at")],
  ["s3, for each key", kept("net"), remoteState("all", "s3", '{ bucket = "states", key = each.key }', 'for_each = toset(["net"])')],
  ["gcs", backend("gcs", 'bucket = "b"', 'prefix = "net/"'), remoteState("net", "gcs", '{ bucket = "b", prefix = "net" }')],
  ["azurerm", backend("azurerm", 'storage_account_name = "a"', 'container_name = "c"', 'key = "net"'), remoteState("net", "azurerm", '{ storage_account_name = "a", container_name = "c", key = "net" }')],
  ["no backend", thing("a"), remoteState("net", "local", '{ path = "${path.module}/../net/terraform.tfstate" }')],
  ["local", backend("local", 'path = "../states/net"'), remoteState("net", "local", '{ path = "../states/net" }')],
  ["consul", backend("consul", 'path = "net"'), remoteState("net", "consul", '{ path = "net" }')],
  ["remote, by prefix", backend("remote", 'organization = "acme"', block("workspaces", 'prefix = "net-"')), remoteState("net", "remote", '{ organization = "acme", workspaces = { name = "net-prod" } }')],
  ["cloud", cloud('name = "net"'), remoteState("net", "remote", '{ organization = "acme", workspaces = { name = "net" } }')],
  ["tfe_outputs", cloud('name = "net"'), tfe("net")],
])("links %s", async (_, producer, consumer) => {
  const result = await rootsOf({ "net/main.tf": producer, "app/main.tf": consumer, "dns/main.tf": kept("dns") });
  expect(result).toMatchObject({ waves: [["dns", "net"], ["app"]], links: [{ from: "app", to: "net", certain: true }], gaps: [], diagnostics: [] });
  expect(result.links[0].range.lineText).toMatch(/^data /);
  expect(topologicalSort(result.graph).indexOf("app")).toBeLessThan(topologicalSort(result.graph).indexOf("net"));
});

test("a state that nothing writes is a gap, unless its reader is switched off", async () => {
  const { gaps, links } = await rootsOf({
    "net/main.tf": kept("net"),
    "app/main.tf": reading("elsewhere") + reading("off", "count = 0"),
  });
  expect({ gaps, links }).toMatchObject({
    links: [],
    gaps: [{ kind: "unmatched-link", subject: "app: data.terraform_remote_state.elsewhere" }],
  });
});

test("a workspace that is chosen by tags is a guess, until tfwalk.hcl names it", async () => {
  const tagged = cloud('tags = ["a"]') + output("id", "1");
  const files = {
    "net/main.tf": tagged,
    "dns/main.tf": tagged,
    "app/main.tf": tfe("net-prod") + output("a", "data.tfe_outputs.net.values.id"),
  };
  expect(await rootsOf(files)).toMatchObject({
    links: [{ to: "net", certain: false }],
    gaps: [{ kind: "uncertain-link" }],
  });
  const declared = `format_version = 1\n${block('deployment "net"', 'for_each = ["prod", "test"]', 'root = "net"', 'workspace = "net-${each.key}"')}`;
  expect(await rootsOf({ ...files, "tfwalk.hcl": declared })).toMatchObject({
    links: [{ to: "net:prod", certain: true, outputs: ["id"] }],
    gaps: [],
  });
});

test("tfwalk.hcl completes a backend, and orders what no state links", async () => {
  const declared = [
    "format_version = 1",
    block('deployment "net"', 'root = "net"', 'backend_files = ["net.hcl"]', 'backend_config = { key = "net" }'),
    block('deployment "last"', 'root = "last"', 'depends_on = ["app"]'),
    block('deployment "app"', 'root = "app"'),
  ].join("\n");
  const result = await rootsOf({
    "tfwalk.hcl": declared,
    "net.hcl": 'bucket = "states"',
    "net/main.tf": backend("s3"),
    "app/main.tf": reading("net"),
    "last/main.tf": "",
  });
  expect(result).toMatchObject({ waves: [["net"], ["app"], ["last"]], gaps: [] });
});

test("a cycle is explained with its lines, and the rest keeps its order", async () => {
  const { diagnostics, waves, graph } = await rootsOf({
    "a/main.tf": kept("a") + reading("b"),
    "b/main.tf": kept("b") + reading("a"),
    "c/main.tf": reading("a"),
  });
  expect(waves).toEqual([["a", "b"], ["c"]]);
  expect(diagnostics).toMatchObject([
    { code: "cycle", detail: expect.stringContaining('a/main.tf:8: data "terraform_remote_state" "b"') },
  ]);
  expect(graph.getEdgeAttribute("a", "b", "cycle")).toBe(true);
});

test("a part of a repository is ordered through the roots outside it", async () => {
  const files = {
    ".git/HEAD": "",
    "live/a/main.tf": kept("a"),
    "shared/main.tf": kept("s") + reading("a"),
    "live/b/main.tf": reading("s"),
  };
  expect(await rootsOf(files, "live")).toMatchObject({
    waves: [["a"], ["b"]],
    links: [{ from: "b", to: "../shared" }],
    gaps: [],
  });
});

describe("changed outputs", () => {
  const net = (cidr: string, name: string, more = "") => ({
    "net/main.tf": `${kept("net")}locals { all = { cidr = ${cidr}, name = ${name} } }\n${output("cidr", "local.all.cidr")}${output("name", "local.all.name")}${more}`,
  });
  const files = {
    ...net("1", "1"),
    "app/main.tf":
      kept("app") +
      reading("net") +
      `locals { net = ${from("net")} }\n` +
      output("cidr", "local.net.cidr") +
      output("own", "1"),
    "edge/main.tf": reading("app") + output("a", `${from("app")}["cidr"]`),
    "mail/main.tf": reading("app") + output("a", `${from("app")}.own`),
    "names/main.tf": reading("net") + output("a", `lookup(${from("net")}, "name", "")`),
    "loop/main.tf":
      reading("net", "count = 1") + output("a", "[for each in data.terraform_remote_state.net : each.outputs.name]"),
    "whole/main.tf": reading("net") + output("a", `keys(${from("net")})`),
  };

  test.each<[string, Edits, string[]]>([
    ["reach those that read them, and onwards", net("2", "1"), ["app", "edge", "net", "whole"]],
    ["reach no reader of another", net("1", "2"), ["loop", "names", "net", "whole"]],
    ["are none for a resource that feeds no output", net("1", "1", thing("a")), ["net"]],
  ])("%s", async (_, edits, names) => {
    expect(await affectedBy(files, edits)).toMatchObject({ names, diagnostics: [], gaps: [] });
  });

  test("reach the nodes of one root, and a part of the repository", async () => {
    const { folder, edit } = repository(files);
    edit(net("2", "1"));
    expect(await affected(await load(join(folder, "app")), { since: "main" })).toMatchObject({
      outputs: ["cidr"],
      causes: [{ kind: "upstream" }],
    });
    expect((await affectedBy(files, net("2", "1"), { directory: "edge" })).names).toEqual(["."]);
  });

  test("reach a reader whose address is only partly known", async () => {
    const reader =
      variable("key") +
      remoteState("net", "s3", '{ bucket = "states", key = var.key }') +
      output("a", `${from("net")}.name`);
    const { deployments } = await affectedBy({ ...net("1", "1"), "app/main.tf": reader }, net("1", "2"));
    expect(deployments[0]).toMatchObject({ name: "app", causes: [{ kind: "may-read-upstream" }] });
  });

  test("one that is removed is an error that names both places, unless its read is guarded", async () => {
    const { names, diagnostics } = await affectedBy(files, { "net/main.tf": kept("net") + output("cidrs", "1") });
    expect(names).toEqual(expect.arrayContaining(["app", "names"]));
    const detail = expect.stringMatching(/app reads the output cidr .* net\/main.tf:8\. Did you mean cidrs\?/);
    expect(diagnostics).toMatchObject([{ severity: "error", detail, range: { filename: "app/main.tf" } }]);
  });
});

test("a plan takes what its producers' configurations decide, and no more", async () => {
  const outputs = [
    output("cidr", '"10.0.0.0/16"'),
    output("mixed", "{ id = terraform_data.a.id, zones = toset([1]) }"),
    output("size", "var.size"),
    block('output "key"', 'value = "hunter2"', "sensitive = true"),
  ];
  const folder = temporaryFolder({
    ".git/HEAD": "",
    "net/main.tf": kept("net") + thing("a") + variable("size", "default = 1") + outputs.join(""),
    "net/prod.tfvars": "size = 2",
    "app/main.tf": kept("app") + reading("net") + output("subnet", `cidrsubnet(${from("net")}.cidr, 8, 1)`),
    "edge/main.tf":
      reading("app") + reading("net") + output("subnet", `${from("app")}.subnet`) + output("net", from("net")),
  });
  const planOf = async (upstream: boolean) =>
    (await plan(await load(join(folder, "edge"), { upstream, env: {} }))).outputs;
  expect((await planOf(false)).subnet.unknown).toBe(true);
  const { subnet, net } = await planOf(true);
  expect(subnet.value).toBe("10.0.1.0/24");
  expect([net.value, net.unknown]).toEqual([
    { cidr: "10.0.0.0/16", mixed: { zones: [1] } },
    { key: true, mixed: { id: true }, size: true },
  ]);
});
