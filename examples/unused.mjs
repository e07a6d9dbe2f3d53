// A lint rule: lists the variables and locals that nothing refers to.
// Usage: node unused.mjs [DIR]
import { load } from "tfwalk";

const config = await load(process.argv[2]);
const errors = config.diagnostics.filter(({ severity }) => severity === "error");
for (const { summary, detail } of errors) console.error(`${summary}: ${detail}`);
if (errors.length > 0) process.exit(2);

// A folder that is called twice is checked once, and downloaded modules not at all.
const folders = new Map(config.modules.map(({ directory, declarations }) => [directory, declarations]));
for (const [directory, declarations] of folders) {
  if (directory === undefined || directory.startsWith(".terraform/")) continue;

  // A variable's own validation is no use of it.
  const usesIn = (user) => user.references.map(({ address }) => address).filter((address) => address !== user.address);
  const used = new Set(declarations.flatMap(usesIn));

  for (const { kind, address, range } of declarations) {
    if ((kind !== "variable" && kind !== "local") || used.has(address)) continue;
    console.log(`${range.filename}:${range.start.line}: ${address} is never used`);
    process.exitCode = 1;
  }
}
