import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { PLATFORM } from "@tfwalk/providers/plugin/layout";
import { MAGIC_COOKIE } from "@tfwalk/providers/plugin/wire/transport";
import { cleanEnv, cliPath, runCli, temporaryFolder } from "./support/cli";
import { copyOfFixture, requiring } from "./support/plugins";

const PROVIDER = `
const { appendFileSync, writeFileSync } = require("node:fs");
appendFileSync("pids", process.pid + "\\n");
console.log("what a provider prints does no harm");
const fn = (run, parameters = {}) => ({ parameters, returns: "dynamic", run });
module.exports = {
  functions: {
    echo: { ...fn(({ value }) => value, { value: "dynamic" }), description: "Gives its argument back." },
    environment: fn(() => ({ ...process.env })),
    fail: fn(() => { throw new Error("no such region"); }),
    crash: fn(({ secret }) => { console.error(secret); process.exit(3); }, { secret: "string" }),
    hang: fn(() => {
      const helper = require("node:child_process").spawn("sleep", ["60"]);
      appendFileSync("pids", helper.pid + "\\n");
      writeFileSync("hanging", "");
      for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    }),
  },
  arguments: { prefix: "string" },
  configure: ({ prefix }) => {
    if (prefix === "") throw new Error("The prefix is empty.");
    return { label: fn(({ name }) => prefix + "-" + name, { name: "string" }) };
  },
};`;

const MIRROR = "terraform.d/plugins";
const PACKAGE = `registry.opentofu.org/acme/names/0.1.0/${PLATFORM}`;
const EXECUTABLE = `${PACKAGE}/terraform-provider-names`;

/** A configuration whose plugin is tfwalk itself, serving PROVIDER. */
function project(expression, block = `provider "names" { prefix = "acme" }`) {
  const cwd = temporaryFolder({
    "names.js": PROVIDER,
    "main.tf": `${requiring("names", "acme/names")}${block}\noutput "o" { value = ${expression} }\n`,
  });
  expect(runCli(["provider", "install", "--provider", "acme/names=names.js"], { cwd }).status).toBe(0);
  writeFileSync(join(cwd, "pids"), "");
  const sockets = temporaryFolder();
  const pids = () => readFileSync(join(cwd, "pids"), "utf8").split("\n").filter(Boolean);
  return {
    cwd,
    sockets,
    pids,
    plan(args = ["--plugin-dir", MIRROR], env = {}) {
      const { status, stdout } = runCli(["plan", "--json", ...args], { cwd, env: { TMPDIR: sockets, ...env } });
      const { outputs, diagnostics, gaps } = JSON.parse(stdout);
      return { status, output: outputs.o, diagnostics, gaps, stdout };
    },
    leftovers: () => [...pids().filter(isRunning), ...readdirSync(sockets)],
  };
}

function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    // In a container, nothing may reap an orphan that has ended.
    return !existsSync("/proc") || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch (error) {
    if (error.code === "ESRCH" || error.code === "ENOENT") return false;
    throw error;
  }
}

async function until(condition) {
  for (const end = Date.now() + 30_000; !condition() && Date.now() < end;) await delay(50);
}

/** Does what `tofu init` does. */
function initialise(cwd, dataDirectory = ".terraform") {
  cpSync(join(cwd, MIRROR, PACKAGE), join(cwd, dataDirectory, "providers", PACKAGE), { recursive: true });
  const sha256 = (data, encoding) => createHash("sha256").update(data).digest(encoding);
  const hash = sha256(
    `${sha256(readFileSync(join(cwd, MIRROR, EXECUTABLE)), "hex")}  terraform-provider-names\n`,
    "base64",
  );
  const lock = `provider "registry.opentofu.org/acme/names" {\r\n version = "0.1.0"\r\n hashes = ["zh:00", "h1:${hash}"]\r\n}`;
  writeFileSync(join(cwd, ".terraform.lock.hcl"), lock);
}

const CONFIGURE = ["--plugin-dir", MIRROR, "--configure"];

