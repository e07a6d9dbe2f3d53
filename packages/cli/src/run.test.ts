import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { options } from "./arguments/options";
import { commands } from "./commands/catalog";
import { tfwalk } from "./test-support/run-in-process";

test.each([
  ["plna", "Did you mean plan?"],
  ["console", "Did you mean eval?"],
  ["plan --jsno", "Did you mean --json?"],
  ["plan -varfile=x", "Did you mean --var-file?"],
  ["plan --focus a.b", "It belongs to: graph."],
  ["plan --constructor", "There is no option --constructor for plan."],
  ["plan --var", "--var needs a value: --var NAME=VALUE."],
  ["plan --state --json", "--state needs a value"],
  ["plan --var hunter2", "--var needs a name and a value"],
  ["plan --json=yes", "--json takes no value."],
  ["plan a b", '"b" is one argument too many'],
  ["plan --state a --state b", "--state can be given only once."],
  ["plan --parallelism 0", "at least 1"],
  ["plan --target a.b --exclude c.d", "not both"],
  ["plan --limit filesize=1", "Did you mean file-size?"],
  ["plan --limit steps=1MiB", "takes a positive number"],
  ["plan -chdir=/no/such/folder", "--chdir needs a folder"],
  ["graph --format mermiad", "Did you mean mermaid?"],
  ["graph --json --format dot", "not both"],
  ["graph --depth 2", "--depth counts from --focus"],
  ["why output.a", "why needs TO."],
  ["eval --state -", "give the expressions with -e"],
  ["completion powershell", "one of bash, zsh, fish"],
])("tfwalk %s is wrong usage", async (line, message) => {
  const { status, stdout, stderr } = await tfwalk(line.split(" "));
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("hunter2");
});

test.each(["--version", "-version", "-v", "version"])("tfwalk %s prints the version", async (argument) => {
  expect(await tfwalk([argument])).toMatchObject({ status: 0, stdout: expect.stringMatching(/^tfwalk \d+\.\d+\.\d+/) });
});

test("with no command, the help is an error", async () => {
  const { stdout: help } = await tfwalk(["--help"]);
  expect(help).toContain("why FROM TO [DIR]");
  expect(await tfwalk([])).toEqual({ status: 2, stdout: "", stderr: help });
});

test.each(commands.map(({ name }) => name))("%s has its own help", async (name) => {
  const help = await tfwalk([...name.split(" "), "-help"]);
  expect(help).toMatchObject({ status: 0, stdout: expect.stringContaining(`Usage: tfwalk ${name}`) });
  expect(await tfwalk(["help", ...name.split(" ")])).toEqual(help);
});

test("the manual names every command and option", () => {
  const manual = readFileSync(join(__dirname, "../../../docs/command-line.md"), "utf8");
  const terms = [...commands.map(({ name }) => `\`${name}`), ...Object.keys(options).map((name) => `--${name}`)];
  expect(terms.filter((term) => !manual.includes(term))).toEqual([]);
});

describe("failures outside the configuration", () => {
  const failing = (code: string) => ({
    streams: { stdout: new Writable({ write: (_, __, done) => done(Object.assign(new Error(code), { code })) }) },
  });
  const broken = () => {
    const stdout = new Writable();
    stdout.write = () => {
      throw new TypeError("a slip");
    };
    return { streams: { stdout } };
  };

  test("a closed pipe is quiet", async () => {
    expect(await tfwalk(["--help"], failing("EPIPE"))).toMatchObject({ status: 0, stderr: "" });
  });

  test("a full disk gets a message", async () => {
    const stderr = "tfwalk: Cannot write to stdout: ENOSPC.\n";
    expect(await tfwalk(["--help"], failing("ENOSPC"))).toMatchObject({ status: 1, stderr });
  });

  test("a bug shows its stack only when asked", async () => {
    const { status, stderr } = await tfwalk(["--help"], broken());
    expect(status).toBe(1);
    expect(stderr).toMatch(/^tfwalk: internal error: TypeError: a slip\n.*TFWALK_DEBUG.*\n$/);
    expect((await tfwalk(["--help"], { ...broken(), env: { TFWALK_DEBUG: "1" } })).stderr).toMatch(/^ +at /m);
  });
});

test.each([
  ["a terminal", [], {}, true],
  ["NO_COLOR", [], { NO_COLOR: "1" }, false],
  ["an empty NO_COLOR", [], { NO_COLOR: "" }, true],
  ["a dumb terminal", [], { TERM: "dumb" }, false],
  ["-no-color", ["-no-color"], {}, false],
])("colours with %s", async (_, args, env, expected) => {
  const { stdout } = await tfwalk(["--help", ...args], { env, terminals: ["stdout"] });
  expect(stdout.includes("\x1b[")).toBe(expected);
});

describe("completion", () => {
  const testWith = (shell: string) => (spawnSync(shell, ["-c", "true"]).status === 0 ? test : test.skip);
  const script = async (shell: string) => (await tfwalk(["completion", shell])).stdout;

  testWith("bash").each([
    ["gr", "graph"],
    ["plan --show", "--show-values --show-sensitive"],
    ["graph --format me", "mermaid"],
    ["completion z", "zsh"],
  ])("bash completes %s", async (line, expected) => {
    const ask = `COMP_WORDS=(tfwalk ${line}); COMP_CWORD=${line.split(" ").length}; _tfwalk; echo "\${COMPREPLY[*]}"`;
    const { stdout } = spawnSync("bash", { input: (await script("bash")) + ask, encoding: "utf8" });
    expect(stdout).toBe(`${expected}\n`);
  });

  for (const shell of ["zsh", "fish"]) {
    testWith(shell)(`${shell} accepts its script`, async () => {
      const input = await script(shell);
      expect(input).toContain("all-edges");
      expect(spawnSync(shell, ["-n", "-c", input], { encoding: "utf8" })).toMatchObject({ status: 0, stderr: "" });
    });
  }
});
