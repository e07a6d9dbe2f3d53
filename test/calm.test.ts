import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { cleanEnv, cliPath, runCli, temporaryFolder } from "./support/cli";

const slow = `resource "terraform_data" "a" {
  count = 100000
  input = sum([for a in range(1000) : sum([for b in range(1000) : a * b + count.index])])
}`;
const codesIn = (stdout) => JSON.parse(stdout).diagnostics.map(({ code }) => code);

describe("the run-time limit", () => {
  test("ends a walk that would take days", () => {
    const { status, stdout } = runCli(["plan", "--json", "--limit", "run-time=500ms"], {
      cwd: temporaryFolder({ "main.tf": slow }),
    });
    expect(status).toBe(1);
    expect(JSON.parse(stdout).diagnostics[0].summary).toBe("Limit exceeded: run-time");
  });

  test("ends work that is done while loading, and try does not catch it", () => {
    const loops = "[for a in range(1000) : sum([for b in range(1000) : sum([for c in range(1000) : a + b + c])])]";
    const cwd = temporaryFolder({ "main.tf": `module "m" { source = "./\${try(length(${loops}), 0)}" }` });
    const { stdout } = runCli(["graph", "--json", "--limit", "run-time=500ms", "--limit", "steps=1e15"], { cwd });
    expect(JSON.parse(stdout).diagnostics[0].summary).toBe("Limit exceeded: run-time");
  });
});

test("a signal during the last expression is not lost", () => {
  const cwd = temporaryFolder({
    "main.tf": `terraform {
      required_providers {
        busy = { source = "acme/busy" }
      }
    }
    output "a" { value = provider::busy::work() }`,
    "busy.cjs": `const run = () => {
      process.kill(process.pid, "SIGTERM");
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      return "done";
    };
    module.exports = { functions: { work: { parameters: {}, returns: "string", run } } };`,
  });
  const { status, stdout } = runCli(["plan", "--json", "--provider", "acme/busy=busy.cjs"], { cwd });
  expect([status, JSON.parse(stdout).status]).toEqual([1, "aborted"]);
});

test("a signal ends a run that still waits for its state, with a whole document", async () => {
  const cwd = temporaryFolder({ "main.tf": slow });
  const child = spawn(process.execPath, [cliPath, "plan", "--json", "--state", "-"], { cwd, env: cleanEnv });
  let stdout = "";
  child.stdout.on("data", (chunk) => (stdout += chunk));
  // More than a pipe holds, so the write ends only once tfwalk is reading.
  await new Promise((written) => child.stdin.write(" ".repeat(2 ** 20), written));
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([1, null]);
  expect(JSON.parse(stdout).status).toBe("aborted");
});

test.each([
  ["in UTF-16", Buffer.from('\ufeff{"version":4}', "utf16le"), "invalid-character-encoding"],
  ["past the limit", " ".repeat(2000), "limit-exceeded"],
])("a state on stdin %s is refused as a file would be", (_, input, code) => {
  const cwd = temporaryFolder({ "main.tf": "" });
  const { stdout } = runCli(["plan", "--json", "--state", "-", "--limit", "read-size=1kB"], { cwd, input });
  expect(codesIn(stdout)).toEqual([code]);
});

// Other systems refuse such names.
(process.platform === "linux" ? describe : describe.skip)("a name that is not UTF-8", () => {
  const inLatin1 = (folder, name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")]);

  test("is read like any other, and stops no search for roots", () => {
    const cwd = temporaryFolder({ "main.tf": 'output "o" { value = [local.a, length(fileset(".", "**"))] }' });
    writeFileSync(inLatin1(cwd, "café.tf"), "locals { a = 1 }");
    mkdirSync(inLatin1(cwd, "été"));
    writeFileSync(inLatin1(cwd, "été/main.tf"), 'output "o" { value = 1 }');
    expect(JSON.parse(runCli(["plan", "--json"], { cwd }).stdout).outputs.o.value).toEqual([1, 3]);
    const { status, stdout } = runCli(["affected", "--json", "--recursive", "--files", "\ufffdt\ufffd/main.tf"], {
      cwd,
    });
    expect({ status, roots: JSON.parse(stdout).roots }).toEqual({ status: 0, roots: [".", "\ufffdt\ufffd"] });
  });

  test("is an error where it cannot be told from another", () => {
    const cwd = temporaryFolder();
    for (const name of ["é.tf", "è.tf"]) writeFileSync(inLatin1(cwd, name), "");
    expect(runCli(["plan"], { cwd })).toMatchObject({ status: 1, stderr: expect.stringContaining("is not UTF-8") });
  });

  test("is no way out of a confined folder", () => {
    const outside = temporaryFolder({ "main.tf": 'output "o" { value = "outside" }' });
    const cwd = temporaryFolder();
    symlinkSync(`${outside}/main.tf`, inLatin1(cwd, "é.tf"));
    const { status, stdout } = runCli(["plan", "--confine", "."], { cwd });
    expect({ status, stdout }).toEqual({ status: 1, stdout: expect.not.stringContaining("outside") });
  });
});
