// A lint rule: lists the variables and locals that nothing refers to.
// Usage: node unused.mjs [DIR]
import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { load } from "tfwalk";
import { parseFile, referencesIn } from "tfwalk/hcl";

const config = await load(process.argv[2]);
const errors = config.diagnostics.filter(({ severity }) => severity === "error");
for (const { summary, detail } of errors) console.error(`${summary}: ${detail}`);
if (errors.length > 0) process.exit(2);

// The syntax has every use. The graph leaves out a few, such as those in a backend or in an idle provider.
const declared = [];
const used = new Set();
for (const filename of config.filenames) {
  if (!/\.(tf|tofu)(\.json)?$/.test(filename) || filename.startsWith(".terraform/")) continue;
  const keyOf = (address) => `${posix.dirname(filename)}:${address}`;
  const declare = (address, range) => declared.push({ key: keyOf(address), address, range });

  const { body } = parseFile(readFileSync(resolve(config.directory, filename), "utf8"), { filename });
  for (const block of body.blocks) {
    const variable = block.type === "variable" ? `var.${block.labels[0]}` : undefined;
    if (variable !== undefined) declare(variable, block.range);
    if (block.type === "locals") for (const { name, range } of block.body.attributes) declare(`local.${name}`, range);

    for (const { name, steps } of referencesIn(block)) {
      const address = `${name}.${steps[0]?.name ?? steps[0]?.key.value}`;
      // A variable's own validation is no use of it.
      if (address !== variable) used.add(keyOf(address));
    }
  }
}

for (const { key, address, range } of declared) {
  if (used.has(key)) continue;
  console.log(`${range.filename}:${range.start.line}: ${address} is never used`);
  process.exitCode = 1;
}
