// npm runs this after an install in the checkout, before it packs, and on installing from a git URL.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const { name, dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// Standard output belongs to the npm that runs this: `npm pack` prints its result there.
const npm = (command, cwd) => execSync(`npm --global=false --prefix . ${command}`, { cwd, stdio: ["ignore", 2, 2] });

function empty(folder) {
  rmSync(folder, { recursive: true, maxRetries: 5 });
  mkdirSync(folder);
}

/**
 * To prepare a git clone, npm runs `npm install` in it. Under `npm install --global` that inherits the flag. So it
 * installs no build tools, and puts a link to the temporary clone in place of the folder that npm has begun to fill.
 */
function prepareGlobal() {
  const folder = join(execSync("npm root --global", { encoding: "utf8" }).trim(), name);
  const isGitClone = env._PACOTE_NO_PREPARE_ !== undefined;
  const isDisplaced = isGitClone && existsSync(folder) && realpathSync(folder) === realpathSync(".");
  if (isDisplaced) empty(folder);
  if (!existsSync("node_modules/tsdown")) npm("ci --include=dev --ignore-scripts");
  if (!isDisplaced) return;
  // The dependencies went with the folder, except for parts that npm was still unpacking.
  empty(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies }));
  npm("install --ignore-scripts --no-package-lock", folder);
}

// npm 10 packs through this script even when it is told to run none.
if (env.npm_config_ignore_scripts !== "true") {
  if (env.npm_config_global === "true") prepareGlobal();
  // In a checkout turbo builds, so that `npm test` finds the build in its cache.
  const isCheckout = env.npm_command === "ci" && env.npm_config_global !== "true" && existsSync(".git");
  npm(isCheckout ? "run tasks --silent -- build" : "run build --silent");
}
