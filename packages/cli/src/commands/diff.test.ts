import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import MarkdownIt from "markdown-it";
import { temporaryFolder } from "../../../../test/support/cli";
import { repository, type Edits } from "../../../../test/support/git";
import { aws, block, thing } from "../../../../test/support/repository";
import { tfwalk } from "../test-support/run-in-process";

const closed = (_: string, part) =>
  part?.required && part.properties ? { ...part, additionalProperties: false } : part;
const schemaOf = (name: string) =>
  JSON.parse(readFileSync(join(__dirname, `../../../../docs/schemas/${name}.json`), "utf8"), closed);
const ajv = new Ajv({ schemas: ["common", "diff"].map(schemaOf) });

const main = (size: number, last: string, word: string) => ({
  "main.tf":
    aws("db", `size = ${size}`, `script = "a\\n${word}\\nc\\n"`) +
    aws("dns", "to = aws_x.db.host") +
    aws(last, "n = 1"),
});

function edited(files: Edits, edits: Edits) {
  const { folder, edit } = repository(files);
  edit(edits);
  return (...args: string[]) => tfwalk(["diff", folder, "--since", "main", ...args]);
}

test("prints what is destroyed first, each change with its line, and the moved block to paste", async () => {
  const run = edited(main(1, "old", "b"), main(2, "new", "B"));
  expect(await run()).toEqual({
    status: 0,
    stderr: "",
    stdout: `- aws_x.old  will be destroyed
    from main.tf:8 (removed)

~ aws_x.db
    ~ script:
        - b
        + B
    ~ size: 1 -> 2
    from main.tf:3, 2

+ aws_x.new
    + n = 1
    from main.tf:8

? May change because of aws_x.db:
    aws_x.dns

To keep what is only renamed, add:
  moved {
    from = aws_x.old
    to   = aws_x.new
  }

Diff: 1 to destroy, 1 to change, 1 to add, 1 that may change.
`,
  });
  for (const more of [[], ["--recursive"]]) {
    const { status, stdout } = await run("--json", "--detailed-exitcode", ...more);
    ajv.validate("diff.json", JSON.parse(stdout));
    expect({ status, errors: ajv.errors }).toEqual({ status: 2, errors: null });
  }
});

test("a refactoring says so, and exits 0 with --detailed-exitcode", async () => {
  const run = edited(main(1, "old", "b"), {
    ...main(1, "new", "b"),
    "moves.tf": block("moved", "from = aws_x.old", "to = aws_x.new"),
  });
  const stdout = "> aws_x.old moves to aws_x.new\n\nNo changes: both revisions evaluate to the same, with 1 to move.\n";
  expect(await run("--detailed-exitcode")).toEqual({ status: 0, stderr: "", stdout });
});

test("a value that only changes its type names both types", async () => {
  const main = (convert: string) => ({ "main.tf": `output "a" { value = ${convert}(["x"]) }` });
  expect((await edited(main("tolist"), main("toset"))()).stdout).toContain('["x"]  (changes from list to set)');
});

test("a line that takes the place of another is named once", async () => {
  const run = edited({ "main.tf": aws("a", "old = 1") }, { "main.tf": aws("a", "new = 2") });
  expect((await run()).stdout).toContain("    from main.tf:2\n");
});

test("what a state shows to be replaced because of another has the sign of a certain change", async () => {
  const files = (version: number) => ({
    "main.tf":
      thing("a", `triggers_replace = ${version}`) +
      thing("b", block("lifecycle", "replace_triggered_by = [terraform_data.a]")),
  });
  const stored = (name: string, triggers_replace: object | null) => ({
    mode: "managed",
    type: "terraform_data",
    name,
    provider: 'provider["terraform.io/builtin/terraform"]',
    instances: [{ schema_version: 0, attributes: { id: name, input: null, output: null, triggers_replace } }],
  });
  const resources = [stored("a", { value: 1, type: "number" }), stored("b", null)];
  const state = join(temporaryFolder({ state: JSON.stringify({ version: 4, resources }) }), "state");
  const { stdout } = await edited(files(1), files(2))("--state", state);
  expect(stdout).toContain("~ terraform_data.b  will be replaced\n");
});

test("--against compares two folders", async () => {
  const [before, after] = [main(1, "a", "b"), main(2, "a", "b")].map((files) => temporaryFolder(files));
  expect((await tfwalk(["diff", after, "--against", before])).stdout).toContain("size: 1 -> 2");
  expect(await tfwalk(["diff", after, "--against", join(before, "typo")])).toMatchObject({ status: 1, stdout: "" });
});

test.each([[["--against", "."]], [["--target", "a.b"]], [["--recursive", "--state", "a"]]])(
  "%j is wrong usage",
  async (args) => {
    expect(await tfwalk(["diff", "--since", "main", ...args])).toMatchObject({ status: 2, stdout: "" });
  },
);

test("a comment keeps users' text as text, and stays under GitHub's limit", async () => {
  const hostile = "``` </details><script>x</script> @team [a](b)";
  const root = (text: string) =>
    aws("a", "count = 400", `x = "${text} \${count.index} ${"é".repeat(80)}"`, `y = "a\\n\`\`\`\\n${text}"`);
  const files = (text: string) => ({ "<img src=x>/main.tf": root(text), "b/main.tf": root(text) });
  const { stdout } = await edited(files("plain"), files(hostile))("--recursive", "--format", "markdown");
  expect(Buffer.byteLength(stdout)).toBeLessThan(65_536);
  const html = new MarkdownIt({ html: true }).render(stdout);
  expect([...new Set(html.match(/(?<=<)\w+/g))].sort()).toEqual(["code", "details", "h3", "pre", "summary"]);
  expect(html.match(/<\/details>/g)).toHaveLength(2);
  expect(stdout).toMatch(/^! +x: "plain 0 /m);
  expect(stdout).toMatch(/… and \d+ more lines/);
});

test("a module that cannot be seen and is removed comes first, as something that is destroyed", async () => {
  const run = edited({ "main.tf": 'module "m" { source = "acme/net/aws" }' }, { "main.tf": 'resource "aws_x" "a" {}' });
  const { stdout } = await run();
  expect(stdout).toMatch(/^- module\.m {2}will be destroyed, with all that it holds\n/);
  expect(stdout).toContain("Diff: 1 module to destroy, 1 to add;");
});
