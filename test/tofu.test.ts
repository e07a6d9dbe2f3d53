import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, runCli, temporaryFolder } from "./support/cli";
import { copyOfFixture, requiring } from "./support/plugins";

// A home and a CLI configuration of their own, so that `init` finds only what `provider install` wrote.
const home = temporaryFolder({ tofurc: "disable_checkpoint = true" });
const sockets = temporaryFolder();
const tofuEnv = {
  ...cleanEnv,
  HOME: home,
  TMPDIR: sockets,
  TF_CLI_CONFIG_FILE: join(home, "tofurc"),
  TF_CLI_ARGS: "-no-color",
};
const hasTofu = spawnSync("tofu", ["version"], { env: tofuEnv }).status === 0;
const goCache = spawnSync("go", ["env", "GOCACHE"], { encoding: "utf8" });
const hasGo = goCache.status === 0;

if (!hasTofu) {
  const message = "tofu is not on the PATH, so the tests under real OpenTofu cannot run.";
  if (process.env.TFWALK_REQUIRE_TOFU === "1") throw new Error(message);
  process.stderr.write(`${message} They are skipped.\n`);
}

/** Installs the providers and initialises. `tofu` gives what a command printed, and `mustRun` also checks its status. */
function initialised(cwd, { install = [], env = {} } = {}) {
  const tofu = (...args) =>
    spawnSync("tofu", args, { cwd, env: { ...tofuEnv, ...env }, encoding: "utf8", timeout: 50_000 });
  const mustRun = (...args) => {
    const { status, stdout, stderr } = tofu(...args);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout;
  };
  expect(runCli(["provider", "install", ...install], { cwd })).toMatchObject({ status: 0, stderr: "" });
  mustRun("init");
  return { tofu, mustRun };
}

const valuesOf = (outputs) => Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
const NAMES = ["--provider", "acme/names=names.ts"];

(hasTofu ? describe : describe.skip)("under real OpenTofu", () => {
  test.each([
    ["cases/lua-seed", [], { test: { cat: "meow", cow: "moo", dog: "woof" } }],
    [
      "functions/typescript",
      [],
      { images: { cache: { registry: "mirror.example", repository: "valkey", tag: "latest" } } },
    ],
    ["functions/javascript", [], { tags: { ManagedBy: "opentofu", Team: "data-platform", Tier: "gold" } }],
    ["functions/defined", NAMES, { bucket: "acme-prod-data-platform" }],
  ])("init, plan and apply of %s give what tfwalk gives", (fixture, install, expected) => {
    const cwd = copyOfFixture(fixture);
    const { mustRun } = initialised(cwd, { install });
    mustRun("plan", "-out=saved");
    mustRun("apply", "saved");
    const applied = valuesOf(JSON.parse(mustRun("output", "-json")));
    expect(applied).toMatchObject(expected);
    expect(valuesOf(JSON.parse(runCli(["plan", "--json", ...install], { cwd }).stdout).outputs)).toEqual(applied);
    expect(readdirSync(sockets)).toEqual([]);
  });

  (hasGo ? test : test.skip)(
    "a Go library gives what tfwalk gives, as source and once it is built",
    () => {
      const cwd = copyOfFixture("functions/go");
      const env = { XDG_CACHE_HOME: temporaryFolder(), GOCACHE: goCache.stdout.trim() };
      const planned = () => valuesOf(JSON.parse(runCli(["plan", "--json"], { cwd, env }).stdout).outputs);
      const expected = {
        endpoints: ["https://api.example.com:8443", "https://web.example.com:443"],
        overlaps: true,
        malformed: "caught",
      };
      expect(runCli(["provider", "build", "lib.go", "--limit", "plugin-time=240000"], { cwd, env }).stdout).toBe(
        "Wrote lib.wasm, which offers endpoints, overlaps.\n",
      );
      expect(planned()).toEqual(expected);

      const { mustRun } = initialised(cwd, { env });
      mustRun("apply", "-auto-approve");
      expect(valuesOf(JSON.parse(mustRun("output", "-json")))).toEqual(expected);

      writeFileSync(
        join(cwd, "main.tf"),
        readFileSync(join(cwd, "main.tf"), "utf8").replace('}/lib.go"\n', '}/lib.wasm"\n'),
      );
      expect(mustRun("plan")).toContain("No changes.");
      expect(planned()).toEqual(expected);
    },
    300_000,
  );

  test("the schema has descriptions, and tfwalk accepts the lock file that init wrote", () => {
    const cwd = copyOfFixture("functions/defined");
    const { mustRun } = initialised(cwd, { install: NAMES });
    expect(JSON.parse(mustRun("providers", "schema", "-json")).provider_schemas).toMatchObject({
      "registry.opentofu.org/acme/names": {
        provider: {
          block: { attributes: { prefix: { required: true, description: "What every name starts with." } } },
        },
        functions: { slug: { description: expect.stringContaining("lower case"), parameters: [{ name: "title" }] } },
      },
    });
    expect(runCli(["plan", "--configure"], { cwd }).stdout).toContain('bucket = "acme-prod-data-platform"');
  });

  test("the lock file is the same wherever a provider is installed, and with any options", () => {
    const [first, second] = [[], ["--allow-fetch"]].map((install) => {
      const cwd = copyOfFixture("functions/lua");
      initialised(cwd, { install });
      return readFileSync(join(cwd, ".terraform.lock.hcl"), "utf8");
    });
    expect(first).toContain("h1:");
    expect(second).toBe(first);
  });

  test("libraries from the environment need no provider block, and one that fails to load is named", () => {
    const cwd = temporaryFolder({
      "main.tf": `${requiring("func", "valentindeaconu/func")}output "o" { value = provider::func::twice(21) }`,
      "lib.js": "$(function twice(n) { return 2 * n; });",
    });
    const { tofu, mustRun } = initialised(cwd, { env: { FUNC_LIBRARY_A_SOURCE: "lib.js" } });
    expect(mustRun("plan")).toContain("o = 42");
    writeFileSync(join(cwd, "lib.js"), "\n$(function twice(n) { return 2 * ; });");
    const { stdout, stderr } = tofu("plan");
    expect(stdout + stderr).toContain("lib.js:2");
  });

  test("a script's error keeps its line", () => {
    const cwd = copyOfFixture("functions/lua");
    const { status, stderr } = initialised(cwd).tofu("plan", '-var=arns=["bucket"]');
    expect(status).toBe(1);
    expect(stderr).toMatch(/script:5: not an ARN/);
  });

  test("a module that no longer loads is explained", () => {
    const cwd = copyOfFixture("functions/defined");
    const { tofu } = initialised(cwd, { install: NAMES });
    writeFileSync(join(cwd, "names.ts"), 'throw new Error("unfinished");');
    expect(tofu("plan").stderr).toMatch(/failed\s+to\s+load.\s+Error:\s+unfinished/);
  });
});
