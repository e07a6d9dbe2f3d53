import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { runOn } from "@tfwalk/cli/test-support/configurations";
import { cleanEnv, runCli, temporaryFolder } from "./support/cli";

const mirror = process.env.TFWALK_TEST_PLUGIN_DIR;
const fixture = join(__dirname, "../fixtures/tofu-json");
const has = (program) => spawnSync(program, ["--version"], { env: cleanEnv }).status === 0;
const where = (condition) => (condition ? test : test.skip);
const plan = (cwd, ...args) => runCli(["plan", "--format", "tofu-json", ...args], { cwd });
const asking = ["--state", "state.json", "--ask-providers", "--plugin-dir", resolve(mirror ?? "")];

where(mirror)("the document is that of tofu show -json", () => {
  const { timestamp, relevant_attributes, ...recorded } = JSON.parse(
    readFileSync(join(fixture, "expected.json"), "utf8"),
  );
  expect([timestamp, relevant_attributes]).not.toContain(undefined);
  expect(JSON.parse(plan(fixture, ...asking, "--show-sensitive").stdout)).toEqual(recorded);
});

where(mirror)("a secret is nowhere in it unless it is asked for", () => {
  const { status, stdout } = plan(fixture, ...asking);
  expect(status).toBe(0);
  expect(stdout).not.toContain("made-up-token");
});

test("there is no document where an action is undecided", () => {
  const { status, stdout, stderr } = plan(fixture, "--state", "state.json", "--no-plugins");
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/--ask-providers[^]*time_offset\.expiry/);
});

test("the prior state holds what is imported", () => {
  const main = 'resource "terraform_data" "a" {}\nimport {\n  to = terraform_data.a\n  id = "x"\n}\n';
  const { resources } = JSON.parse(plan(temporaryFolder({ "main.tf": main })).stdout).prior_state.values.root_module;
  expect(resources).toMatchObject([{ address: "terraform_data.a", values: { id: "x" } }]);
});

const bucket = (acl) => `resource "aws_s3_bucket" "logs" {\n  bucket = "logs"\n  acl    = "${acl}"\n}\n`;

function judge(acl, program, args, files = {}) {
  const cwd = temporaryFolder({ "infra/main.tf": bucket(acl), ...files });
  writeFileSync(join(cwd, "plan.json"), plan(join(cwd, "infra")).stdout);
  return spawnSync(program, args, { cwd, env: { ...cleanEnv, HOME: cwd }, encoding: "utf8" });
}

where(has("conftest"))("conftest reads it", () => {
  const policy = `package main
deny contains message if {
  some resource in input.resource_changes
  resource.change.after.acl == "public-read"
  message := sprintf("%s is public", [resource.address])
}`;
  const run = (acl) => judge(acl, "conftest", ["test", "--no-color", "plan.json"], { "policy/main.rego": policy });
  expect(run("private").status).toBe(0);
  expect(run("public-read")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("aws_s3_bucket.logs is public"),
  });
});

where(has("trivy"))("trivy reads it", () => {
  const offline = ["--skip-check-update", "--skip-version-check", "--disable-telemetry"];
  const { stdout } = judge("public-read", "trivy", ["config", "--quiet", "--format", "json", ...offline, "plan.json"]);
  const messages = JSON.parse(stdout).Results.flatMap(({ Misconfigurations: found = [] }) => found);
  expect(messages.map(({ Message }) => Message)).toContainEqual(expect.stringContaining("public-read"));
});

test("the configuration lists managed resources before data sources", async () => {
  const data = 'data "terraform_remote_state" "a" {\n  count   = 0\n  backend = "local"\n}\n';
  const { stdout } = await runOn(`${data}resource "terraform_data" "z" {}`, ["plan", "--format", "tofu-json"]);
  expect(JSON.parse(stdout).configuration.root_module.resources.map(({ mode }) => mode)).toEqual(["managed", "data"]);
});
