import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildGraph } from "./build-graph";
import { load } from "./load";
import { block, briefly, call, edgeLines, graphOf, locals, output } from "../test-support/graphs";
import { folderOf } from "../test-support/folders";

const declared = (config) =>
  buildGraph(config)
    .graph.filterNodes((_, { bookkeeping }) => !bookkeeping)
    .sort();

describe("a folder that is no root module", () => {
  test.each([
    ["is missing", "absent", "Folder not found"],
    ["is a file", "plain/main.tf", "Not a folder"],
    ["has other files only", "other", "No configuration files"],
    ["is Terragrunt's", "live", "Terragrunt source is not available @1"],
  ])("%s", async (_, name, summary) => {
    const folder = folderOf({
      "plain/main.tf": "",
      "other/.hidden.tf": "",
      "live/terragrunt.hcl": 'terraform { source = "tfr:///acme/net/aws" }',
    });
    expect(briefly((await load(join(folder, name))).diagnostics)).toEqual([`error: ${summary}`]);
  });
});

test("a Terragrunt folder with its own .tf files is a root module", async () => {
  expect(declared(await load({ files: { "terragrunt.hcl": "", "main.tf": locals("a = 1") } }))).toEqual([
    "local.a (expand)",
  ]);
});

describe("a file as people save it", () => {
  const text = `# café\n${block('variable "é"')}${locals("a = <<-END", "  ${var.é}", "END")}${output("b", "local.a")}`;

  test.each([
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with a byte order mark", `\ufeff${text}`],
    ["with no final newline", text.trimEnd()],
    ["with tabs", text.replaceAll("  ", "\t")],
  ])("%s has the same graph", async (_, saved) => {
    const { graph, diagnostics } = await graphOf(saved);
    expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(edgeLines(graph)).toEqual(edgeLines((await graphOf(text)).graph));
  });

  test.each(["main.tf", "terraform.tfvars"])("as %s with CR alone is not taken for one comment", async (name) => {
    const { diagnostics } = await load({ files: { "main.tf": "", [name]: "# note\ra = 1\r" } });
    expect(diagnostics).toEqual([
      expect.objectContaining({ severity: "error", detail: expect.stringContaining("CR alone") }),
    ]);
  });

  test.each([
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["Windows-1252", Buffer.from(text, "latin1")],
  ])("in %s is refused by name", async (encoding, bytes) => {
    const { diagnostics } = await load({ files: { "main.tf": bytes } });
    expect(briefly(diagnostics)).toEqual(["error: Invalid character encoding @1"]);
    expect(diagnostics[0].detail).toContain(encoding);
  });
});

test("a syntax error does not come back as errors in the other files", async () => {
  const files = { "a.tf": 'variable "a" {', "b.tf": output("b", "var.a"), "override.tf": locals("c = 1") };
  expect((await graphOf(files)).diagnostics.map(({ range }) => range.filename)).toEqual(["a.tf"]);
});

describe("the source of a module", () => {
  const files = {
    "main.tf": block('variable "kind"') + call("m", "./${var.kind}-${terraform.workspace}"),
    "a-default/main.tf": "",
    "b-default/main.tf": "",
    "a-prod/main.tf": "",
  };

  test.each([
    ["the environment", {}, { env: { TF_VAR_kind: "a" } }, "a-default"],
    ["a variable file", { "terraform.tfvars": 'kind = "b"' }, { env: { TF_VAR_kind: "a" } }, "b-default"],
    ["a flag", { "terraform.tfvars": 'kind = "b"' }, { inputs: [{ assignment: "kind=a" }] }, "a-default"],
    ["the selected workspace", { ".terraform/environment": "prod" }, { variables: { kind: "a" } }, "a-prod"],
  ])("can come from %s", async (_, more, options, folder) => {
    const config = await load({ files: { ...files, ...more }, env: {}, ...options });
    expect(config.diagnostics).toEqual([]);
    expect(config.filenames).toContain(`${folder}/main.tf`);
  });

  test("names the variable that it lacks", async () => {
    expect(briefly((await load({ files, env: {} })).diagnostics)).toEqual([
      "error: No value for required variable @1",
      "error: Unable to compute static value @4",
    ]);
  });

  test("may not lead back to its caller", async () => {
    const { diagnostics } = await load({ files: { "main.tf": call("m", "./m"), "m/main.tf": call("up", "../") } });
    expect(briefly(diagnostics)).toEqual(["error: Module calls itself @2"]);
  });
});

