import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { cleanEnv, cliPath, runCli, temporaryFolder } from "./support/cli";

const seed = join(__dirname, "../fixtures/cases/lua-seed");
const start = (...args: string[]) => spawn(process.execPath, [cliPath, ...args], { env: cleanEnv });

test("plans the founding example", () => {
  const { status, stdout, stderr } = runCli(["plan"], { cwd: seed });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(
    /provider\[[^]*output\.test[^]*Changes to Outputs:[^]*cat = "meow"[^]*cow = "moo"[^]*dog = "woof"/,
  );
});

test.each([["--version"], ["--help"], ["plan", "--help"], ["completion", "bash"]].map((args) => [args]))(
  "the built program answers %j",
  (args) => {
    expect(runCli(args)).toEqual({ status: 0, stderr: "", stdout: expect.stringContaining("tfwalk") });
  },
);

test("-chdir moves the paths of other options too", () => {
  const folder = temporaryFolder({ "main.tf": 'variable "v" {}', "site.vars": "v = 7" });
  expect(runCli([`-chdir=${folder}`, "eval", "-var-file=site.vars"], { input: "var.v\n" }).stdout).toBe("7\n");
});

const manyLocals = () => {
  const locals = Array.from({ length: 5000 }, (_, index) => `vé${index} = 1`).join("\n");
  return temporaryFolder({ "main.tf": `locals {\n${locals}\n}` });
};

test("a full pipe that does not block loses nothing", async () => {
  const args = ["graph", "--json", manyLocals()];
  // Opening the stream takes the pipe out of blocking mode, as a parent process may have done.
  const child = spawn(process.execPath, ["--import=data:text/javascript,process.stdout", cliPath, ...args]);
  await once(child.stdout, "readable");
  await setTimeout(200);
  expect(await text(child.stdout)).toBe(runCli(args).stdout);
});

describe("a script that logs", () => {
  const logging = () =>
    temporaryFolder({
      "lib.js": 'export function f(n) { console.log("x".repeat(300000) + "end"); return n; }',
      "main.tf": `terraform {
        required_providers {
          func = { source = "valentindeaconu/func" }
        }
      }
      provider "func" {
        library { source = "./lib.js" }
      }
      variable "at" {}
      variable "calls" { default = 0 }
      resource "terraform_data" "r" {
        count = var.calls
        input = provider::func::f(count.index)
      }
      output "o" { value = ["first"][provider::func::f(var.at)] }`,
    });

  test("is printed whole, before the diagnostics", async () => {
    const child = start("plan", logging(), "--var=at=1");
    await once(child.stderr, "readable");
    await setTimeout(200);
    expect((await text(child.stderr)).replaceAll("x", "")).toMatch(/end\n[^]*Error: Invalid inde/);
  });

  test("does not stop the plan where stderr is closed", async () => {
    const child = start("plan", logging(), "--var=at=0", "--var=calls=20");
    child.stderr.destroy();
    const ended = await Promise.all([text(child.stdout), once(child, "close")]);
    expect(ended).toEqual([expect.stringContaining('o = "first"'), [0, null]]);
  });
});

test("a closed pipe ends quietly", async () => {
  const child = start("graph", "--json", manyLocals());
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

(existsSync("/dev/full") ? test : test.skip)("a full disk ends with a message", () => {
  const full = openSync("/dev/full", "w");
  const result = spawnSync(process.execPath, [cliPath, "graph", seed], {
    stdio: ["ignore", full, "pipe"],
    encoding: "utf8",
  });
  closeSync(full);
  expect(result).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^tfwalk: Cannot write to stdout: ENOSPC.*\n$/),
  });
});

test.each(["SIGINT", "SIGTERM"] as const)("%s aborts a plan, which still prints its document", async (signal) => {
  const folder = temporaryFolder({
    "main.tf": `terraform {
      required_providers {
        slow = { source = "acme/slow" }
      }
    }
    output "a" { value = provider::slow::wait() }`,
  });
  writeFileSync(
    join(folder, "slow.cjs"),
    `module.exports = require(${JSON.stringify(join(cliPath, "../provider.js"))}).defineProvider({
      functions: {
        wait: {
          parameters: {},
          returns: "string",
          run: () => new Promise(() => { console.error("waiting"); setInterval(() => {}, 1000); }),
        },
      },
    });`,
  );
  const child = start("plan", "--json", `--provider=acme/slow=${join(folder, "slow.cjs")}`, folder);
  child.stderr.once("data", () => child.kill(signal));
  const [stdout, exit] = await Promise.all([text(child.stdout), once(child, "close")]);
  expect(exit).toEqual([1, null]);
  expect(JSON.parse(stdout)).toMatchObject({ status: "aborted", outputs: {} });
});

test("output that the disk takes only in part is an error", () => {
  const main = Array.from({ length: 60 }, (_, at) => `output "o${at}" { value = 1 }`).join("\n");
  const script = `ulimit -f 4; trap '' XFSZ; exec "$@" > graph.json`;
  const args = ["-c", script, "bash", process.execPath, cliPath, "graph", "--format", "json"];
  const { status, stderr } = spawnSync("bash", args, { cwd: temporaryFolder({ "main.tf": main }), encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("Cannot write to stdout")]);
});
