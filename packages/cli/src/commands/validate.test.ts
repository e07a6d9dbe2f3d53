import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { runOn } from "../test-support/configurations";

const inProject = (path) => readFileSync(join(__dirname, "../../../..", path), "utf8");
const schema = { "tfwalk.schema.json": inProject("fixtures/schemas/version-1.json") };
const password = (argument) => ({
  "main.tf": `resource "random_password" "a" {\n  ${argument} = var.size\n}\nvariable "size" {}`,
});

test("a valid configuration needs no variables", async () => {
  expect(await runOn({ ...schema, ...password("length") }, ["validate", "--strict"])).toEqual({
    status: 0,
    stdout: "The configuration is valid.\n",
    stderr: "",
  });
});

test("with no schema it says how to get one, and --strict fails", async () => {
  const { status, stdout } = await runOn(password("lenght"), ["validate"]);
  expect({ status, stdout }).toEqual({
    status: 0,
    stdout: expect.stringMatching(/missing-schema[^]*tfwalk schema[^]*as far as/),
  });
  expect((await runOn(password("lenght"), ["validate", "--strict"])).status).toBe(1);
});

test("its JSON fits the published schema", async () => {
  const { status, stdout, stderr } = await runOn({ ...schema, ...password("lenght") }, ["validate", "--json"]);
  const ajv = new Ajv({
    schemas: ["common", "validate"].map((name) => JSON.parse(inProject(`docs/schemas/${name}.json`))),
  });
  expect([status, stderr, ajv.validate("validate.json", JSON.parse(stdout))]).toEqual([1, "", true]);
  expect(JSON.parse(stdout)).toMatchObject({ valid: false, error_count: 2, warning_count: 0 });
});
