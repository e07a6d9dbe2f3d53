// The last step of the build runs this beside the chunks.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { compiledFileOf, scriptOf, sealed } from "./compiled-code";
import { tuneForShortRun } from "./v8-flags";

/**
 * Node itself loads these: the launcher; the chunk that imports a user's ES module, which a `vm.Script` cannot do; and
 * two that are mostly one long string, a script engine's WebAssembly and the viewer.
 */
const SKIPPED = /^(cli\.|provider-modules-|runtime-|html-)/;

tuneForShortRun();
for (const name of readdirSync(__dirname)) {
  if (!name.endsWith(".js") || SKIPPED.test(name)) continue;
  const chunk = join(__dirname, name);
  const source = readFileSync(chunk);
  // V8 otherwise compiles a function only when it is first called.
  setFlagsFromString("--no-lazy");
  const script = scriptOf(chunk, source);
  setFlagsFromString("--lazy");
  writeFileSync(compiledFileOf(chunk), sealed(source, script.createCachedData()));
}
