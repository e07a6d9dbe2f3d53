import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { temporaryFolder } from "../../../../test/support/cli";
import { repository, type Edits } from "../../../../test/support/git";
import { output } from "../test-support/configurations";
import { tfwalk } from "../test-support/run-in-process";

const schemaOf = (name: string) => JSON.parse(readFileSync(join(__dirname, "../../../../docs/schemas", name), "utf8"));
const fitsSchema = new Ajv({ schemas: [schemaOf("common.json")] }).compile(schemaOf("affected.json"));

const calling = (source: string) => `module "m" { source = "${source}" }\n`;
const backend = 'terraform {\n  backend "local" {}\n}\n';
const monorepo = {
  "envs/dev/main.tf": calling("../../modules/app"),
  "envs/prod/main.tf": calling("../../modules/net") + output("id", "module.m.id"),
  ".hidden/main.tf": output("a", 'file("../data.txt")'),
  "modules/app/main.tf": calling("../net"),
  "modules/net/main.tf": output("id", "1"),
};

async function documentOf(...args: string[]) {
  const { status, stdout, stderr } = await tfwalk(["affected", ...args, "--json"]);
  const document = JSON.parse(stdout);
  fitsSchema(document);
  expect({ errors: fitsSchema.errors, stderr }).toEqual({ errors: null, stderr: "" });
  return { status, ...document };
}

function rootsAfter(more: Edits, edits: Edits, ref = "main") {
  const { folder, edit } = repository({ ...monorepo, ...more });
  edit(edits);
  return documentOf(folder, "--since", ref, "--recursive");
}

test("prints each cause with the nodes that it reaches, as text and as JSON", async () => {
  const { folder, edit } = repository(monorepo);
  edit({ "modules/net/main.tf": output("id", "2") });
  const args = [join(folder, "envs/prod"), "--since", "main"];
  expect(await tfwalk(["affected", ...args])).toEqual({
    status: 0,
    stderr: "",
    stdout: `../../modules/net/main.tf:1: The change edits output.id.
  module.m.output.id
  output.id           through module.m.output.id

Affected: the root module and 2 nodes
Outputs: id
`,
  });
  expect(await documentOf(...args)).toMatchObject({
    affected: true,
    outputs: ["id"],
    causes: [{ kind: "changed", file: "../../modules/net/main.tf" }],
    nodes: [{ cause: 0 }, { address: "output.id", cause: 0, via: "module.m.output.id" }],
  });
});

test("--files takes every word up to the next option", async () => {
  const folder = temporaryFolder(Object.fromEntries([..."abcd"].map((name) => [`${name}.tf`, output(name, "1")])));
  const [a, b, c] = [..."abc"].map((name) => join(folder, `${name}.tf`));
  expect((await documentOf(folder, "--files", a, b, `--files=${c}`)).outputs).toEqual(["a", "b", "c"]);
  expect((await documentOf("--files", a, b, "--full", folder)).outputs).toEqual(["a", "b"]);
});

test.each([[[]], [["--files", "a", "--since", "b"]], [["--files"]], [["--since=a", "--recursive", "--target=a.b"]]])(
  "%j is wrong usage",
  async (args) => {
    expect(await tfwalk(["affected", ...args])).toMatchObject({ status: 2, stdout: "" });
  },
);

test.each([[[]], [["--recursive"]]])("a folder that is not there is never unaffected: %j", async (more) => {
  const args = [join(temporaryFolder(), "typo"), "--since", "main", ...more];
  const diagnostics = [{ summary: "Folder not found" }];
  expect(await documentOf(...args)).toMatchObject({ status: 1, affected: true, diagnostics });
  expect((await tfwalk(["affected", ...args])).stdout).toBe("");
});

describe("--recursive", () => {
  test.each<[string, Edits, Edits, string[]]>([
    ["a shared module", {}, { "modules/net/main.tf": output("id", "2") }, ["envs/dev", "envs/prod"]],
    ["an unclaimed file in a module", {}, { "modules/app/notes": "" }, ["envs/dev"]],
    ["a file that is read, in a hidden root", {}, { "data.txt": "" }, [".hidden"]],
    ["a file outside every root", {}, { "README.md": "" }, []],
    ["a new root", {}, { "envs/new/main.tf": backend }, ["envs/new"]],
    ["a root inside another", { "main.tf": "" }, { "envs/dev/more.tf": backend }, ["envs/dev"]],
    [
      "a called module that keeps a state",
      { "modules/app/b.tf": backend },
      { "modules/app/x": "" },
      ["envs/dev", "modules/app"],
    ],
    ["a module with a computed source", { "a/main.tf": "", "b/main.tf": calling('../${"a"}') }, { "a/x": "" }, ["b"]],
    [
      "modules that call each other",
      { "a/main.tf": calling("../b"), "b/main.tf": calling("../a") },
      { "b/x": "" },
      ["a"],
    ],
    [
      "what init leaves",
      { "envs/dev/.terraform/modules/m/main.tf": "", loop: { link: "." } },
      { "envs/dev/x": "" },
      ["envs/dev"],
    ],
  ])("%s", async (_, more, edits, roots) => {
    expect(await rootsAfter(more, edits)).toMatchObject({ status: 0, affected: roots.length > 0, roots });
  });

  test("a root that does not load is affected, and does not fail the run", async () => {
    expect(await rootsAfter({ "broken/main.tf": "locals {" }, { "README.md": "" })).toMatchObject({
      status: 0,
      roots: ["broken"],
      causes: [{ root: "broken", kind: "unknown" }],
      diagnostics: [{ severity: "warning", summary: "Root module does not load" }],
    });
  });

  test("a deleted module affects its callers, and a deleted root is reported", async () => {
    const { roots, removed } = await rootsAfter({}, { "modules/app": null, ".hidden": null });
    expect({ roots, removed }).toEqual({ roots: ["envs/dev"], removed: [".hidden", "modules/app"] });
  });

  test("a change that only removes deployments says so, as text and as JSON", async () => {
    const declaring = (keys: string) => ({
      "tfwalk.hcl": `format_version = 1\ndeployment "app" {\nfor_each = ${keys}\nroot = "envs/dev"\n}`,
    });
    const { folder, edit } = repository({ ...monorepo, ...declaring('["prod", "test"]') });
    edit({ ...declaring('["test"]'), ".hidden": null });
    const args = [folder, "--since", "main", "--recursive"];
    expect((await tfwalk(["affected", ...args])).stdout).toBe("Removed:\n  .hidden\n  app:prod  envs/dev\n");
    expect(await documentOf(...args)).toMatchObject({
      status: 0,
      affected: true,
      deployments: [],
      removed: [".hidden"],
      removed_deployments: [
        { name: ".hidden", root: ".hidden" },
        { name: "app:prod", root: "envs/dev" },
      ],
    });
  });

  test("a bad ref fails, and lists every root for a pipeline that misses the status", async () => {
    expect(await rootsAfter({}, {}, "nope")).toMatchObject({ status: 1, roots: [".hidden", "envs/dev", "envs/prod"] });
  });

  test("text names each root with its causes", async () => {
    const folder = temporaryFolder(monorepo);
    const { stdout } = await tfwalk([
      "affected",
      folder,
      "--recursive",
      "--files",
      join(folder, "modules/app/main.tf"),
    ]);
    expect(stdout).toBe("envs/dev\n  modules/app/main.tf:1: A changed file holds module.m.\n");
  });
});
