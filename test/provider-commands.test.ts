import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { MAGIC_COOKIE } from "@tfwalk/providers/plugin/wire/transport";
import { cleanEnv, cliPath, runCli, temporaryFolder } from "./support/cli";
import { requiring } from "./support/plugins";

const withLibrary = (source: string) =>
  `${requiring("func", "valentindeaconu/func")}provider "func" {\n library { source = "${source}" }\n}\n`;

test("a library that is not UTF-8 is not misread", () => {
  const cwd = temporaryFolder({
    "main.tf": withLibrary("./lib.js"),
    "lib.js": Buffer.from('$(function city() { return "Zürich"; })', "latin1"),
  });
  expect(runCli(["eval", "-e", "provider::func::city()"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("lib.js is not UTF-8"),
  });
});

test("what a provider's module logs stays out of the result", () => {
  const cwd = temporaryFolder({
    "main.tf": `${requiring("p", "acme/p")}output "a" { value = provider::p::f() }`,
    "p.js": 'exports.functions = { f: { parameters: {}, returns: "number", run: () => console.log("hello") ?? 1 } };',
  });
  const { stdout, stderr } = runCli(["plan", "--json", "--provider", "acme/p=p.js"], { cwd });
  expect(JSON.parse(stdout).outputs.a.value).toBe(1);
  expect(stderr).toBe("hello\n");
});

test("a served provider that exits by itself leaves no socket", () => {
  const cwd = temporaryFolder({ "exit.js": "process.stdout.write = () => process.exit(3);" });
  const sockets = temporaryFolder();
  const env = { ...cleanEnv, TF_PLUGIN_MAGIC_COOKIE: MAGIC_COOKIE, PLUGIN_UNIX_SOCKET_DIR: sockets };
  expect(spawnSync(process.execPath, ["-r", "./exit.js", cliPath, "provider", "serve"], { cwd, env }).status).toBe(3);
  expect(readdirSync(sockets)).toEqual([]);
});

test.each(["SIGINT", "SIGKILL"] as const)("a fetch from git leaves nothing behind after %s", async (signal) => {
  const server = createServer().unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const cwd = temporaryFolder({ "main.tf": withLibrary(`git::http://127.0.0.1:${port}/silent.git`) });
  const scratch = temporaryFolder();
  const env = { PATH: process.env.PATH, HOME: cwd, TMPDIR: scratch };
  const child = spawn(process.execPath, [cliPath, "functions", "--allow-fetch"], { cwd, env, stdio: "ignore" });
  const [git] = (await once(server, "connection")) as [Socket];
  expect(readdirSync(scratch)).toHaveLength(1);
  child.kill(signal);
  await Promise.all([once(child, "exit"), new Promise((done) => git.on("error", done).on("close", done).resume())]);
  for (let tries = 0; tries < 100 && readdirSync(scratch).length > 0; tries++) await sleep(50);
  expect(readdirSync(scratch)).toEqual([]);
  server.close();
});

test("a working directory that was deleted is named as the cause", () => {
  const args = ["-c", 'rmdir "$PWD" && exec "$@"', "sh", process.execPath, cliPath, "plan"];
  expect(spawnSync("sh", args, { cwd: temporaryFolder(), env: cleanEnv, encoding: "utf8" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("The working directory no longer exists"),
  });
});
