// npm runs this after an install in the checkout, before it packs, and on installing from a git URL.
import { execSync } from "node:child_process";

const { env } = process;

// Standard output belongs to npm: `npm pack` prints its result there.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

// npm 10 packs through this script even when it is told to run none.
if (env.npm_config_ignore_scripts !== "true") {
  if (env.npm_config_global === "true") run("npm ci --global=false --include=dev --ignore-scripts");
  run("npm run --global=false --silent build");
}
