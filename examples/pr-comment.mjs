// A pull-request comment: prints, as Markdown, the resources and outputs that the changes since a git ref reach.
// Usage: node pr-comment.mjs GITREF [DIR]
import { affected, load } from "tfwalk";

const [since = "origin/main", directory] = process.argv.slice(2);
const result = await affected(await load(directory), { since });

const errors = result.diagnostics.filter(({ severity }) => severity === "error");
for (const { summary, detail } of errors) console.error(`${summary}: ${detail}`);
if (errors.length > 0) process.exit(1);

// Names come from the pull request, so they must not be read as Markdown or HTML.
const escape = (text) => text.replace(/[^\p{L}\d ._/-]/gu, (character) => `&#${character.codePointAt(0)};`);
const code = (text) => `<code>${escape(text)}</code>`;

const rows = result.nodes
  .filter(({ kind, module }) => kind === "resource" || (kind === "output" && module === ""))
  .map(({ address, via, cause }) => {
    const reason = via === undefined ? escape(cause.kind) : `through ${code(via)}`;
    return `| ${code(address)} | ${reason} | ${cause.file === undefined ? "" : code(cause.file)} |`;
  });

console.log("### What this change affects\n");
if (rows.length > 0) console.log(["| Affected | How | Changed file |", "| --- | --- | --- |", ...rows].join("\n"));
else console.log(result.affected ? "No resource or output, but it needs a new plan." : "Nothing.");
for (const { subject } of result.gaps)
  console.log(`\nThe list may be incomplete: ${code(subject)} is not known offline.`);