test("modules that multiply are refused before they are built", async () => {
  const level = (at) => [`m${at}/main.tf`, at === 40 ? "" : call("a", `../m${at + 1}`) + call("b", `../m${at + 1}`)];
  const files = Object.fromEntries([
    ["main.tf", call("m", "./m0")],
    ...Array.from({ length: 41 }, (_, at) => level(at)),
  ]);
  expect(briefly((await load({ files })).diagnostics)).toEqual(["error: Limit exceeded: vertices @1"]);
});

describe("confine", () => {
  const outside = { "outside/main.tf": locals("leak = 1"), "outside/x.tfvars": "leak = 1" };
  const REFUSED = "Path outside the confined folder";

  test.each([
    ["a module's source", { "in/main.tf": call("m", "../outside") }],
    ["a source that is not there", { "in/main.tf": call("m", "../absent") }],
    ["a linked folder", { "in/main.tf": call("m", "./m"), "in/m": { link: "../outside" } }],
    ["a linked file", { "in/main.tf": { link: "../outside/main.tf" } }],
    ["a link to a link", { "in/main.tf": { link: "next" }, "in/next": { link: "../outside/main.tf" } }],
    ["a linked variable file", { "in/main.tf": "", "in/terraform.tfvars": { link: "../outside/x.tfvars" } }],
    [
      "a file read for a source",
      { "in/main.tf": block('module "m"', 'source = try(file("../outside/main.tf"), "./")') },
    ],
    [
      "an installed module",
      {
        "in/main.tf": call("m", "a/b/c"),
        "in/.terraform/modules/modules.json": '{"Modules":[{"Key":"m","Source":"a/b/c","Dir":"../outside"}]}',
      },
    ],
  ])("refuses a way out through %s", async (_, files) => {
    const directory = join(folderOf({ ...outside, ...files }), "in");
    const config = await load(directory, { confine: directory, env: {} });
    expect(config.diagnostics.map(({ summary }) => summary)).toContain(REFUSED);
    expect(declared(config).join()).not.toContain("leak");
  });

  test("allows links that stay inside, and a folder that is named through one", async () => {
    const folder = folderOf({
      "real/root/main.tf": call("m", "./m"),
      "real/root/m": { link: "../shared" },
      "real/shared/main.tf": locals("a = 1"),
      alias: { link: "real" },
    });
    const config = await load(join(folder, "alias/root"), { confine: join(folder, "alias"), env: {} });
    expect(config.diagnostics).toEqual([]);
    expect(declared(config)).toContain("module.m.local.a (expand)");
  });
});

describe("withFiles", () => {
  const files = {
    "main.tf": locals("a = 1") + call("m", "./m"),
    "gone.tf": locals("gone = 1"),
    "m/main.tf": locals("old = 1"),
  };

  test("changes, adds and deletes, and leaves the first configuration as it was", async () => {
    const first = await load(folderOf(files), { env: {} });
    const before = declared(first);
    const second = await first.withFiles({
      "gone.tf": null,
      "m/main.tf": locals("new = 1"),
      "added.tf": locals("b = 1"),
    });
    expect(declared(second)).toEqual([
      "local.a (expand)",
      "local.b (expand)",
      "module.m (expand)",
      "module.m.local.new (expand)",
    ]);
    expect(declared(first)).toEqual(before);
  });

  test("parses no other file again", async () => {
    const folder = folderOf(files);
    const first = await load(folder, { env: {} });
    writeFileSync(join(folder, "main.tf"), "not read {");
    const second = await first.withFiles({ "gone.tf": null });
    const rangeIn = (config) => buildGraph(config).graph.getNodeAttribute("local.a (expand)", "range");
    expect(rangeIn(second)).toBe(rangeIn(first));
  });

  test("reaches a module through the link that the caller names", async () => {
    const first = await load(folderOf({ ...files, "main.tf": call("m", "./link"), link: { link: "m" } }), { env: {} });
    expect(declared(await first.withFiles({ "link/main.tf": locals("new = 1") }))).toContain(
      "module.m.local.new (expand)",
    );
  });
});