describe("calls", () => {
  test.each([5, 6])("with --configure, protocol %i adds the functions of the provider block", (protocol) => {
    const { cwd, plan, leftovers } = project(`provider::names::label(provider::names::echo({ a = ["é"] }).a[0])`);
    const script = join(cwd, MIRROR, PACKAGE, "../serve.sh");
    writeFileSync(script, `export PLUGIN_PROTOCOL_VERSIONS=${protocol}\n${readFileSync(script)}`);
    expect(plan(CONFIGURE)).toMatchObject({ status: 0, output: { value: "acme-é" }, diagnostics: [] });
    expect(leftovers()).toEqual([]);
  });

  test("without --configure, an added function is missing, and the error names the flag", () => {
    expect(project(`try(provider::names::label("a"), "")`).plan().diagnostics).toMatchObject([
      { summary: "Function not found in provider", detail: expect.stringContaining("--configure") },
    ]);
  });

  test("a rejected configuration is reported at its block", () => {
    const { plan, leftovers } = project(`provider::names::label("a")`, `provider "names" { prefix = "" }`);
    expect(plan(CONFIGURE).diagnostics).toMatchObject([
      { detail: "The prefix is empty.", range: { start: { line: 6 } } },
    ]);
    expect(leftovers()).toEqual([]);
  });

  test("try catches a function's own error, and large values and many calls get through", () => {
    const large = `length(provider::names::echo(format("%12000000s", "")))`;
    const many = "sum([for i in range(300) : provider::names::echo(i)])";
    const { output, diagnostics } = project(`[try(provider::names::fail(), "caught"), ${large}, ${many}]`).plan();
    expect({ value: output?.value, diagnostics }).toEqual({ value: ["caught", 12_000_000, 44_850], diagnostics: [] });
  });

  test("unconfigured aliases share one process", () => {
    const aliases = `provider "names" { alias = "a" }\nprovider "names" { alias = "b" }`;
    const { plan, pids, leftovers } = project("provider::names::a::echo(1) + provider::names::b::echo(2)", aliases);
    expect(plan().output.value).toBe(3);
    expect(pids()).toHaveLength(1);
    expect(leftovers()).toEqual([]);
  });

  test("credentials stay out of the plugin's environment", () => {
    const { plan } = project("provider::names::environment()");
    const env = { AWS_SECRET_ACCESS_KEY: "hunter2", ANY_TOKEN: "hunter2", HOME: temporaryFolder() };
    const { output, stdout } = plan(undefined, env);
    expect(output.value).toHaveProperty("PATH");
    expect(stdout).not.toMatch(new RegExp(`hunter2|${env.HOME}`));
    const configured = plan(CONFIGURE, env);
    expect(configured.output.value.HOME).toBe(env.HOME);
    expect(configured.stdout).not.toContain("hunter2");
  });

  test("functions shows a plugin's descriptions", () => {
    const { cwd } = project("provider::names::echo(1)");
    expect(runCli(["functions", "--plugin-dir", MIRROR], { cwd }).stdout).toContain("Gives its argument back.");
  });
});

describe("failures", () => {
  test("a crash is an error that try cannot catch, and repeats no secret", () => {
    const { plan, leftovers } = project(`try(provider::names::crash("hunter2"), "caught")`);
    const { status, diagnostics, stdout } = plan();
    expect(status).toBe(1);
    expect(diagnostics).toMatchObject([
      { summary: "Provider plugin failed", detail: expect.stringContaining("status 3") },
    ]);
    expect(stdout).not.toContain("hunter2");
    expect(leftovers()).toEqual([]);
  });

  test.each([
    ["exits", "echo 'no licence' >&2; exit 2", /exited with status 2.*\nno licence/],
    ["prints something else", "echo hello; exec sleep 60", /printed "hello"/],
    ["is too old", "echo '1|4|unix|/none|netrpc'; exec sleep 60", /speaks protocol 4/],
    ["does not listen", 'echo "1|6|unix|$TMPDIR/none|grpc|"; exec sleep 60', /dropped its connection/],
  ])("a plugin that %s at the start is reported", (_, script, detail) => {
    const { cwd, plan, leftovers } = project("provider::names::echo(1)");
    writeFileSync(join(cwd, MIRROR, EXECUTABLE), `#!/bin/sh\necho $$ >> pids\n${script}\n`);
    expect(plan().diagnostics).toMatchObject([
      { summary: "Provider plugin failed", detail: expect.stringMatching(detail) },
    ]);
    expect(leftovers()).toEqual([]);
  });

  test.each(["SIGINT", "SIGKILL"])("nothing outlives a %s during a call", async (signal) => {
    const { cwd, sockets, leftovers } = project("provider::names::hang()");
    const env = { ...cleanEnv, TMPDIR: sockets };
    const child = spawn(process.execPath, [cliPath, "plan", "--plugin-dir", MIRROR], { cwd, env, stdio: "ignore" });
    await until(() => existsSync(join(cwd, "hanging")));
    expect(leftovers()).toHaveLength(3);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual(signal === "SIGINT" ? [1, null] : [null, signal]);
    await until(() => leftovers().length === 0);
    expect(leftovers()).toEqual([]);
  });

  test("a served plugin ends once its parent is gone", async () => {
    const cwd = temporaryFolder({ "preload.js": "setInterval(() => {}, 1000);" });
    const sockets = temporaryFolder();
    const env = { ...cleanEnv, TMPDIR: sockets, TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE };
    const script = '"$0" --require ./preload.js "$1" provider serve & echo $! > pid; wait';
    const parent = spawn("sh", ["-c", script, process.execPath, cliPath], { cwd, env });
    expect(String(await once(parent.stdout, "data"))).toMatch(/^1\|6\|unix\|.+\|grpc\|\n$/);
    const pid = readFileSync(join(cwd, "pid"), "utf8").trim();
    parent.kill("SIGKILL");
    await until(() => !isRunning(pid));
    expect([isRunning(pid), readdirSync(sockets)]).toEqual([false, []]);
  });
});

