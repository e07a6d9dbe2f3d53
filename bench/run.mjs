// Prints the tables of docs/performance.md.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { raceChange } from "./change.mjs";
import { parsing, transformerShare } from "./in-process.mjs";
import { alternate, measure } from "./measure.mjs";
import { race } from "./race.mjs";
import { writeShape } from "./shapes.mjs";

const RACES = [
  ["layered", 5000, "graph", "plan"],
  ["chain", 3000, "graph", "plan"],
  ["modules", 5000, "graph", "plan"],
  ["instances", 2000, "plan"],
  ["functions", 5000, "plan"],
];
const GROWTH = [
  ...["layered", "chain", "modules", "functions"].map((shape) => [shape, "graph", "plan"]),
  ...["instances", "lua", "shared", "splats", "search"].map((shape) => [shape, "plan"]),
];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { vpc: { type: "string" }, other: { type: "string" }, rounds: { type: "string", default: "3" } },
});
const rounds = Number(options.rounds);
const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const tfwalk = [process.execPath, inProject("dist/cli.js")];
const scratch = mkdtempSync(join(tmpdir(), "tfwalk-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const generated = (shape, size) => writeShape(shape, size, join(scratch, `${shape}-${size}`));
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const header = (...cells) => console.log(`\n| ${cells.join(" | ")} |\n|${" --- |".repeat(cells.length)}`);
const cost = ({ ms, mib }) => `${(ms / 1000).toFixed(2)} s, ${mib.toFixed(0)} MiB`;
const percent = (part, whole) => `${((100 * part) / whole).toFixed(0)}%`;
const times = (more, less) => `${(more / less).toFixed(1)}×`;

const sections = {
  race() {
    header("Workload", "Command", "OpenTofu", "tfwalk", "Speed", "Memory");
    const report = (name, command, folder) => {
      const { theirs, ours } = race(tfwalk, command, folder, rounds);
      row(name, command, cost(theirs), cost(ours), times(theirs.ms, ours.ms), percent(ours.mib, theirs.mib));
    };
    if (options.vpc) report("VPC `examples/complete`", "graph", resolve(options.vpc, "examples/complete"));
    for (const [shape, size, ...commands] of RACES) {
      for (const command of commands) report(`\`${shape}\` ${size}`, command, generated(shape, size));
    }
  },

  change() {
    header("Command", "Beside", "Which takes", "tfwalk", "Speed");
    for (const { command, peer, theirs, ours } of raceChange(tfwalk, generated("layered", 1000), rounds))
      row(`\`${command}\``, `\`${peer}\``, cost(theirs), cost(ours), times(theirs.ms, ours.ms));
  },

  start() {
    const commands = [
      [process.execPath, "-e", "0"],
      [...tfwalk, "graph"],
      [...tfwalk, "plan"],
    ];
    const runs = commands.map((command) => () => measure(command, inProject("fixtures/lua-seed")));
    header("`node -e 0`", "`graph`", "`plan`");
    row(...alternate(rounds * 10, ...runs).map(({ ms }) => `${ms.toFixed(0)} ms`));
  },

  growth() {
    header("Shape", "Command", "10,000", "100,000", "Time", "Memory");
    for (const [shape, ...commands] of GROWTH) {
      const folders = [generated(shape, 10_000), generated(shape, 100_000)];
      for (const command of commands) {
        const [small, large] = alternate(
          rounds,
          ...folders.map((folder) => () => measure([...tfwalk, command, "--json"], folder)),
        );
        row(`\`${shape}\``, command, cost(small), cost(large), times(large.ms, small.ms), times(large.mib, small.mib));
      }
    }
  },

  large() {
    if (options.other === undefined) return;
    const folder = generated("layered", 100_000);
    header("Command", "Other", "tfwalk", "Time", "Memory");
    for (const command of ["graph", "plan"]) {
      const programs = [[process.execPath, resolve(options.other)], tfwalk];
      const [theirs, ours] = alternate(
        rounds,
        ...programs.map((program) => () => measure([...program, command, "--json"], folder)),
      );
      row(`\`${command}\``, cost(theirs), cost(ours), percent(ours.ms, theirs.ms), percent(ours.mib, theirs.mib));
    }
  },

  async parts() {
    const folders = [generated("json", 35_000), generated("yaml", 35_000)];
    const [json, yaml] = alternate(rounds, ...folders.map((folder) => () => measure([...tfwalk, "plan"], folder)));
    if (json.stdout !== yaml.stdout) throw new Error("The YAML and the JSON give different plans.");
    console.log(`\nA plan that reads 35,000 records takes ${times(yaml.ms, json.ms)} as long from YAML as from JSON.`);
    const share = await transformerShare("ProviderFunctionTransformer", generated("functions", 5000), rounds * 5);
    console.log(
      `ProviderFunctionTransformer takes ${(100 * share).toFixed(1)}% of graph building on \`functions\` 5000.`,
    );
    const { ours, theirs } = await parsing(options.vpc ?? generated("layered", 5000), rounds * 5);
    console.log(
      `Parsing takes ${ours.toFixed(1)} ms, and @cdktf/hcl2json ${theirs.toFixed(0)} ms: ${times(theirs, ours)}.`,
    );
  },
};

if (positionals.some((name) => !Object.hasOwn(sections, name)) || !(rounds >= 1)) {
  console.error(
    `Usage: npm run bench -- [${Object.keys(sections).join("|")}]... [--vpc CHECKOUT] [--other CLI] [--rounds N]`,
  );
  process.exit(2);
}
for (const name of positionals.length > 0 ? positionals : Object.keys(sections)) await sections[name]();
