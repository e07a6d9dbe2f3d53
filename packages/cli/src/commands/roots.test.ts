import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { temporaryFolder } from "../../../../test/support/cli";
import { repository } from "../../../../test/support/git";
import { backend, block, output, remoteState } from "../../../../test/support/repository";
import { tfwalk } from "../test-support/run-in-process";

const closed = (_: string, part) =>
  part?.required && part.properties ? { ...part, additionalProperties: false } : part;
const schemaOf = (name: string) =>
  JSON.parse(readFileSync(join(__dirname, `../../../../docs/schemas/${name}.json`), "utf8"), closed);
const ajv = new Ajv({ schemas: ["common", "affected", "roots"].map(schemaOf) });

const files = {
  "tfwalk.hcl": `format_version = 1\n${block('deployment "network"', 'root = "net"')}`,
  "net/main.tf": backend("local", 'path = "../net.tfstate"') + output("id", "1"),
  'a"<b>/main.tf':
    remoteState("net", "local", '{ path = "../net.tfstate" }') +
    output("id", "data.terraform_remote_state.net.outputs.id"),
};

async function documentOf(command: string, ...args: string[]) {
  const document = JSON.parse((await tfwalk([command, ...args, "--json"])).stdout);
  ajv.validate(`${command}.json`, document);
  expect(ajv.errors).toBeNull();
  return document;
}

test("prints the waves with the line behind each link, as text and as JSON", async () => {
  const folder = temporaryFolder(files);
  expect(await tfwalk(["roots", folder])).toEqual({
    status: 0,
    stderr: "",
    stdout: `Wave 1:
  network  net

Wave 2:
  a"<b>
    after network  a"<b>/main.tf:1: data.terraform_remote_state.net, for id

2 deployments in 2 waves, with 1 link.
`,
  });
  expect(await documentOf("roots", folder)).toMatchObject({
    waves: [["network"], ['a"<b>']],
    deployments: [{ name: "network", root: "net", wave: 1 }, { depends_on: ["network"] }],
  });
});

test.each([
  ["dot", '"a\\"<b>" -> "network"'],
  ["mermaid", "a#34;#60;b#62;"],
])("draws %s, in which a name stays text", async (format, text) => {
  const { status, stdout } = await tfwalk(["roots", temporaryFolder(files), "--format", format]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining(text) });
});

test("affected lists deployments and files", async () => {
  const { folder, edit } = repository(files);
  edit({ "net/main.tf": files["net/main.tf"].replace("= 1", "= 2"), "spare.tfvars": "a = 1" });
  expect(await documentOf("affected", folder, "--since", "main", "--recursive")).toMatchObject({
    roots: ['a"<b>', "net"],
    deployments: [{ name: 'a"<b>' }, { name: "network", root: "net", workspace: null }],
    files: [{ outcome: "traced" }, { file: "spare.tfvars", outcome: "unreached" }],
  });
  expect((await tfwalk(["affected", folder, "--since", "main", "--recursive"])).stdout).toContain(
    "Reaches no root module:\n  spare.tfvars",
  );
});

test("other commands take a deployment, and its producers' outputs", async () => {
  const folder = temporaryFolder(files);
  const args = [
    "eval",
    folder,
    "--deployment",
    'a"<b>',
    "--upstream",
    "-e",
    "data.terraform_remote_state.net.outputs.id",
  ];
  expect(await tfwalk(args)).toMatchObject({ status: 0, stdout: "1\n" });
  expect(await tfwalk(["affected", folder, "--recursive", "--since=a", "--deployment=network"])).toMatchObject({
    status: 2,
  });
});

test.each([
  ["dot", '"app" -> "net" [style=dashed]'],
  ["mermaid", "-.->"],
])("draws a guessed link dashed in %s", async (format, text) => {
  const folder = temporaryFolder({
    "net/main.tf": backend("s3", 'key = "net"') + output("id", "1"),
    "app/main.tf":
      block('variable "b"') +
      remoteState("net", "s3", "{ bucket = var.b, key = var.b }") +
      output("id", "data.terraform_remote_state.net.outputs.id"),
  });
  expect((await tfwalk(["roots", folder, "--format", format])).stdout).toContain(text);
});
