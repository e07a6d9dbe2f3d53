import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { affected, diff, diffRoots, listRoots, load } from "@tfwalk/library/index";
import { folderOf } from "../packages/library/src/test-support/folders";
import { gitRepository, serveRegistry } from "../packages/library/src/test-support/module-server";

const database = (engine) => ({
  "main.tf": `resource "acme_db" "main" {\n  engine = "${engine}"\n  script = "\${path.module}/run.sh"\n}\n`,
  "run.sh": "echo old",
});
const calling = (source, version) =>
  `terraform {\n  backend "local" {}\n}\nmodule "db" {\n  source  = "${source}"\n  version = "${version}"\n}\n`;

async function bumped(to) {
  const { source } = await serveRegistry({
    "1.0.0": database("8.0"),
    "1.0.1": database("8.0"),
    "1.1.0": { ...database("8.0"), "run.sh": "echo new" },
    "2.0.0": database("8.4"),
  });
  const { folder } = gitRepository({ "app/main.tf": calling(source, "1.0.0") });
  writeFileSync(join(folder, "app/main.tf"), calling(source, to));
  const options = { fetchModules: true, env: { PATH: process.env.PATH, HOME: folderOf({}) } };
  return { folder, options, config: await load(join(folder, "app"), options) };
}

const ENGINE_CHANGE = [
  {
    address: "module.db.acme_db.main",
    change: "changed",
    arguments: [{ path: "engine", before: { value: "8.0" }, after: { value: "8.4" } }],
  },
];

test("the diff of a version bump compares the two versions", async () => {
  const { config, folder, options } = await bumped("~> 2.0");
  expect(await diff(config, { since: "HEAD", plugins: false })).toMatchObject({
    resources: ENGINE_CHANGE,
    diagnostics: [],
  });
  const { deployments } = await diffRoots(folder, { ...options, since: "HEAD", plugins: false });
  expect(deployments).toMatchObject([{ name: "app", resources: ENGINE_CHANGE }]);
});

test("a bump to the same text changes no resource", async () => {
  const { config } = await bumped("1.0.1");
  expect((await diff(config, { since: "HEAD", plugins: false })).resources).toEqual([]);
});

test("a bump that edits only a file which an argument names may change that resource", async () => {
  const { resources } = await diff((await bumped("1.1.0")).config, { since: "HEAD", plugins: false });
  expect(resources).toMatchObject([{ change: "may-change", because: [".terraform/modules/db/run.sh"] }]);
});

test("affected sees inside a fetched module", async () => {
  const { nodes, gaps } = await affected((await bumped("2.0.0")).config, { since: "HEAD" });
  expect(nodes.map(({ address }) => address)).toContain("module.db.acme_db.main");
  expect(gaps).toEqual([]);
});

test("roots finds a link that only a fetched module makes", async () => {
  const reader =
    'variable "path" {}\ndata "terraform_remote_state" "net" {\n  backend = "local"\n  config = { path = var.path }\n}\n';
  const { source } = await serveRegistry({ "1.0.0": { "main.tf": reader } });
  const folder = folderOf({
    "net/main.tf": 'terraform {\n  backend "local" {\n    path = "../net.tfstate"\n  }\n}\n',
    "app/main.tf": `terraform {\n  backend "local" {}\n}\nmodule "m" {\n  source = "${source}"\n  path = "../net.tfstate"\n}\n`,
  });
  const wavesWith = async (fetchModules) =>
    (await listRoots(folder, { fetchModules, env: { HOME: folderOf({}) } })).waves;
  expect(await wavesWith(false)).toEqual([["app", "net"]]);
  expect(await wavesWith(true)).toEqual([["net"], ["app"]]);
});
