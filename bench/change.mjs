import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { alternate, measure } from "./measure.mjs";
import { checkAgreement } from "./race.mjs";

/** Applies and commits a `layered` folder, edits the variable that all of it reads, and times the commands about that edit. */
export function raceChange(tfwalk, folder, rounds) {
  const run = (...command) => measure(command, folder);
  const git = (...args) => run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args);
  writeFileSync(join(folder, ".gitignore"), ".terraform*\n*.tfstate*\nsaved.plan\n");
  git("init");
  git("add", ".");
  git("commit", "-m", "Before");
  run("tofu", "init");
  run("tofu", "apply", "-auto-approve");
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".tf"))) {
    const path = join(folder, name);
    writeFileSync(path, readFileSync(path, "utf8").replace("orchard-0", "orchard-1"));
  }

  const pair = (command, peer, theirCommand, ...more) => {
    const [theirs, ours] = alternate(
      rounds,
      () => run(...theirCommand),
      () => run(...tfwalk, ...command.split(" "), "--json", ...more),
    );
    return { command, peer, theirs, ours };
  };
  const planAndGraph = ["sh", "-c", "tofu plan -out saved.plan > /dev/null && tofu graph -plan saved.plan"];
  const apply = pair("graph --type apply", "tofu plan, graph -plan", planAndGraph, "--state", "terraform.tfstate");
  checkAgreement("graph", apply.theirs, apply.ours);
  return [
    apply,
    pair("validate", "tofu validate", ["tofu", "validate"]),
    pair("diff", "tofu plan", ["tofu", "plan"], "--since", "HEAD"),
    pair("diff", "tfwalk plan", [...tfwalk, "plan", "--json"], "--since", "HEAD"),
  ];
}
