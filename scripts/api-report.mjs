// Prints the types that the built package exports, without comments and sorted by name.
import { readdirSync, readFileSync } from "node:fs";
import { format } from "prettier";
import ts from "typescript";

const root = new URL("../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const printer = ts.createPrinter({ removeComments: true });

const entries = new Map(
  Object.entries(JSON.parse(read("package.json")).exports)
    .filter(([, target]) => target.types !== undefined)
    .map(([path, target]) => [target.types, `tfwalk${path.slice(1)}`]),
);
const shared = readdirSync(new URL("dist", root))
  .map((name) => `./dist/${name}`)
  .filter((path) => path.endsWith(".d.ts") && !entries.has(path));

function parse(path) {
  const file = ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest);
  return file.statements.map((node) => ({ node, text: printer.printNode(ts.EmitHint.Unspecified, node, file) }));
}

const nameOf = (node) => (node.name ?? node.declarationList?.declarations[0].name)?.text ?? "";

function declarations(statements) {
  return statements
    .filter(({ node }) => !ts.isExportDeclaration(node))
    .filter(({ node }) => !ts.isImportDeclaration(node) || !node.moduleSpecifier.text.startsWith("."))
    .sort((a, b) => nameOf(a.node).localeCompare(nameOf(b.node), "en") || a.text.localeCompare(b.text, "en"));
}

const section = (title, statements) =>
  `## ${title}\n\n\`\`\`ts\n${statements.map(({ text }) => text).join("\n")}\n\`\`\``;

const report = [
  "# API report",
  "The types that the package exports, and those that they use. `npm run api-report` writes this page, and the tests compare it with the build. [The library](library.md) explains them.",
  ...Array.from(entries, ([path, name]) => {
    const statements = parse(path);
    return section(name, [
      ...statements.filter(({ node }) => ts.isExportDeclaration(node)),
      ...declarations(statements),
    ]);
  }),
  section("Shared by several entry points", declarations(shared.flatMap(parse))),
];
process.stdout.write(
  await format(report.join("\n\n"), { parser: "markdown", ...JSON.parse(read(".prettierrc.json")) }),
);