describe("finding a plugin", () => {
  test.each([".terraform", "elsewhere"])("it is found where init put it, in %s", (dataDirectory) => {
    const { cwd, plan } = project("provider::names::echo(1)");
    initialise(cwd, dataDirectory);
    expect(plan([], dataDirectory === "elsewhere" ? { TF_DATA_DIR: dataDirectory } : {}).output.value).toBe(1);
  });

  test.each([
    ["a changed plugin", `.terraform/providers/${EXECUTABLE}`, "Provider plugin does not match the lock file"],
    [
      "a file beside the plugin",
      `.terraform/providers/${PACKAGE}/extra`,
      "Provider plugin does not match the lock file",
    ],
    ["a broken lock file", ".terraform.lock.hcl", "Invalid dependency lock file"],
  ])("%s starts nothing", (_, path, summary) => {
    const { cwd, plan, pids } = project("try(provider::names::echo(1), 2)");
    initialise(cwd);
    appendFileSync(join(cwd, path), "\n<<<<<<< HEAD\n");
    expect(plan([])).toMatchObject({ status: 1, diagnostics: [{ summary }] });
    expect(pids()).toEqual([]);
  });

  const emptyLock = (cwd) => writeFileSync(join(cwd, ".terraform.lock.hcl"), "");
  const needNewer = (cwd) => writeFileSync(join(cwd, "override.tf"), requiring("names", "acme/names", ">= 2.0"));

  test.each([
    ["is not installed at 0.1.0", [], { TF_DATA_DIR: "elsewhere" }, []],
    ["is not in .terraform.lock.hcl", [], {}, [emptyLock]],
    ["is locked at 0.1.0", [], {}, [needNewer]],
    ["is not installed at a version that", ["--plugin-dir", MIRROR], {}, [emptyLock, needNewer]],
    ["plugins are switched off", ["--no-plugins"], {}, []],
    ["a confined run starts none", ["--confine", "."], {}, []],
  ])("where a plugin %s, the result is unknown, with one warning", (reason, args, env, changes) => {
    const { cwd, plan, pids } = project(
      "provider::names::echo(1) + provider::names::b::echo(2)",
      `provider "names" { alias = "b" }`,
    );
    initialise(cwd);
    for (const change of changes) change(cwd);
    expect(plan(args, env)).toMatchObject({
      status: 0,
      output: { unknown: true },
      diagnostics: [{ severity: "warning", detail: expect.stringContaining(reason) }],
    });
    expect(pids()).toEqual([]);
  });
});

describe("the command line", () => {
  test("--provider runs a TypeScript module in process", () => {
    const { stdout } = runCli(["plan", "--provider", "acme/names=names.ts"], {
      cwd: copyOfFixture("functions/defined"),
    });
    expect(stdout).toContain('bucket = "acme-prod-data-platform"');
  });

  test.each([
    ["where require takes no ES module", ["--no-experimental-require-module"], ""],
    ["with a top-level await", [], "await 0;"],
  ])("--provider loads an ES module %s", (_, nodeOptions, first) => {
    const cwd = temporaryFolder({
      "main.tf": `${requiring("names", "acme/names")}output "o" { value = provider::names::one() }`,
      "names.mjs": `${first} export default { functions: { one: { parameters: {}, returns: "number", run: () => 1 } } };`,
    });
    const env = { NODE_OPTIONS: nodeOptions.join(" ") };
    expect(runCli(["plan", "--provider", "acme/names=names.mjs"], { cwd, env }).stdout).toContain("o = 1");
  });

  test.each([
    ["provider build lib.js", 2, "takes a .go file"],
    ["provider build none.go", 1, "does not exist"],
    ["plan --provider acme/names", 2, "takes a source and a module"],
    ["plan --provider a_b=empty.js", 2, "takes a source and a module"],
    ["plan --provider acme/names=none.js", 2, "does not exist"],
    ["plan --provider acme/names=empty.js", 2, "default export"],
    ["plan --provider acme/names=throws.js", 2, "failed to load. Error: it ran"],
    ["plan --provider acme/names=throws.js --confine .", 2, "not both"],
    ["provider install --provider acme/names", 1, "For your own, give --provider SOURCE=FILE"],
    ["provider serve", 1, "OpenTofu starts a plugin itself"],
  ])("%s is explained", (line, status, message) => {
    const cwd = temporaryFolder({ "main.tf": "", "empty.js": "", "throws.js": 'throw new Error("it ran");' });
    expect(runCli(line.split(" "), { cwd })).toMatchObject({ status, stderr: expect.stringContaining(message) });
    expect(existsSync(join(cwd, "terraform.d"))).toBe(false);
  });

  test.each([
    ["~> 1.4", "1.4.0"],
    ["> 2.0.0, != 3.0.0", "2.0.1"],
    ["1.0.0-beta", "1.0.0-beta"],
  ])("provider install meets the constraint %s", (constraint, version) => {
    const cwd = temporaryFolder({ "main.tf": requiring("lua", "opentofu/lua", constraint) });
    expect(runCli(["provider", "install"], { cwd }).status).toBe(0);
    expect(readdirSync(join(cwd, MIRROR, "registry.opentofu.org/opentofu/lua"))).toEqual([version]);
  });
});
