// Prints a table of docs/performance.md. The folder is initialised, and has a terraform.tfstate that tofu can plan offline.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { alternate, measure } from "./measure.mjs";

const [given, rounds = "5"] = process.argv.slice(2);
if (given === undefined || !(Number(rounds) >= 1)) {
  console.error("Usage: node bench/providers.mjs FOLDER [ROUNDS]");
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "tfwalk-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const folder = join(scratch, "root");
cpSync(given, folder, { recursive: true });
process.env.XDG_CACHE_HOME = join(scratch, "cache");

const cli = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const tfwalk = (...args) => measure([process.execPath, cli, ...args], folder);
const tofu = (...args) => measure(["tofu", ...args, "-no-color"], folder);
const plan = () => tfwalk("plan", "--ask-providers", "--state", "terraform.tfstate");
const forget = (cache) => rmSync(join(scratch, "cache/tfwalk", cache), { recursive: true, force: true });
const totals = ({ stdout }) => /^Plan: \d+ to add, \d+ to change, \d+ to destroy/m.exec(stdout)?.[0];

tfwalk("schema");
const [theirValidate, ourValidate, theirPlan, firstPlan, laterPlan] = alternate(
  Number(rounds),
  () => tofu("validate"),
  () => tfwalk("validate", "--strict"),
  () => tofu("plan", "-refresh=false", "-lock=false", "-input=false"),
  () => (forget("plugin-schemas"), forget("plugin-hashes"), plan()),
  plan,
);
if (totals(theirPlan) === undefined || totals(theirPlan) !== totals(laterPlan)) {
  throw new Error(`tofu and tfwalk disagree: ${totals(theirPlan)}, and ${totals(laterPlan)}`);
}

const seconds = ({ ms }) => `${(ms / 1000).toFixed(2)} s`;
const row = (name, theirs, ours) =>
  console.log(`| ${name} | ${seconds(theirs)} | ${seconds(ours)} | ${(theirs.ms / ours.ms).toFixed(1)}× |`);
console.log("| Command | OpenTofu | tfwalk | Speed |\n| --- | --- | --- | --- |");
row("`validate`, with a saved schema", theirValidate, ourValidate);
row("`plan --ask-providers`", theirPlan, laterPlan);
row("The same, with empty caches", theirPlan, firstPlan);
