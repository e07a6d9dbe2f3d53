// Times `affected --recursive` on a generated repository, beside another build of tfwalk.
// Usage: node bench/roots.mjs OTHER/dist/cli.js [ROOTS] [ROUNDS]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { alternate, measure } from "./measure.mjs";

const MODULES = 20;
const CALLS = 5;
const BLOCKS = 30;

const [other, roots = "1000", rounds = "5"] = process.argv.slice(2);
const programs = [resolve(other), fileURLToPath(new URL("../dist/cli.js", import.meta.url))];
const folder = mkdtempSync(join(tmpdir(), "tfwalk-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const repeat = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join("");
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd: folder });

function put(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

for (let module = 0; module < MODULES; module++) {
  const resource = (index) =>
    `resource "aws_s3_bucket" "r${index}" {\n  bucket = "\${var.name}-\${var.v${index}}"\n  tags = { Path = "a/\${var.name}" }\n}\n`;
  put(
    `modules/m${module}/main.tf`,
    `${repeat(BLOCKS, resource)}locals {\n  policy = file("\${path.module}/policy.json")\n}\n`,
  );
  put(
    `modules/m${module}/variables.tf`,
    `variable "name" {}\n${repeat(BLOCKS, (index) => `variable "v${index}" {\n  type = string\n  default = "x"\n}\n`)}`,
  );
  put(
    `modules/m${module}/outputs.tf`,
    repeat(BLOCKS, (index) => `output "o${index}" {\n  value = aws_s3_bucket.r${index}.id\n}\n`),
  );
  put(`modules/m${module}/policy.json`, "{}");
}
for (let root = 0; root < Number(roots); root++) {
  const call = (index) =>
    `module "c${index}" {\n  source = "../../modules/m${index && (root + index) % MODULES}"\n  name = var.name\n}\n`;
  put(`live/r${root}/main.tf`, `variable "name" {}\n${repeat(CALLS, call)}`);
  put(
    `live/r${root}/backend.tf`,
    `terraform {\n  backend "s3" {\n    bucket = "states"\n    key = "r${root}"\n  }\n}\n`,
  );
  put(`live/r${root}/terraform.tfvars`, `name = "r${root}"\n`);
}
git("init", "--quiet");
git("add", "--all");
git("commit", "--quiet", "--message=Start");

console.log("| Change | Other | This build | Share of the time |\n| --- | --- | --- | --- |");
for (const [change, name, text] of [
  ["One root", "live/r0/more.tf", "locals {\n  a = 1\n}\n"],
  ["A module that every root calls", "modules/m0/more.tf", "locals {\n  a = 1\n}\n"],
  ["A data file of that module", "modules/m0/policy.json", "[]"],
]) {
  put(name, text);
  const runs = programs.map(
    (program) => () =>
      measure([process.execPath, program, "affected", "--since", "HEAD", "--recursive", "--json"], folder),
  );
  const [theirs, ours] = alternate(Number(rounds), ...runs).map(({ ms }) => ms);
  console.log(
    `| ${change} | ${(theirs / 1000).toFixed(2)} s | ${(ours / 1000).toFixed(2)} s | ${((100 * ours) / theirs).toFixed(0)}% |`,
  );
  git("stash", "--quiet", "--include-untracked");
}
