// The last step of the build runs this beside the chunks. Its argument is the folder of the warm-up configuration.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { saveBytecode, scriptOf } from "./compiled-code";
import { tuneForShortRun } from "./v8-flags";

/**
 * Node itself loads these: the launcher; the chunk that imports a user's ES module, which a `vm.Script` cannot do; and
 * two that are mostly one long string, a script engine's WebAssembly and the viewer.
 */
const SKIPPED = /^(cli\.|provider-modules-|runtime-|html-)/;

/** A run uses half of these chunks, and loading the bytecode of the other half would slow every start. */
const WARMED_UP = /^(engine|planner)-/;

tuneForShortRun();
for (const name of readdirSync(__dirname)) {
  if (!name.endsWith(".js") || SKIPPED.test(name)) continue;
  const chunk = join(__dirname, name);
  // V8 otherwise compiles a function only when it is first called.
  if (!WARMED_UP.test(name)) setFlagsFromString("--no-lazy");
  const script = scriptOf(chunk, readFileSync(chunk));
  setFlagsFromString("--lazy");
  saveBytecode(chunk, script);
}

for (const command of ["graph", "plan"]) {
  const args = [join(__dirname, "warm-up.js"), command, ...process.argv.slice(2), "--format=json"];
  execFileSync(process.execPath, args, { env: {} });
}
