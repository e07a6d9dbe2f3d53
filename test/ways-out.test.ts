import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tfwalk } from "@tfwalk/cli/test-support/run-in-process";
import { temporaryFolder } from "./support/cli";

const scenario = (name) => join(__dirname, "../fixtures/changes", name);
const plan = (folder, ...args) => tfwalk(["plan", folder, "--state", join(folder, "state.json"), ...args]);

const cycles = [
  "report-cycle-cbd-count-switch",
  "report-cycle-cbd-origin-removed",
  "report-cycle-reversed-dependency",
  "cycle-through-depends-on",
];

test.each(cycles)("%s shows its loop and its ways out", async (name) => {
  const { status, stderr } = await plan(scenario(name));
  expect(status).toBe(1);
  expect(stderr).toMatchSnapshot();
});

const edits = {
  "remove-depends-on": (line) => line.replace(/\[.*\]/, "[]"),
  "set-create-before-destroy": (line) =>
    line.replace(/\{(.*?)(\}?)$/, "{\nlifecycle { create_before_destroy = true }\n$1\n$2"),
};

test.each(cycles)("each way out of %s ends the cycle when it is taken", async (name) => {
  const { ways_out: ways } = JSON.parse((await plan(scenario(name), "--json")).stdout);
  expect(ways.length).toBeGreaterThan(1);
  for (const { kind, addresses, range } of ways) {
    const folder = temporaryFolder();
    cpSync(scenario(name), folder, { recursive: true });
    const targets = kind === "target-first" ? addresses.flatMap((address) => ["--target", address]) : [];
    if (targets.length === 0) {
      const lines = readFileSync(join(folder, range.filename), "utf8").split("\n");
      lines[range.start.line - 1] = edits[kind](lines[range.start.line - 1]);
      writeFileSync(join(folder, range.filename), lines.join("\n"));
    }
    expect(await plan(folder, ...targets)).toMatchObject({ status: 0 });
  }
});
